// Tiles, scene pixels and chunks. Tile (x, y) is a 64x32 diamond centred on scene pixel
// ((x - y) * 32, (x + y) * 16).
/** @import { Chunk, Point } from './api.js' */
/** @typedef {{x: number, y: number, w: number, h: number}} Area A rectangle of tiles. */

/** @param {Point} tile Fractions are allowed. */
export function tileToScene({ x, y }) {
  return { x: (x - y) * 32, y: (x + y) * 16 };
}

/** The tile position, with its fractions. @param {Point} pixel */
export function sceneToTile({ x, y }) {
  return { x: y / 32 + x / 64, y: y / 32 - x / 64 };
}

/** The tile whose diamond holds that position. @param {Point} position */
export function nearestTile({ x, y }) {
  return { x: Math.floor(x + 0.5), y: Math.floor(y + 0.5) };
}

/** @param {{width: number, height: number}} zone @param {Point} tile */
export function contains({ width, height }, { x, y }) {
  return x >= 0 && y >= 0 && x < width && y < height;
}

/** @param {{width: number, height: number}} zone */
export function wholeZone({ width, height }) {
  return { x: 0, y: 0, w: width, h: height };
}

/**
 * The smallest area that holds all the tiles, cut to the zone; null if that leaves nothing.
 * @param {{width: number, height: number}} zone
 * @param {Point[]} tiles
 * @returns {Area | null}
 */
export function areaAround({ width, height }, tiles) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of tiles) {
    [left, right] = [Math.min(left, x), Math.max(right, x)];
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
  }
  const [x, y] = [Math.max(left, 0), Math.max(top, 0)];
  const [w, h] = [Math.min(right + 1, width) - x, Math.min(bottom + 1, height) - y];
  return w > 0 && h > 0 ? { x, y, w, h } : null;
}

/** @param {Chunk} chunk @param {number} size In tiles. */
export function chunkArea({ cx, cy }, size) {
  return { x: cx * size, y: cy * size, w: size, h: size };
}

/** As tile positions, clockwise from the top. @param {Area} area */
export function corners({ x, y, w, h }) {
  return [[0, 0], [w, 0], [w, h], [0, h]].map(([u, v]) => ({ x: x + u - 0.5, y: y + v - 0.5 }));
}
