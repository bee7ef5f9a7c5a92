// The tile and the chunk under the pointer, and what the active layer holds there.
/** @import { Point } from './api.js' */
import { readCells } from './api.js';
import { find, setText } from './dom.js';
import { areaAround } from './geometry.js';
import { latest } from './latest.js';
import { reportUnexpected } from './notices.js';
import { describeCell } from './palette.js';
import { activeLayer, change, hovered, zone } from './state.js';

// The cells this far around the pointer are fetched together.
const REACH = 24;

/** @type {{key: string, corner: Point, rows: number[][]} | null} */
let near = null;

function currentKey() {
  return JSON.stringify([zone.value?.name, change.value.revision, activeLayer.value]);
}

/** @param {Point} tile */
function knownCell({ x, y }) {
  return near?.key === currentKey() ? near.rows[y - near.corner.y]?.[x - near.corner.x] : undefined;
}

const fetchNear = latest(async () => {
  const [manifest, tile, key] = [zone.value, hovered.value, currentKey()];
  if (!manifest || !tile || knownCell(tile) !== undefined) return;
  const area = areaAround(manifest, [-REACH, REACH].map((d) => ({ x: tile.x + d, y: tile.y + d })));
  if (!area) return;
  near = { key, corner: area, rows: await readCells(manifest, activeLayer.value, area) };
  show();
}, reportUnexpected('The tiles could not be read'));

function show() {
  const [manifest, tile] = [zone.value, hovered.value];
  find('#readout').hidden = !manifest || !tile;
  if (!manifest || !tile) return;
  const chunk = [tile.x, tile.y].map((place) => Math.floor(place / manifest.chunk_size));
  const cell = knownCell(tile);
  setText('#readout-tile', `${tile.x}, ${tile.y}`);
  setText('#readout-chunk', chunk.join(', '));
  setText('#readout-cell', cell === undefined ? '' : describeCell(cell));
  if (cell === undefined && activeLayer.value >= 0) fetchNear();
}

export function startReadout() {
  for (const value of [hovered, change, activeLayer]) value.watch(show);
}
