// The two cuts of a scene: which of their chunks a camera sees, and where those go. The server does
// the same sums in src/world/view.c; tests/culling.json holds both to them.
/* exported Diamonds, SQUARE_SIDE, SceneView, Squares, chunkKey */

const SQUARE_SIDE = 512;
const FARTHEST = 4_000_000; // scene pixels; beyond, two squares could share a chunkKey()
const TILE_WIDTH = 64;
const TILE_HEIGHT = 32;

// Where tile (0, 0) starts on the slanted axes. They differ by one because a pixel belongs to the
// diamond that holds its centre.
const TILE_U_MIN = -33;
const TILE_V_MIN = -32;

const PHONE_SLOTS = 8;
const SPARE_SLOTS = 1.25; // times the mean, for the worst camera position and for prefetching

/**
 * @typedef {{cx: number, cy: number, version: string, url: string}} Chunk
 * @typedef {{u_min: number, u_max: number, v_min: number, v_max: number}} Extent
 * @typedef {{left: number, top: number, width: number, height: number}} SceneRect
 * @typedef {Diamonds | Squares} Cut
 */

/**
 * A small integer, so that looking a chunk up allocates nothing.
 * @param {number} cx
 * @param {number} cy
 */
function chunkKey(cx, cy) {
  return cy * 16384 + cx;
}

/** A rectangle of the scene. */
class SceneView {
  left = 0;
  top = 0;
  width = 0;
  height = 0;

  /**
   * Centres it on a tile position. Rounded once, so that chunks cannot drift apart.
   * @param {Projection} projection
   * @param {Camera} camera
   * @param {ViewportSize} size
   */
  aim(projection, { wx, wy }, { clientWidth: width, clientHeight: height }) {
    // Subtracting from 0 avoids -0, which would turn the sums that follow into floating point.
    this.left = 0 - Math.floor(width / 2 - projection.sceneX(wx, wy) + 0.5);
    this.top = 0 - Math.floor(height / 2 - projection.sceneY(wx, wy) + 0.5);
    this.width = Math.ceil(width);
    this.height = Math.ceil(height);
    return this;
  }
}

/** Along the slanted axes u = x + 2y and v = 2y - x of the scene, a diamond is a plain box. */
class Diamonds {
  /** Memory for what is held beside the slots. The game's 8 slots are all that it may use. */
  spareBytes = 0;
  #extent;

  /**
   * @param {number} chunkSize
   * @param {Extent} extent
   */
  constructor(chunkSize, extent) {
    this.width = TILE_WIDTH * chunkSize;
    this.height = TILE_HEIGHT * chunkSize;
    this.#extent = extent;
  }

  /** @param {Chunk} chunk */
  left({ cx, cy }) {
    return (cx - cy - 1) * (this.width >> 1);
  }

  /** @param {Chunk} chunk */
  top({ cx, cy }) {
    return (cx + cy) * (this.height >> 1) - (TILE_HEIGHT >> 1);
  }

  /**
   * How many slots a viewport deserves. It meets a chunk wherever that chunk's centre lies within
   * an octagon, so on average it meets as many as there are chunks' areas in that octagon.
   * @param {SceneRect} view
   */
  slotsFor({ width, height }) {
    const across = width / this.width;
    const down = height / this.height;
    const mean = 2 * (across * down + across + down) + 1;
    return Math.max(PHONE_SLOTS, Math.ceil(mean * SPARE_SLOTS));
  }

  /**
   * Finds the chunks that can have a pixel in a view, row by row, by the separating-axis test.
   * @param {Map<number, Chunk>} chunks by chunkKey()
   * @param {SceneRect} view
   * @param {Chunk[]} found is overwritten from its start, and never shortened
   * @returns {number} how many there are
   */
  cull(chunks, { left, top, width, height }, found) {
    const extent = this.#extent;
    const right = left + width - 1;
    const bottom = top + height - 1;
    const uMin = Math.max(left + 2 * top, extent.u_min);
    const uMax = Math.min(right + 2 * bottom, extent.u_max);
    const vMin = Math.max(2 * top - right, extent.v_min);
    const vMax = Math.min(2 * bottom - left, extent.v_max);
    if (width <= 0 || height <= 0 || uMin > uMax || vMin > vMax) return 0;

    // The span is a power of two, and a shift rounds down without leaving the integers.
    const span = this.width;
    const shift = 31 - Math.clz32(span);
    let count = 0;
    for (let cy = (vMin - TILE_V_MIN) >> shift; cy <= (vMax - TILE_V_MIN) >> shift; cy++) {
      const v0 = Math.max(TILE_V_MIN + cy * span, extent.v_min);
      const v1 = Math.min(TILE_V_MIN + (cy + 1) * span - 1, extent.v_max);
      for (let cx = (uMin - TILE_U_MIN) >> shift; cx <= (uMax - TILE_U_MIN) >> shift; cx++) {
        const u0 = Math.max(TILE_U_MIN + cx * span, extent.u_min);
        const u1 = Math.min(TILE_U_MIN + (cx + 1) * span - 1, extent.u_max);
        // The rows in which the diamond has a pixel between the viewport's sides.
        const tip = (u0 + v0 + 3) >> 2;
        const first = Math.max(top, tip, (u0 - right + 1) >> 1, (v0 + left + 1) >> 1);
        const last = Math.min(bottom, (u1 + v1) >> 2, (u1 - left) >> 1, (v1 + right) >> 1);
        const chunk = first <= last && chunks.get(chunkKey(cx, cy));
        if (chunk) found[count++] = chunk;
      }
    }
    return count;
  }
}

class Squares {
  width = SQUARE_SIDE;
  height = SQUARE_SIDE;
  /** With a phone's six slots, actors and a small atlas, this keeps the client under 8 MB. */
  spareBytes = 700_000;

  /** @param {Chunk} chunk */
  left({ cx }) {
    return cx * SQUARE_SIDE;
  }

  /** @param {Chunk} chunk */
  top({ cy }) {
    return cy * SQUARE_SIDE;
  }

  /**
   * The most that a viewport can meet. It meets fewer while it nears the next ones, so those need
   * no slots of their own.
   * @param {SceneRect} view
   */
  slotsFor({ width, height }) {
    return (Math.ceil((width - 1) / SQUARE_SIDE) + 1) * (Math.ceil((height - 1) / SQUARE_SIDE) + 1);
  }

  /**
   * As Diamonds.cull().
   * @param {Map<number, Chunk>} chunks
   * @param {SceneRect} view
   * @param {Chunk[]} found
   */
  cull(chunks, { left, top, width, height }, found) {
    const right = left + width - 1;
    const bottom = top + height - 1;
    const tooFar = Math.abs(left) > FARTHEST || Math.abs(top) > FARTHEST;
    if (width <= 0 || height <= 0 || tooFar) return 0;

    const shift = 31 - Math.clz32(SQUARE_SIDE);
    let count = 0;
    for (let cy = top >> shift; cy <= bottom >> shift; cy++) {
      for (let cx = left >> shift; cx <= right >> shift; cx++) {
        const chunk = chunks.get(chunkKey(cx, cy));
        if (chunk) found[count++] = chunk;
      }
    }
    return count;
  }
}
