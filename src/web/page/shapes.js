// Which cells a tool covers, and the edits that paint them.
/** @import { Point } from './api.js' */
/** @import { Area } from './geometry.js' */
/** @typedef {Area & {was: number}} Patch A rectangle whose cells all held `was`. */

/**
 * The tiles after `from`, up to and including `to`. Each shares an edge with the one before, so
 * that a wall drawn in a hurry has no gaps for a flood fill, or a player, to slip through.
 * @param {Point} from
 * @param {Point} to
 */
export function line(from, to) {
  const [across, down] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
  const tiles = [];
  for (let i = 0, j = 0; i < across || j < down; ) {
    if ((2 * i + 1) * down < (2 * j + 1) * across) i++;
    else j++;
    tiles.push({
      x: from.x + i * Math.sign(to.x - from.x),
      y: from.y + j * Math.sign(to.y - from.y),
    });
  }
  return tiles;
}

/**
 * The cells that equal the one at `start` and are joined to it by their edges.
 * @param {number[][]} rows
 * @param {Point} start
 * @returns {(x: number, y: number) => boolean}
 */
export function flood(rows, start) {
  const width = rows[0].length;
  const target = rows[start.y][start.x];
  const reached = new Uint8Array(width * rows.length);
  const queue = new Int32Array(reached.length);
  let queued = 0;
  /** @param {number} x @param {number} y */
  const visit = (x, y) => {
    if (rows[y]?.[x] !== target || reached[y * width + x]) return;
    reached[y * width + x] = 1;
    queue[queued++] = y * width + x;
  };
  visit(start.x, start.y);
  for (let next = 0; next < queued; next++) {
    const x = queue[next] % width;
    const y = (queue[next] - x) / width;
    visit(x - 1, y);
    visit(x + 1, y);
    visit(x, y - 1);
    visit(x, y + 1);
  }
  return (x, y) => reached[y * width + x] === 1;
}

/**
 * The covered cells as rectangles: runs along a row, each joined to an equal run above it.
 * @param {Area} area
 * @param {number[][]} rows The area's cells.
 * @param {(x: number, y: number) => boolean} covers In the zone's coordinates.
 */
export function patches(area, rows, covers) {
  /** @type {Patch[]} */
  const found = [];
  /** @type {Patch[]} The last patch that began in each column. */
  const above = [];
  rows.forEach((row, j) => {
    const y = area.y + j;
    for (let i = 0, w = 1; i < area.w; i += w, w = 1) {
      const [x, was] = [area.x + i, row[i]];
      if (!covers(x, y)) continue;
      while (row[i + w] === was && covers(x + w, y)) w++;
      const last = above[i];
      if (last?.was === was && last.w === w && last.y + last.h === y) last.h++;
      else found.push((above[i] = { x, y, w, h: 1, was }));
    }
  });
  return found;
}

/**
 * The parts of `all` whose cells hold what is `expected` of their patch.
 * @param {Patch[]} all
 * @param {Area} area Around them.
 * @param {number[][]} rows The area's cells.
 * @param {(patch: Patch) => number} expected
 */
export function stillHolding(all, area, rows, expected) {
  return all.flatMap((patch) => {
    const [left, top] = [patch.x - area.x, patch.y - area.y];
    const own = rows.slice(top, top + patch.h).map((row) => row.slice(left, left + patch.w));
    const intact = patches(patch, own, () => true).filter(({ was }) => was === expected(patch));
    return intact.map((part) => ({ ...part, was: patch.was }));
  });
}

/** @param {Area[]} areas */
export function cellCount(areas) {
  return areas.reduce((sum, { w, h }) => sum + w * h, 0);
}
