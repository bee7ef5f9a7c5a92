// The open zone's cells, as far as they have been read since it last changed. A stroke's conditions
// come from here, so they are what the user saw.
/** @import { Manifest, Point } from './api.js' */
/** @import { Area } from './geometry.js' */
import { hasStatus, readCells } from './api.js';
import { areaAround, holds } from './geometry.js';
import { change, sameShape, wanted, zone as open } from './state.js';

/** More than this many are not read unless the job cannot do without them. */
export const CHEAP_CELLS = 320 * 320;
const MOST_KEPT = 8;
const STEP = 32;

/** @type {{name: string, layer: number, area: Area, rows: number[][]}[]} */
let kept = [];
let generation = 0;
/** @type {Map<string, number>} The revision of this page's last write, by zone. */
const written = new Map();

function forgetCells() {
  kept = [];
  generation++;
}

/**
 * Call it when a write of this page's is answered: its event may still be on the way.
 * @param {string} name
 * @param {number} revision
 */
export function noteWrite(name, revision) {
  written.set(name, revision);
  forgetCells();
}

/**
 * As of the newest revision that this page has shown or made. The server may be further on.
 * @param {Manifest} zone
 * @param {number} layer
 * @param {Area} area
 */
async function readAsSeen(zone, layer, area) {
  if (!sameShape(zone, open.value)) return readCells(zone, layer, area);
  const seen = Math.max(change.value.revision, written.get(zone.name) ?? 0);
  return readCells(zone, layer, area, seen).catch((error) => {
    if (!hasStatus(error, 404)) throw error;
    return readCells(zone, layer, area); // That revision has been folded away.
  });
}

/**
 * The area's cells in rows, or null unless they are at hand.
 * @param {Manifest} zone
 * @param {number} layer
 * @param {Area} area
 */
export function knownCells({ name }, layer, { x, y, w, h }) {
  const ends = [{ x, y }, { x: x + w - 1, y: y + h - 1 }];
  const part = kept.find(
    (it) => it.name === name && it.layer === layer && ends.every((end) => holds(it.area, end)),
  );
  if (!part) return null;
  const [left, top] = [x - part.area.x, y - part.area.y];
  return part.rows.slice(top, top + h).map((row) => row.slice(left, left + w));
}

/** The same, read if need be. @param {Manifest} zone @param {number} layer @param {Area} area */
export async function cellsOf(zone, layer, area) {
  const known = knownCells(zone, layer, area);
  if (known) return known;
  const began = generation;
  const rows = await readAsSeen(zone, layer, area);
  if (began === generation && zone.name === wanted.value && area.w * area.h <= CHEAP_CELLS) {
    kept = [{ name: zone.name, layer, area, rows }, ...kept].slice(0, MOST_KEPT);
  }
  return rows;
}

/**
 * What to read ahead around a tile of the zone. It stays the same while the pointer moves a little.
 * @param {Manifest} zone
 * @param {Point} tile
 * @param {number} reach In tiles.
 */
export function areaNear(zone, tile, reach) {
  const [x, y] = [tile.x, tile.y].map((place) => place - (place % STEP) - reach);
  return /** @type {Area} */ (
    areaAround(zone, [{ x, y, w: 2 * reach + STEP, h: 2 * reach + STEP }])
  );
}

export function startCells() {
  for (const value of [change, wanted]) value.watch(forgetCells);
}
