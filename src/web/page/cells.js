// The active layer's cells around the pointer, read ahead for the readout and for the next stroke.
/** @import { Manifest, Point } from './api.js' */
/** @import { Area } from './geometry.js' */
import { readCells } from './api.js';
import { areaAround } from './geometry.js';
import { activeLayer, change, online, zone } from './state.js';

const REACH = 32;

/** @type {{key: string, area: Area, rows: number[][]} | null} */
let near = null;
let writes = 0;

/** @param {Manifest} manifest @param {number} layer */
function keyOf({ name }, layer) {
  return JSON.stringify([name, layer, change.value.revision, writes]);
}

/** Call it when a write of this page's has ended: its event may still be on the way. */
export function forgetCells() {
  writes++;
}

/**
 * The area's cells in rows, or null unless they are at hand and current.
 * @param {Manifest} manifest
 * @param {number} layer
 * @param {Area} area
 */
export function knownCells(manifest, layer, { x, y, w, h }) {
  if (!online.value || near?.key !== keyOf(manifest, layer)) return null;
  const [left, top] = [x - near.area.x, y - near.area.y];
  if (left < 0 || top < 0 || left + w > near.area.w || top + h > near.area.h) return null;
  return near.rows.slice(top, top + h).map((row) => row.slice(left, left + w));
}

/** @param {Point} tile */
export async function readCellsNear({ x, y }) {
  const [manifest, layer] = [zone.value, activeLayer.value];
  if (!manifest) return;
  const key = keyOf(manifest, layer);
  const area = areaAround(manifest, [-REACH, REACH].map((d) => ({ x: x + d, y: y + d })));
  if (area) near = { key, area, rows: await readCells(manifest, layer, area) };
}
