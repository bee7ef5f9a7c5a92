// The tile and the chunk under the pointer, and what the active layer holds there.
/** @import { Point } from './api.js' */
import { knownCells, readCellsNear } from './cells.js';
import { find, setText } from './dom.js';
import { latest } from './latest.js';
import { reportUnexpected } from './notices.js';
import { describeCell } from './palette.js';
import { activeLayer, change, hovered, openZone, zone } from './state.js';

/** @param {Point} tile */
function knownCell(tile) {
  return knownCells(openZone(), activeLayer.value, { ...tile, w: 1, h: 1 })?.[0][0];
}

const fetchNear = latest(async () => {
  if (!zone.value || !hovered.value || knownCell(hovered.value) !== undefined) return;
  await readCellsNear(hovered.value);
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
