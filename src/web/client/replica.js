// The client's copy of a zone. It has the chunks' versions, unless it bakes, and the cells and the
// sprites from the moment that the game needs them.
/* global Atlas, Projection, RequestError, Scene, ZoneState */
/* exported Replica, canDecode */

const REFILL_MS = 1000;
const GAME_CHUNK_SIZE = 16;

/**
 * @typedef {object} ReplicaListener
 * @property {() => void} changed
 * @property {() => void} outdated the zone has to be read again
 * @property {(error: unknown) => void} failed
 *
 * @typedef {{x: number, y: number, tile: string | number, layer?: string | number}} OwnTile
 */

class Replica {
  /**
   * Both are null until it has been read, and while the zone is deleted.
   * @type {ZoneState | null}
   */
  zone = null;
  /** @type {Scene | null} */
  scene = null;
  /** Whether sprites are on their way. */
  filling = false;
  /**
   * Why they are not here yet.
   * @type {Error | null}
   */
  problem = null;

  #api;
  #grid;
  #listener;
  #wantsCells;
  #wantsSprites;
  /** Set when the server will not make this zone's atlas. */
  #refused = false;
  #closed = false;
  #refillTimer = 0;
  /** @type {Atlas | null} */
  #incoming = null;
  /**
   * As the game gave them, oldest first, to be laid over each scene.
   * @type {Map<string, OwnTile>}
   */
  #own = new Map();
  /** @type {Promise<Annotations> | null} */
  #annotations = null;

  /**
   * @param {Api} api
   * @param {GameGrid | null} grid to stand in for a zone
   * @param {Settings} settings
   * @param {ReplicaListener} listener
   */
  constructor(api, grid, { source, onTiles }, listener) {
    this.#api = api;
    this.#grid = grid;
    this.#listener = listener;
    /** Whether frames come from the scene. */
    this.bakes = this.#wantsSprites = source === 'atlas';
    this.#wantsCells = this.bakes || onTiles !== null;
  }

  /** Whichever it has. */
  get shape() {
    return this.zone ?? this.scene;
  }

  /** All that it has is at least this new. */
  get revision() {
    if (!this.shape || this.#grid) return null;
    return Math.min(this.shape.revision, this.scene?.revision ?? Infinity);
  }

  /**
   * The scene, if it is here. If not, it is sent for.
   * @param {boolean} withSprites
   */
  need(withSprites) {
    if (withSprites && !this.#wantsSprites) {
      this.#wantsSprites = true;
      this.#fill();
    }
    if (!this.#wantsCells) {
      this.#wantsCells = true;
      this.#listener.outdated();
    }
    return this.scene;
  }

  /**
   * Reads the zone. What it had stays until all is here that a frame needs.
   * @param {boolean} onlyIfNewer
   * @returns {Promise<{width: number, height: number}>}
   */
  async read(onlyIfNewer) {
    const [manifest, data] = await Promise.all([
      this.bakes ? null : this.#api.manifest(),
      this.#wantsCells ? this.#readScene() : null,
    ]);
    if (manifest && !manifest.chunks) {
      this.bakes = this.#wantsCells = this.#wantsSprites = true; // a pack without squares
      return this.read(false);
    }
    const shape = /** @type {Manifest | SceneData} */ (manifest ?? data);
    const isNews = () => !this.#closed && !(onlyIfNewer && shape.revision <= (this.revision ?? -1));
    if (!isNews()) return shape;

    const old = this.scene?.atlas;
    const atlas = data && (old?.serves(data) ? old : new Atlas(data));
    this.#incoming = atlas;
    try {
      const scene = data && atlas && new Scene(data, atlas);
      if (this.bakes && atlas && canDecode()) this.#giveUp(await atlas.fill(this.#api));
      if (isNews()) this.#adopt(manifest && new ZoneState(manifest), scene);
    } finally {
      this.#incoming = null;
      if (atlas !== this.scene?.atlas) atlas?.close();
    }
    return shape;
  }

  /**
   * @param {EditEvent} edit
   * @returns {boolean} false if the zone has to be read again
   */
  apply(edit) {
    const { scene } = this;
    if (scene && edit.revision > scene.revision) {
      if (!edit.cells || edit.art !== scene.atlas.art) return false;
      scene.revision = edit.revision;
      for (const [layer, x, y, length, cell] of edit.cells) {
        for (let i = 0; i < length; i++) scene.setShared(x + i, y, layer, cell);
      }
    }
    this.zone?.apply(edit);
    this.#changed();
    return true;
  }

  /**
   * Reads again the chunk of the game's grid that holds a tile, as the game's own renderer did.
   * @param {number} x
   * @param {number} y
   */
  reread(x, y) {
    const { scene } = this;
    if (!scene || !this.#grid) return; // it will be read whole
    const [left, top] = [x - (x % GAME_CHUNK_SIZE), y - (y % GAME_CHUNK_SIZE)];
    for (let ty = top; ty < Math.min(top + GAME_CHUNK_SIZE, scene.height); ty++) {
      for (let tx = left; tx < Math.min(left + GAME_CHUNK_SIZE, scene.width); tx++) {
        scene.setShared(tx, ty, 0, this.#grid.cells[ty * scene.width + tx] >>> 0);
      }
    }
    this.#changed();
  }

  /**
   * Throws if the scene is here and has no such place or name.
   * @param {OwnTile} own
   */
  setOwn(own) {
    if (this.scene) layOver(this.scene, own);
    const key = JSON.stringify([own.x, own.y, own.layer]);
    this.#own.delete(key);
    this.#own.set(key, own);
    this.#changed();
  }

  resetOwn() {
    this.#own.clear();
    this.scene?.resetOwn();
    this.#changed();
  }

  /**
   * The objects and properties, which only a replacement of the zone changes.
   * @returns {Promise<Annotations>}
   */
  annotations() {
    if (this.#grid) return Promise.resolve({ objects: [], properties: {}, layers: [], tiles: {} });
    return (this.#annotations ??= this.#api.annotations().catch((error) => {
      this.#annotations = null;
      throw error;
    }));
  }

  clear() {
    if (this.shape) this.#adopt(null, null);
  }

  close() {
    this.#closed = true;
    clearTimeout(this.#refillTimer);
    this.#incoming?.close();
    this.scene?.atlas.close();
    this.zone = this.scene = null;
  }

  async #readScene() {
    if (this.#refused) return null;
    try {
      const data = await this.#api.atlas();
      return this.#grid ? sceneOfGrid(this.#grid, data) : data;
    } catch (error) {
      // Past the server's limits there is no atlas, and chunks are still worth having.
      if (this.bakes || !RequestError.has(error, 422)) throw error;
      this.#refused = true;
      this.#listener.failed(error);
      return null;
    }
  }

  /**
   * @param {ZoneState | null} zone
   * @param {Scene | null} scene
   */
  #adopt(zone, scene) {
    const before = this.scene;
    this.zone = zone;
    this.scene = scene;
    this.#annotations = null;
    if (before && before.atlas !== scene?.atlas) before.atlas.close();
    if (scene) {
      for (const own of this.#own.values()) {
        try {
          layOver(scene, own);
        } catch (error) {
          this.#listener.failed(error);
        }
      }
      scene.spritesArrived();
      if (before) scene.succeed(before);
    }
    this.#changed();
  }

  #changed() {
    this.#fill();
    this.#listener.changed();
  }

  async #fill() {
    const atlas = this.scene?.atlas;
    if (!atlas?.lacks || atlas.stale || !this.#wantsSprites || this.filling || !canDecode()) return;
    this.filling = true;
    try {
      const unknown = await atlas.fill(this.#api);
      this.problem = null;
      if (this.scene?.atlas === atlas) this.#filled(this.scene, unknown);
    } catch (error) {
      if (this.scene?.atlas === atlas) await this.#fillFailed(atlas, /** @type {Error} */ (error));
    }
    this.filling = false;
    if (!this.#closed) this.#changed();
  }

  /**
   * @param {Scene} scene
   * @param {number[]} unknown cells that the art lacks
   */
  #filled(scene, unknown) {
    scene.spritesArrived();
    scene.resetOwn(unknown);
    this.#giveUp(unknown);
  }

  /** @param {number[]} unknown cells that the art lacks */
  #giveUp(unknown) {
    for (const [key, { tile }] of this.#own) {
      if (unknown.includes(Number(tile) >>> 0)) this.#own.delete(key);
    }
    if (unknown.length > 0) this.#listener.failed(`the art has no tile ${unknown.join(', ')}`);
  }

  /**
   * @param {Atlas} atlas
   * @param {Error} error
   */
  async #fillFailed(atlas, error) {
    if (!atlas.stale) {
      this.problem = error;
      this.#listener.failed(error);
    }
    await new Promise((resolve) => (this.#refillTimer = setTimeout(resolve, REFILL_MS)));
    if (atlas.stale) this.#listener.outdated();
  }
}

/** Node cannot, and a game's tests still get their cells there. */
function canDecode() {
  return 'createImageBitmap' in globalThis;
}

/**
 * @param {Scene} scene
 * @param {OwnTile} own
 */
function layOver(scene, { x, y, tile, layer }) {
  if (!scene.has(x, y)) {
    throw new RangeError(`the ${scene.width}x${scene.height} zone has no tile (${x}, ${y})`);
  }
  scene.setOwn(x, y, scene.findLayer(layer), scene.findCell(tile));
}

/**
 * @param {GameGrid} grid
 * @param {SceneData} biome its atlas, which has no zone's fields
 * @returns {SceneData}
 */
function sceneOfGrid({ cells, width, height }, biome) {
  const projection = new Projection(biome.projection);
  const left = projection.centreX(0, height - 1);
  const bounds = {
    left: left + biome.reach.left,
    top: biome.reach.top,
    width: projection.centreX(width - 1, 0) - left + biome.reach.width,
    height: projection.centreY(width - 1, height - 1) + biome.reach.height,
  };
  const layers = [{ name: 'ground', visible: true, offset: { x: 0, y: 0 }, look: 0, cells }];
  return { ...biome, revision: 0, width, height, bounds, layers };
}
