// Which chunks a camera sees, and where they go. The server does the same sums in
// src/world/view.c; tests/culling.json holds both to them.
//
// Along the slanted axes u = x + 2y and v = 2y - x of the scene, a diamond is a plain box.
/* exported SceneView, chunkKey, cull */

const TILE_WIDTH = 64;
const TILE_HEIGHT = 32;

// Where tile (0, 0) starts on the slanted axes. They differ by one because a pixel belongs to the
// diamond that holds its centre.
const TILE_U_MIN = -33;
const TILE_V_MIN = -32;

/**
 * @typedef {{cx: number, cy: number, version: string, url: string}} Chunk
 * @typedef {{u_min: number, u_max: number, v_min: number, v_max: number}} Extent
 * @typedef {{chunkSize: number, extent: Extent, chunks: Map<number, Chunk>}} ChunkLayout
 */

/**
 * A small integer, so that looking a chunk up allocates nothing.
 * @param {number} cx
 * @param {number} cy
 */
function chunkKey(cx, cy) {
  return cy * 4096 + cx;
}

/** A rectangle of the scene. */
class SceneView {
  left = 0;
  top = 0;
  width = 0;
  height = 0;

  /**
   * Centres it on a tile position. Rounded once, so that chunks cannot drift apart.
   * @param {Camera} camera
   * @param {ViewportSize} size
   */
  aim({ wx, wy }, { clientWidth: width, clientHeight: height }) {
    // Subtracting from 0 avoids -0, which would turn the sums that follow into floating point.
    this.left = 0 - Math.floor(width / 2 - (wx - wy) * (TILE_WIDTH / 2) + 0.5);
    this.top = 0 - Math.floor(height / 2 - (wx + wy) * (TILE_HEIGHT / 2) + 0.5);
    this.width = width;
    this.height = height;
  }

  /**
   * @param {Chunk} chunk
   * @param {number} chunkSize
   */
  destX(chunk, chunkSize) {
    return (chunk.cx - chunk.cy - 1) * chunkSize * (TILE_WIDTH / 2) - this.left;
  }

  /**
   * @param {Chunk} chunk
   * @param {number} chunkSize
   */
  destY(chunk, chunkSize) {
    return ((chunk.cx + chunk.cy) * chunkSize - 1) * (TILE_HEIGHT / 2) - this.top;
  }
}

/**
 * Finds the chunks that can have a pixel in `view`, row by row, by the separating-axis test.
 * @param {ChunkLayout} layout
 * @param {SceneView} view
 * @param {Chunk[]} found is overwritten from its start, and never shortened
 * @returns {number} how many there are
 */
function cull({ chunkSize, extent, chunks }, { left, top, width, height }, found) {
  const right = left + width - 1;
  const bottom = top + height - 1;
  const uMin = Math.max(left + 2 * top, extent.u_min);
  const uMax = Math.min(right + 2 * bottom, extent.u_max);
  const vMin = Math.max(2 * top - right, extent.v_min);
  const vMax = Math.min(2 * bottom - left, extent.v_max);
  if (width <= 0 || height <= 0 || uMin > uMax || vMin > vMax) return 0;

  // The span is a power of two, and a shift rounds down without leaving the integers.
  const span = TILE_WIDTH * chunkSize;
  const shift = 31 - Math.clz32(span);
  let count = 0;
  for (let cy = (vMin - TILE_V_MIN) >> shift; cy <= (vMax - TILE_V_MIN) >> shift; cy++) {
    const v0 = Math.max(TILE_V_MIN + cy * span, extent.v_min);
    const v1 = Math.min(TILE_V_MIN + (cy + 1) * span - 1, extent.v_max);
    for (let cx = (uMin - TILE_U_MIN) >> shift; cx <= (uMax - TILE_U_MIN) >> shift; cx++) {
      const u0 = Math.max(TILE_U_MIN + cx * span, extent.u_min);
      const u1 = Math.min(TILE_U_MIN + (cx + 1) * span - 1, extent.u_max);
      // The rows in which the diamond has a pixel between the viewport's sides.
      const first = Math.max(top, (u0 + v0 + 3) >> 2, (u0 - right + 1) >> 1, (v0 + left + 1) >> 1);
      const last = Math.min(bottom, (u1 + v1) >> 2, (u1 - left) >> 1, (v1 + right) >> 1);
      const chunk = first <= last && chunks.get(chunkKey(cx, cy));
      if (chunk) found[count++] = chunk;
    }
  }
  return count;
}
