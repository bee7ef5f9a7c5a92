// The two kinds of layer. Their visit() is the twin of scene_visit() in src/world/scene.c.
/* global Box, Figure, Projection */
/* exported PropLayer, TileLayer */

const PROPS_IN_A_BLOCK = 32;

/**
 * @typedef {object} LayerData
 * @property {string} name
 * @property {boolean} visible
 * @property {{x: number, y: number}} offset
 * @property {{x: number, y: number}} [origin] of its lattice
 * @property {number | null} [look]
 * @property {ArrayLike<number>} [cells] a negative number repeats the cell before it
 * @property {[number, number, Frames, number | null][]} [props]
 */

/**
 * Gets a figure, the scene pixel of its anchor, and the scene row in which it touches the ground.
 * @typedef {(figure: Figure, x: number, y: number, footY: number) => void} SceneVisitor
 * @typedef {{width: number, height: number, atlas: Atlas}} Ground
 */

class TileLayer {
  hasTiles = true;
  /** Whether any of its figures does. */
  stands = false;

  #ground;
  #look;
  /**
   * Each tile's index into #cells and #figures, which for most layers fits a byte.
   * @type {Uint8Array | Uint16Array | Uint32Array}
   */
  #kinds;
  #kindOfCell = new Map([[0, 0]]);
  #cells = [0];
  #figures = [new Figure().define(null, [])];
  /** Holds every figure, from a tile's centre. */
  #reach = new Box();
  /** Of the visit under way. */
  #region = new Box();
  /** @type {SceneVisitor} */
  #visitor = () => {};

  /**
   * @param {LayerData} data
   * @param {Ground} ground
   * @param {ProjectionData} lattice the zone's
   */
  constructor({ name, visible, offset, origin, look, cells = [] }, ground, lattice) {
    this.name = name;
    this.visible = visible;
    this.offset = offset;
    this.projection = new Projection({ ...lattice, origin: origin ?? lattice.origin });
    this.#ground = ground;
    this.#look = visible ? (look ?? null) : null;
    this.#kinds = new Uint8Array(ground.width * ground.height);
    for (let i = 0, index = 0, kind = 0; i < cells.length; i++) {
      if (cells[i] < 0) {
        this.#kinds.fill(kind, index, (index -= cells[i]));
      } else {
        kind = this.#kindOf(cells[i]);
        this.#kinds[index++] = kind;
      }
    }
  }

  get bytes() {
    return this.#kinds.byteLength;
  }

  /** @param {number} index y * width + x */
  cellAt(index) {
    return this.#cells[this.#kinds[index]];
  }

  /** @param {number} index */
  figureAt(index) {
    return this.#figures[this.#kinds[index]];
  }

  /**
   * @param {number} index
   * @param {number} cell
   */
  put(index, cell) {
    const kind = this.#kindOf(cell);
    this.#kinds[index] = kind;
  }

  /** Call it when the atlas has defined more figures. */
  measure() {
    for (const figure of this.#figures) this.#makeRoomFor(figure);
  }

  /**
   * Visits, in drawing order, the figures that meet a region of the scene.
   * @param {Box} region
   * @param {SceneVisitor} visitor
   */
  visit(region, visitor) {
    const reach = this.#reach;
    if (reach.isEmpty) return;
    const { width, height } = this.#ground;
    const left = region.left - this.offset.x - reach.right + 1;
    const top = region.top - this.offset.y - reach.bottom + 1;
    const right = region.right - this.offset.x - reach.left - 1;
    const bottom = region.bottom - this.offset.y - reach.top - 1;
    this.#region = region;
    this.#visitor = visitor;
    this.projection.visit(width, height, left, top, right, bottom, this.#visitTile);
  }

  /** @type {(x: number, y: number, centreX: number, centreY: number) => void} */
  #visitTile = (x, y, centreX, centreY) => {
    const kind = this.#kinds[y * this.#ground.width + x];
    if (kind === 0) return;
    const figure = this.#figures[kind];
    const atX = centreX + this.offset.x;
    const atY = centreY + this.offset.y;
    if (this.#region.meets(figure.box, atX, atY)) this.#visitor(figure, atX, atY, centreY);
  };

  /**
   * It may replace #kinds.
   * @param {number} cell
   */
  #kindOf(cell) {
    const known = this.#kindOfCell.get(cell);
    if (known !== undefined) return known;
    const kind = this.#cells.push(cell) - 1;
    const look = this.#look;
    const figure = look === null ? this.#figures[0] : this.#ground.atlas.figureOfCell(look, cell);
    this.#kindOfCell.set(cell, kind);
    this.#figures.push(figure);
    this.#makeRoomFor(figure);
    if (kind === 2 ** 8) this.#kinds = new Uint16Array(this.#kinds);
    if (kind === 2 ** 16) this.#kinds = new Uint32Array(this.#kinds);
    return kind;
  }

  /** @param {Figure} figure */
  #makeRoomFor({ box, stands }) {
    this.#reach.include(box);
    this.stands ||= stands;
  }
}

/** Tile objects, or an image layer. */
class PropLayer {
  hasTiles = false;
  stands = false;
  /**
   * Props that follow each other lie near each other, so a visit can skip most blocks whole.
   * @type {{box: Box, props: {figure: Figure, x: number, y: number, footY: number}[]}[]}
   */
  #blocks = [];

  /**
   * @param {LayerData} data
   * @param {Ground} ground
   */
  constructor({ name, visible, offset, props = [] }, { atlas }) {
    this.name = name;
    this.visible = visible;
    for (const [index, [left, top, frames, foot]] of (visible ? props : []).entries()) {
      if (index % PROPS_IN_A_BLOCK === 0) this.#blocks.push({ box: new Box(), props: [] });
      const block = this.#blocks[this.#blocks.length - 1];
      const figure = atlas.figureOfProp(frames);
      const [x, y] = [left + offset.x, top + offset.y];
      block.props.push({ figure, x, y, footY: (foot ?? top) + offset.y });
      block.box.include(figure.box, x, y);
      this.stands ||= figure.stands;
    }
  }

  /** An estimate: a prop is an object of four fields, in a list. */
  get bytes() {
    return this.#blocks.length * PROPS_IN_A_BLOCK * 32;
  }

  /**
   * @param {Box} region
   * @param {SceneVisitor} visitor
   */
  visit(region, visitor) {
    for (let b = 0; b < this.#blocks.length; b++) {
      const { box, props } = this.#blocks[b];
      if (!region.meets(box)) continue;
      for (let i = 0; i < props.length; i++) {
        const { figure, x, y, footY } = props[i];
        if (region.meets(figure.box, x, y)) visitor(figure, x, y, footY);
      }
    }
  }
}
