// What is drawn with the picture: its background, the zone's edge, the chunk grid, and chunks
// flashing as they are dirtied.
/* global L */
/** @import { Chunk, Manifest } from './api.js' */
import { find } from './dom.js';
import { chunkCorners, chunkOf, frame, wholeZone } from './geometry.js';
import { change, chunkGrid, comparison, shown, shownZone } from './state.js';
import { map, Marks, sceneBounds, sceneToLatLng } from './viewer.js';

const FLASH_MS = 900;

/** The first and the last chunk of the grid. @param {Manifest} zone */
function gridEnds(zone) {
  const { width, height, bounds, chunk_width: side } = zone;
  if (zone.cut !== 'squares') {
    return [{ cx: 0, cy: 0 }, chunkOf(zone, { x: width - 1, y: height - 1 })];
  }
  return [0, 1].map((far) => ({
    cx: Math.floor((bounds.left + far * (bounds.width - 1)) / side),
    cy: Math.floor((bounds.top + far * (bounds.height - 1)) / side),
  }));
}

/** @param {Manifest} zone */
function gridLines(zone) {
  const [first, last] = gridEnds(zone);
  /** @param {number} cx @param {number} cy */
  const corner = (cx, cy) => sceneToLatLng(chunkCorners(zone, { cx, cy })[0]);
  const [right, bottom] = [last.cx + 1, last.cy + 1];
  const lines = [];
  for (let cx = first.cx; cx <= right; cx++) lines.push([corner(cx, first.cy), corner(cx, bottom)]);
  for (let cy = first.cy; cy <= bottom; cy++) lines.push([corner(first.cx, cy), corner(right, cy)]);
  return lines;
}

/** @param {Chunk[]} chunks */
function flash(chunks) {
  const marks = new Marks('chunk-flash');
  marks.show(chunks.map((chunk) => chunkCorners(shownZone(), chunk)));
  setTimeout(() => marks.remove(), FLASH_MS);
}

function startBackdrop() {
  map.createPane('backdrop');
  const options = { className: 'backdrop', pane: 'backdrop', stroke: false, interactive: false };
  const backdrop = L.rectangle([[0, 0], [0, 0]], options);
  shown.watch((zone) => {
    if (!zone?.background) backdrop.remove();
    else
      backdrop.setBounds(sceneBounds(zone.bounds)).setStyle({ color: zone.background }).addTo(map);
  });
}

export function startOverlays() {
  const edge = new Marks('zone-edge');
  const grid = L.polyline([], { className: 'chunk-grid', interactive: false }).addTo(map);
  const gridToggle = find('#grid', HTMLInputElement);
  const flashToggle = find('#flash', HTMLInputElement);

  const draw = () => {
    const zone = shown.value;
    edge.show(zone ? [frame(zone, wholeZone(zone))] : []);
    grid.setLatLngs(zone && chunkGrid.value ? gridLines(zone) : []);
    gridToggle.checked = chunkGrid.value;
  };
  shown.watch(draw);
  chunkGrid.watch(draw);
  gridToggle.onchange = () => (chunkGrid.value = gridToggle.checked);
  change.watch(({ dirty }) => {
    if (flashToggle.checked && dirty.length > 0 && !comparison.value) flash(dirty);
  });
  startBackdrop();
}
