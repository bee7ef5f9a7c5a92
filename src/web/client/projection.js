// Where tiles lie in the scene, and in what order they are drawn. It is the twin of
// src/world/projection.c, and tests/projections.json holds both to the same cases.
//
// Every orientation is a lattice of columns and rows, drawn row by row.
/* exported Projection */

/**
 * A manifest's `projection`.
 * @typedef {object} ProjectionData
 * @property {'isometric' | 'orthogonal' | 'staggered' | 'hexagonal'} orientation
 * @property {number} tile_width
 * @property {number} tile_height
 * @property {string} render_order
 * @property {'x' | 'y'} stagger_axis
 * @property {'odd' | 'even'} stagger_index
 * @property {number} side_length
 * @property {{x: number, y: number}} step between lattice points, in half pixels
 * @property {{x: number, y: number}} origin of the lattice, in half pixels
 */

/** @type {ProjectionData} */
const CLASSIC_PROJECTION = {
  orientation: 'isometric',
  tile_width: 64,
  tile_height: 32,
  render_order: 'right-down',
  stagger_axis: 'y',
  stagger_index: 'odd',
  side_length: 0,
  step: { x: 64, y: 32 },
  origin: { x: 0, y: 0 },
};

/** Only the methods that return objects allocate. */
class Projection {
  #step;
  #origin;
  #isometric;
  #shiftsRows;
  #shiftsColumns;
  #shiftsEven;
  #leftwards;
  #upwards;
  /** Every outline is a hexagon with two straight sides; this is their share of its length. */
  #straightness;

  /** @param {ProjectionData} [data] by default the game's own: isometric, 64x32 */
  constructor(data = CLASSIC_PROJECTION) {
    const staggered = data.orientation === 'staggered' || data.orientation === 'hexagonal';
    this.orientation = data.orientation;
    this.tileWidth = data.tile_width;
    this.tileHeight = data.tile_height;
    this.#step = data.step;
    this.#origin = data.origin;
    this.#isometric = data.orientation === 'isometric';
    this.#shiftsRows = staggered && data.stagger_axis === 'y';
    this.#shiftsColumns = staggered && data.stagger_axis === 'x';
    this.#shiftsEven = data.stagger_index === 'even';
    this.#leftwards = data.render_order.startsWith('left');
    this.#upwards = data.render_order.endsWith('up');
    const side = data.side_length / (this.#shiftsColumns ? this.tileWidth : this.tileHeight);
    this.#straightness = data.orientation === 'orthogonal' ? 1 : Math.min(Math.max(side, 0), 1);
    /** Whether the zone can be cut into diamonds. */
    this.hasDiamonds =
      this.#isometric &&
      this.tileWidth === CLASSIC_PROJECTION.tile_width &&
      this.tileHeight === CLASSIC_PROJECTION.tile_height;
  }

  /**
   * Where a position lies that may be between tiles, such as a camera's.
   * @param {number} wx
   * @param {number} wy
   */
  sceneX(wx, wy) {
    const column = this.#isometric ? wx - wy : this.#shiftsRows ? 2 * wx + this.#shift(wy) : wx;
    return (column * this.#step.x + this.#origin.x) / 2;
  }

  /**
   * @param {number} wx
   * @param {number} wy
   */
  sceneY(wx, wy) {
    return (this.#row(wx, wy) * this.#step.y + this.#origin.y) / 2;
  }

  /**
   * The anchor of a tile's sprite.
   * @param {number} x
   * @param {number} y
   */
  centreX(x, y) {
    return Math.floor(this.sceneX(x, y));
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  centreY(x, y) {
    return Math.floor(this.sceneY(x, y));
  }

  /**
   * The inverse of sceneX() and sceneY().
   * @param {number} px
   * @param {number} py
   */
  position(px, py) {
    const column = (2 * px - this.#origin.x) / this.#step.x;
    const row = (2 * py - this.#origin.y) / this.#step.y;
    if (this.#isometric) return { wx: (row + column) / 2, wy: (row - column) / 2 };
    return {
      wx: this.#shiftsRows ? (column - this.#shift(row)) / 2 : column,
      wy: this.#shiftsColumns ? (row - this.#shift(column)) / 2 : row,
    };
  }

  /**
   * The tile whose outline holds a point of the scene. It may lie outside the zone.
   * @param {number} px
   * @param {number} py
   */
  tileAt(px, py) {
    const { wx, wy } = this.position(px, py);
    const best = { x: 0, y: 0 };
    let least = Infinity;
    for (let i = 0; i < 9; i++) {
      const x = Math.floor(wx + 0.5) + (i % 3) - 1;
      const y = Math.floor(wy + 0.5) + Math.floor(i / 3) - 1;
      const remoteness = this.#remoteness(x, y, px, py);
      if (remoteness > least) continue; // a border belongs to the later tile
      least = remoteness;
      best.x = x;
      best.y = y;
    }
    return best;
  }

  /**
   * A tile's corners in the scene, clockwise.
   * @param {number} x
   * @param {number} y
   */
  outline(x, y) {
    const side = this.#straightness;
    const hexagon = [[0, -1], [1, -side], [1, side], [0, 1], [-1, side], [-1, -side]];
    return hexagon
      .filter((_, i) => !(side === 0 && i % 3 === 2) && !(side === 1 && i % 3 === 0))
      .map(([across, along]) => (this.#shiftsColumns ? [-along, across] : [across, along]))
      .map(([right, down]) => ({
        x: this.#boxLeft(x, y) + ((right + 1) * this.tileWidth) / 2,
        y: this.#boxTop(x, y) + ((down + 1) * this.tileHeight) / 2,
      }));
  }

  /**
   * The tiles that share an edge with a tile. They may lie outside the zone.
   * @param {number} x
   * @param {number} y
   */
  neighbours(x, y) {
    if (!this.#shiftsRows && !this.#shiftsColumns) {
      return [{ x: x - 1, y }, { x: x + 1, y }, { x, y: y - 1 }, { x, y: y + 1 }];
    }
    const shift = this.#shift(this.#shiftsRows ? y : x);
    const steps = [[shift - 1, -1], [shift, -1], [shift - 1, 1], [shift, 1]];
    if (this.#straightness > 0) steps.push([-1, 0], [1, 0]);
    return steps.map(([a, b]) =>
      this.#shiftsRows ? { x: x + a, y: y + b } : { x: x + b, y: y + a },
    );
  }

  /**
   * Visits, in drawing order, the tiles of a zone whose centres lie in a box, edges included.
   * @param {number} width of the zone
   * @param {number} height
   * @param {number} left
   * @param {number} top
   * @param {number} right
   * @param {number} bottom
   * @param {(x: number, y: number, centreX: number, centreY: number) => void} visitor
   */
  visit(width, height, left, top, right, bottom, visitor) {
    const step = this.#step;
    const origin = this.#origin;
    const columns = this.#shiftsRows ? 2 * width : width;
    const lastRow = Math.max(this.#row(width - 1, height - 1), this.#row(width - 2, height - 1));
    const c0 = Math.max(Math.ceil((2 * left - origin.x) / step.x), 1 - height) | 0;
    const c1 = Math.min(Math.floor((2 * right + 1 - origin.x) / step.x), columns - 1) | 0;
    const r0 = Math.max(Math.ceil((2 * top - origin.y) / step.y), 0) | 0;
    const r1 = Math.min(Math.floor((2 * bottom + 1 - origin.y) / step.y), lastRow) | 0;
    // Except on an orthogonal lattice, every other point has no tile.
    const sparse = this.#isometric || this.#shiftsRows || this.#shiftsColumns ? 1 : 0;
    const parity = this.#shiftsEven ? 1 : 0;
    for (let r = r0; r <= r1; r++) {
      const row = this.#upwards ? r0 + r1 - r : r;
      for (let c = c0 + ((c0 + row + parity) & sparse); c <= c1; c += 1 + sparse) {
        const column = this.#leftwards ? c0 + c1 - c : c;
        const x = this.#isometric ? (row + column) >> 1 : this.#shiftsRows ? column >> 1 : column;
        const y = this.#isometric ? (row - column) >> 1 : this.#shiftsColumns ? row >> 1 : row;
        if (x < 0 || y < 0 || x >= width || y >= height) continue;
        visitor(x, y, (column * step.x + origin.x) >> 1, (row * step.y + origin.y) >> 1);
      }
    }
  }

  /**
   * @param {number} wx
   * @param {number} wy
   */
  #row(wx, wy) {
    return this.#isometric ? wx + wy : this.#shiftsColumns ? 2 * wy + this.#shift(wx) : wy;
  }

  /**
   * 1 for a shifted row or column and 0 for the others. It slides between them, so that a camera
   * does not jump.
   * @param {number} index
   */
  #shift(index) {
    const odd = Math.abs(index - 2 * Math.floor(index / 2 + 0.5));
    return this.#shiftsEven ? 1 - odd : odd;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #boxLeft(x, y) {
    return this.centreX(x, y) - (this.tileWidth >> 1);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #boxTop(x, y) {
    return this.centreY(x, y) - (this.tileHeight >> 1);
  }

  /**
   * Under 1 inside a tile's outline, and over 1 outside.
   * @param {number} x
   * @param {number} y
   * @param {number} px
   * @param {number} py
   */
  #remoteness(x, y, px, py) {
    const right = Math.abs((2 * (px - this.#boxLeft(x, y))) / this.tileWidth - 1);
    const down = Math.abs((2 * (py - this.#boxTop(x, y))) / this.tileHeight - 1);
    const across = this.#shiftsColumns ? down : right;
    const along = this.#shiftsColumns ? right : down;
    return Math.max(across, along + across * (1 - this.#straightness));
  }
}
