// A zone's layers as one player has them: the server's cells, with the player's own on top.
/* global Box, Projection, PropLayer, SQUARE_SIDE, Squares, TileLayer, chunkKey */
/* exported Scene */

const MAX_CHANGES = 65_536; // a longer list would cost more than reading every cell

/**
 * @typedef {object} ZoneData
 * @property {number} revision
 * @property {number} width
 * @property {number} height
 * @property {ProjectionData} projection
 * @property {SceneRect} bounds
 * @property {SceneRect} reach
 * @property {string | null} background
 * @property {LayerData[]} layers
 * @property {Record<string, number>} names
 *
 * @typedef {SpriteData & ZoneData} SceneData
 */

class Scene {
  cut = new Squares();
  /**
   * Told of each part of the scene that has come to look different.
   * @type {(box: Box) => void}
   */
  onDirty = () => {};

  #names;
  /**
   * The server's cells under the player's own, by #key().
   * @type {Map<number, number>}
   */
  #covered = new Map();
  /**
   * Since takeChanges(); null if there are too many to list.
   * @type {TileChange[] | null}
   */
  #changes = null;
  #reach;
  #dirty = new Box();
  /** Holds the tiles whose sprites are on their way. They keep their old look until then. */
  #waiting = new Box();

  /**
   * @param {SceneData} data
   * @param {Atlas} atlas
   */
  constructor(data, atlas) {
    const { left, top, width, height } = data.reach;
    this.width = data.width;
    this.height = data.height;
    this.revision = data.revision;
    this.chunks = squaresOver(data.bounds);
    this.background = data.background ?? null;
    this.projection = new Projection(data.projection);
    this.atlas = atlas;
    this.layers = data.layers.map((layer) => {
      return layer.cells ? new TileLayer(layer, this, data.projection) : new PropLayer(layer, this);
    });
    this.#names = new Map(Object.entries(data.names).map(([name, code]) => [plain(name), code]));
    this.#reach = new Box().set(left, top, width, height);
  }

  get bytes() {
    return this.layers.reduce((sum, layer) => sum + layer.bytes, 0);
  }

  /**
   * @param {string | number} [layer] a name or an index; by default the lowest tile layer
   * @returns {number} its index; throws if there is no such tile layer
   */
  findLayer(layer) {
    for (let i = 0; i < this.layers.length; i++) {
      const { name, hasTiles } = this.layers[i];
      if (hasTiles && (layer == null || layer === name || layer === i)) return i;
    }
    const names = this.layers.flatMap(({ name, hasTiles }) => (hasTiles ? `"${name}"` : []));
    const wanted = layer == null ? 'tile layer' : `tile layer ${JSON.stringify(layer)}`;
    throw new RangeError(`the zone has no ${wanted}; it has ${names.join(', ') || 'none'}`);
  }

  /** @param {string | number} tile a cell's value, or a tile's name */
  findCell(tile) {
    const cell = typeof tile === 'string' ? this.#names.get(plain(tile)) : tile;
    if (cell !== undefined && cell >>> 0 === cell) return cell;
    // Setting the highest flip bit with `|` gives a negative number.
    if (cell !== undefined && (cell | 0) === cell && cell < -(2 ** 28)) return cell >>> 0;
    throw new RangeError(`the art has no tile ${JSON.stringify(tile)}`);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  has(x, y) {
    return x >>> 0 === x && y >>> 0 === y && x < this.width && y < this.height;
  }

  /** @param {number} layer as findLayer() gives it */
  tiles(layer) {
    return /** @type {TileLayer} */ (this.layers[layer]);
  }

  /**
   * @param {Box} region
   * @param {SceneVisitor} visitor
   */
  visit(region, visitor) {
    for (let i = 0; i < this.layers.length; i++) this.layers[i].visit(region, visitor);
  }

  /**
   * Takes a cell that is everyone's.
   * @param {number} x
   * @param {number} y
   * @param {number} layer
   * @param {number} cell
   */
  setShared(x, y, layer, cell) {
    const key = this.#key(x, y, layer);
    if (this.#covered.has(key)) this.#covered.set(key, cell);
    else this.#put(x, y, layer, cell);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} layer
   * @param {number} cell
   */
  setOwn(x, y, layer, cell) {
    const key = this.#key(x, y, layer);
    this.#covered.set(key, this.#covered.get(key) ?? this.tiles(layer).cellAt(y * this.width + x));
    this.#put(x, y, layer, cell);
  }

  /**
   * Uncovers the shared cells.
   * @param {number[]} [only] those that these cells cover
   */
  resetOwn(only) {
    const area = this.width * this.height;
    for (const [key, cell] of this.#covered) {
      const [layer, index] = [Math.floor(key / area), key % area];
      if (only && !only.includes(this.tiles(layer).cellAt(index))) continue;
      this.#covered.delete(key);
      this.#put(index % this.width, Math.floor(index / this.width), layer, cell);
    }
  }

  /** Call it when the atlas has fetched what it lacked. */
  spritesArrived() {
    for (const layer of this.layers) if (layer instanceof TileLayer) layer.measure();
    if (!this.#waiting.isEmpty) this.onDirty(this.#waiting);
    this.#waiting.clear();
  }

  /**
   * Makes its changes those since an earlier scene, if the two are of one shape.
   * @param {Scene} before
   */
  succeed(before) {
    const shape = (/** @type {Scene} */ { width, height, layers }) =>
      JSON.stringify([width, height, layers.map(({ name, hasTiles }) => [name, hasTiles])]);
    this.#changes = shape(before) === shape(this) ? before.#changes : null;
    for (const [layer, tiles] of this.layers.entries()) {
      if (!(tiles instanceof TileLayer)) continue;
      for (let index = 0; this.#changes && index < this.width * this.height; index++) {
        const tile = tiles.cellAt(index);
        if (tile === before.tiles(layer).cellAt(index)) continue;
        this.#note({ x: index % this.width, y: Math.floor(index / this.width), layer, tile });
      }
    }
  }

  takeChanges() {
    const changes = this.#changes;
    this.#changes = [];
    return changes;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} layer
   */
  #key(x, y, layer) {
    return (layer * this.height + y) * this.width + x;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} layer
   * @param {number} cell
   */
  #put(x, y, layer, cell) {
    const tiles = this.tiles(layer);
    const index = y * this.width + x;
    if (tiles.cellAt(index) === cell) return;
    const old = tiles.figureAt(index);
    tiles.put(index, cell);
    this.#note({ x, y, layer, tile: cell });

    const figure = tiles.figureAt(index);
    const atX = tiles.projection.centreX(x, y) + tiles.offset.x;
    const atY = tiles.projection.centreY(x, y) + tiles.offset.y;
    const dirty = this.#dirty.clear().include(old.box, atX, atY).include(figure.box, atX, atY);
    if (!figure.known) this.#waiting.include(dirty).include(this.#reach, atX, atY);
    else if (!dirty.isEmpty) this.onDirty(dirty);
  }

  /** @param {TileChange} change */
  #note(change) {
    if (this.#changes && this.#changes.push(change) > MAX_CHANGES) this.#changes = null;
  }
}

/**
 * @param {SceneRect} bounds
 * @returns {Map<number, Chunk>} by chunkKey()
 */
function squaresOver({ left, top, width, height }) {
  const squares = new Map();
  for (let cy = Math.floor(top / SQUARE_SIDE) | 0; cy * SQUARE_SIDE < top + height; cy++) {
    for (let cx = Math.floor(left / SQUARE_SIDE) | 0; cx * SQUARE_SIDE < left + width; cx++) {
      squares.set(chunkKey(cx, cy), { cx, cy, version: '', url: '' });
    }
  }
  return squares;
}

/**
 * In a tile's name, letter case does not count, and a space, `-` and `_` are alike.
 * @param {string} name
 */
function plain(name) {
  return name.toLowerCase().replace(/[ -]/g, '_');
}
