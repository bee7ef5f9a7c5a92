// The tile and the chunk under the pointer, and what the active layer holds there.
/** @import { Point } from './api.js' */
import { areaNear, cellsOf, knownCells } from './cells.js';
import { find, setText } from './dom.js';
import { chunkOf, oneTile } from './geometry.js';
import { refresher } from './notices.js';
import { describeCell } from './palette.js';
import { activeLayer, change, comparison, hovered, openZone, shown, zone } from './state.js';

const REACH = 32;

/** @param {Point} tile */
function knownCell(tile) {
  return knownCells(openZone(), activeLayer.value, oneTile(tile))?.[0][0];
}

function namesCells() {
  return zone.value && !comparison.value && activeLayer.value >= 0;
}

const fetchNear = refresher('The tiles could not be read', async () => {
  if (!namesCells() || !hovered.value || knownCell(hovered.value) !== undefined) return;
  await cellsOf(openZone(), activeLayer.value, areaNear(openZone(), hovered.value, REACH));
  show();
});

function show() {
  const [manifest, tile] = [shown.value, hovered.value];
  find('#readout').hidden = !manifest || !tile;
  if (!manifest || !tile) return;
  const { cx, cy } = chunkOf(manifest, tile);
  const cell = namesCells() ? knownCell(tile) : undefined;
  setText('#readout-tile', `${tile.x}, ${tile.y}`);
  setText('#readout-cut', manifest.cut === 'squares' ? 'Square' : 'Chunk');
  setText('#readout-chunk', `${cx}, ${cy}`);
  setText('#readout-cell', cell === undefined ? '' : describeCell(cell));
  if (cell === undefined) fetchNear();
}

export function startReadout() {
  for (const value of [hovered, change, activeLayer, comparison]) value.watch(show);
}
