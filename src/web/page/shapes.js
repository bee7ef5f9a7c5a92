// Which tiles a line or a flood covers, in any projection.
/** @import { Manifest, Point } from './api.js' */
/** @import { Area } from './geometry.js' */
import { minus, projectionOf, samePoint, tileToScene } from './geometry.js';

/**
 * The tiles after `from`, up to and including `to`. Each shares an edge with the one before, so
 * that a wall drawn in a hurry has no gaps for a flood fill, or a player, to slip through.
 * @param {Manifest} zone
 * @param {Point} from
 * @param {Point} to
 */
export function line(zone, from, to) {
  const projection = projectionOf(zone);
  /** From the line's end, in units that make a tile as high as it is wide. @param {Point} tile */
  const place = (tile) => {
    const { x, y } = minus(tileToScene(zone, tile), tileToScene(zone, to));
    return { x: x / projection.tileWidth, y: y / projection.tileHeight };
  };
  const start = place(from);
  const remaining = (/** @type {Point} */ tile) => Math.hypot(place(tile).x, place(tile).y);
  const astray = (/** @type {Point} */ tile) =>
    Math.abs(place(tile).x * start.y - place(tile).y * start.x);

  const tiles = [];
  for (let at = from; !samePoint(at, to); tiles.push(at)) {
    const left = remaining(at);
    const nearer = projection
      .neighbours(at.x, at.y)
      .filter((tile) => remaining(tile) < left - 1e-9);
    at = nearer.sort((a, b) => astray(a) - astray(b))[0] ?? to;
  }
  return tiles;
}

/**
 * The cells that equal the one at `start` and are joined to it by their edges.
 * @param {Manifest} zone
 * @param {Area} area
 * @param {number[][]} rows The area's cells.
 * @param {Point} start
 */
export function flood(zone, area, rows, start) {
  // Where a tile's neighbours are depends only on whether its column and its row are odd.
  const steps = [0, 1, 2, 3].map((kind) => {
    const tile = { x: area.x + (kind & 1), y: area.y + (kind >> 1) };
    return projectionOf(zone).neighbours(tile.x, tile.y).map((next) => minus(next, tile));
  });
  const target = rows[start.y - area.y][start.x - area.x];
  const reached = new Uint8Array(area.w * area.h);
  const queue = new Int32Array(reached.length);
  let queued = 0;
  /** @param {number} i @param {number} j */
  const visit = (i, j) => {
    if (rows[j]?.[i] !== target || reached[j * area.w + i]) return;
    reached[j * area.w + i] = 1;
    queue[queued++] = j * area.w + i;
  };
  visit(start.x - area.x, start.y - area.y);
  for (let next = 0; next < queued; next++) {
    const i = queue[next] % area.w;
    const j = (queue[next] - i) / area.w;
    for (const step of steps[(i & 1) + 2 * (j & 1)]) visit(i + step.x, j + step.y);
  }
  return patches(area, (x, y) => (reached[(y - area.y) * area.w + x - area.x] ? target : null));
}

/**
 * An area as rectangles of equal cells: runs along a row, each joined to an equal run above it.
 * @param {Area} area
 * @param {(x: number, y: number) => number | null} cellAt Null leaves a tile out.
 */
export function patches(area, cellAt) {
  /** @type {(Area & {was: number})[]} */
  const found = [];
  /** @type {typeof found} The last patch that began in each column. */
  const above = [];
  for (let y = area.y; y < area.y + area.h; y++) {
    for (let i = 0, w = 1; i < area.w; i += w, w = 1) {
      const [x, was] = [area.x + i, cellAt(area.x + i, y)];
      if (was === null) continue;
      while (i + w < area.w && cellAt(x + w, y) === was) w++;
      const last = above[i];
      if (last?.was === was && last.w === w && last.y + last.h === y) last.h++;
      else found.push((above[i] = { x, y, w, h: 1, was }));
    }
  }
  return found;
}
