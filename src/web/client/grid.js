// The game's own tiles.
/* exported GameGrid */

/** @typedef {{x: number, y: number, tile: number}} TileEdit */

/** The game goes on writing to `cells`, so they are read only when they are about to be sent. */
class GameGrid {
  /**
   * @param {ArrayLike<number>} cells one code a tile, row-major
   * @param {number | undefined} width
   * @param {number | undefined} height
   * @param {string | number | null | undefined} biome
   */
  constructor(cells, width = NaN, height = NaN, biome) {
    if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
      throw new RangeError(`the grid is ${width}x${height}; its sides must be whole and positive`);
    }
    if (cells.length !== width * height) {
      throw new RangeError(
        `the grid has ${cells.length} tiles; ${width}x${height} needs ${width * height}`,
      );
    }
    this.cells = cells;
    this.width = width;
    this.height = height;
    this.biome = biome;
    this.toBytes();
  }

  /** A plain array counts as one byte a tile. */
  get byteLength() {
    return ArrayBuffer.isView(this.cells) ? this.cells.byteLength : this.cells.length;
  }

  /** A copy, one byte a tile. Throws on a value that a byte would silently change. */
  toBytes() {
    const bytes = Uint8Array.from(this.cells);
    const bad = bytes.findIndex((byte, index) => byte !== this.cells[index]);
    if (bad >= 0) {
      const { x, y, tile } = this.tileAt(bad);
      throw new RangeError(`tile (${x}, ${y}) is ${JSON.stringify(tile)}; a code is 0 to 255`);
    }
    return bytes;
  }

  /**
   * @param {number} index
   * @returns {TileEdit}
   */
  tileAt(index) {
    return { x: index % this.width, y: Math.floor(index / this.width), tile: this.cells[index] };
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {number} -1 if there is no such tile
   */
  indexOf(x, y) {
    const inside = x >= 0 && x < this.width && y >= 0 && y < this.height;
    return inside && Number.isInteger(x) && Number.isInteger(y) ? y * this.width + x : -1;
  }
}
