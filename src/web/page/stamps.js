// A stamp is what the brush holds: one tile, or several with their places. The places are in scene
// pixels, so a stamp keeps its shape on any row of a staggered map, and flips as a picture does.
/** @import { Manifest, Point } from './api.js' */
/** @import { Area } from './geometry.js' */
import { cellCount, contains, minus, plus, sceneToTile, span } from './geometry.js';
import { tilesOf, tileToScene } from './geometry.js';

/**
 * @typedef {Point & {cell: number, layer?: number}} Mark With no layer, it goes on the active one.
 * @typedef {Mark[]} Stamp Its marks' places are from the tile under the pointer.
 * @typedef {Area & {layer: number, cell: number, was?: number}} Dab A rectangle to paint with one
 *   cell; with `was`, only where it still holds that.
 *
 * @typedef {object} Ink
 * @property {Manifest} zone
 * @property {number} layer
 * @property {Stamp} stamp
 * @property {number | null} seed If set, each tile gets one of the stamp's cells at random.
 */

/** What is painted tile by tile is at most this many, which one request can carry. */
export const MOST_MARKS = 512 * 512;

// Above a tile's code, a cell has Tiled's four bits for flips and turns.
const CODES = 2 ** 28;
const [FLIP_ACROSS, FLIP_DOWN] = [1 << 31, 1 << 30];
const HEX_TURNS = (1 << 29) | (1 << 28);

/** @param {number} cell */
export function codeOf(cell) {
  return cell % CODES;
}

/** @param {number} cell @returns {Stamp} */
export function single(cell) {
  return [{ x: 0, y: 0, cell }];
}

/** @param {Area} area */
export function middleOf({ x, y, w, h }) {
  return { x: x + ((w - 1) >> 1), y: y + ((h - 1) >> 1) };
}

/**
 * @param {Manifest} zone
 * @param {Mark[]} tiles With their places in tiles.
 * @param {Point} handle The tile to hold them by.
 * @returns {Stamp}
 */
export function stampOf(zone, tiles, handle) {
  const held = tileToScene(zone, handle);
  return tiles.map((tile) => ({ ...tile, ...minus(tileToScene(zone, tile), held) }));
}

/** @param {Manifest} zone @param {number} cell @param {number} flip */
function flipCell({ biome, projection }, cell, flip) {
  // Built-in art is lit from one side, and cannot be flipped.
  if (biome || cell === 0) return cell;
  // In a mirror, a hexagon's turn of 60° becomes one of 120° and half a circle.
  const isTurned = projection.orientation === 'hexagonal' && cell & HEX_TURNS;
  return (cell ^ flip ^ (isTurned ? HEX_TURNS | FLIP_ACROSS | FLIP_DOWN : 0)) >>> 0;
}

/** @param {Manifest} zone @param {Stamp} stamp @param {'x' | 'y'} axis */
export function flipped(zone, stamp, axis) {
  const flip = axis === 'x' ? FLIP_ACROSS : FLIP_DOWN;
  return stamp.map((mark) => ({
    ...mark,
    [axis]: -mark[axis],
    cell: flipCell(zone, mark.cell, flip),
  }));
}

/**
 * The stamp, put down on a tile. Some of it may lie outside the zone.
 * @param {Omit<Ink, 'seed'>} ink
 * @param {Point} tile
 * @returns {Dab[]}
 */
export function placed({ zone, layer, stamp }, tile) {
  const held = tileToScene(zone, tile);
  return stamp.map((mark) => {
    const { x, y } = sceneToTile(zone, plus(held, mark));
    const place = { x: Math.round(x) | 0, y: Math.round(y) | 0, w: 1, h: 1 };
    return { ...place, layer: mark.layer ?? layer, cell: mark.cell };
  });
}

/** Tells apart the tiles of all layers, inside the zone and near it. @param {Dab} dab */
export function keyOf({ layer, x, y }) {
  return (layer * 2 ** 16 + y) * 2 ** 16 + x;
}

/**
 * The same tile always gets the same mark from one seed, so the preview is what will be painted.
 * @param {Ink} ink
 * @param {Point} tile
 * @returns {Dab}
 */
function drawnByLot({ stamp, layer, seed }, { x, y }) {
  let hash = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ (seed ?? 0);
  for (const odd of [0x2c1b3c6d, 0x297a2d39]) hash = Math.imul(hash ^ (hash >>> 15), odd);
  const mark = stamp[Math.floor(((hash >>> 0) / 2 ** 32) * stamp.length)];
  return { x, y, w: 1, h: 1, layer: mark.layer ?? layer, cell: mark.cell };
}

/** The stamp, wherever along a path it finds room. @param {Ink} ink @param {Point[]} path */
export function along(ink, path) {
  /** @type {Map<number, Dab>} */
  const dabs = new Map();
  for (const tile of path) {
    const more = ink.seed === null ? placed(ink, tile) : [drawnByLot(ink, tile)];
    if (more.some((dab) => dabs.has(keyOf(dab)))) continue;
    for (const dab of more) dabs.set(keyOf(dab), dab);
  }
  return [...dabs.values()].filter((dab) => contains(ink.zone, dab));
}

/** @param {Ink} ink @param {Point} corner @returns {(tile: Point) => Dab[]} */
function pattern(ink, corner) {
  const dabs = placed(ink, { x: 0, y: 0 });
  const { x: left, y: top, w, h } = span(dabs);
  /** @type {Dab[][]} */
  const byPlace = Array.from({ length: w * h }, () => []);
  for (const dab of dabs) byPlace[(dab.y - top) * w + dab.x - left].push(dab);
  return (tile) => {
    const { x, y } = minus(tile, corner);
    return byPlace[(((y % h) + h) % h) * w + (((x % w) + w) % w)].map((dab) => ({
      ...dab,
      ...tile,
    }));
  };
}

/**
 * Areas filled with the stamp, repeated from `corner`.
 * @param {Ink} ink
 * @param {(Area & {was?: number})[]} areas
 * @param {Point} corner
 * @returns {Dab[]}
 */
export function over(ink, areas, corner) {
  const [{ cell, layer = ink.layer }, second] = ink.stamp;
  if (!second && layer === ink.layer) return areas.map((area) => ({ ...area, layer, cell }));
  if (cellCount(areas) > MOST_MARKS) {
    throw new Error(`several tiles at once fill at most ${MOST_MARKS.toLocaleString('en')} cells`);
  }
  /** @type {(tile: Point) => Dab[]} */
  const dabsAt = ink.seed === null ? pattern(ink, corner) : (tile) => [drawnByLot(ink, tile)];
  return areas.flatMap((area) => [...tilesOf(area)].flatMap(dabsAt));
}
