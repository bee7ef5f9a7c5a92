// Lines over the map: the zone's edge, the chunk grid, and chunks flashing as they are dirtied.
/* global L */
/** @import { Chunk, Manifest } from './api.js' */
import { find } from './dom.js';
import { chunkArea, corners, wholeZone } from './geometry.js';
import { change, chunkGrid, openZone, zone } from './state.js';
import { map, tileToLatLng } from './viewer.js';

const FLASH_MS = 900;

/** @param {Manifest} manifest */
function gridLines({ width, height, chunk_size: size }) {
  const [w, h] = [width, height].map((side) => Math.ceil(side / size) * size);
  const lines = [];
  for (let x = 0; x <= w; x += size) lines.push([{ x, y: 0 }, { x, y: h }]);
  for (let y = 0; y <= h; y += size) lines.push([{ x: 0, y }, { x: w, y }]);
  return lines.map((ends) => ends.map(({ x, y }) => tileToLatLng({ x: x - 0.5, y: y - 0.5 })));
}

/** @param {Chunk[]} chunks */
function flash(chunks) {
  const size = openZone().chunk_size;
  const shapes = chunks.map((chunk) => [corners(chunkArea(chunk, size)).map(tileToLatLng)]);
  const layer = L.polygon(shapes, { className: 'chunk-flash', interactive: false }).addTo(map);
  setTimeout(() => layer.remove(), FLASH_MS);
}

export function startOverlays() {
  const edge = L.polygon([], { className: 'zone-edge', interactive: false }).addTo(map);
  const grid = L.polyline([], { className: 'chunk-grid', interactive: false }).addTo(map);
  const gridToggle = find('#grid', HTMLInputElement);
  const flashToggle = find('#flash', HTMLInputElement);

  const draw = () => {
    edge.setLatLngs(zone.value ? corners(wholeZone(zone.value)).map(tileToLatLng) : []);
    grid.setLatLngs(zone.value && chunkGrid.value ? gridLines(zone.value) : []);
    gridToggle.checked = chunkGrid.value;
  };
  zone.watch(draw);
  chunkGrid.watch(draw);
  gridToggle.onchange = () => (chunkGrid.value = gridToggle.checked);
  change.watch(({ dirty }) => flashToggle.checked && dirty.length > 0 && flash(dirty));
}
