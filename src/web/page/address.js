// The URL's fragment, which holds the view: #zone=demo&x=60&y=45&zoom=0&layers=0,2&grid=1
import { chunkGrid, openZone, shownLayers, wanted, zone, zones } from './state.js';
import { centre, lookAt, map, showWholeZone } from './viewer.js';

// Zoomed out, the middle of a view may well lie outside the zone, but not further than this.
const FARTHEST_TILE = 100_000;
// Browsers limit how often the address may change, and a held arrow key would pass that.
const SETTLE_MS = 150;

let restoring = false;

function fields() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {string} name */
export function zoneAddress(name) {
  return `#${new URLSearchParams({ zone: name })}`;
}

/** Whatever is missing or makes no sense gets its default. */
function restoreView() {
  const given = fields();
  const [x, y, zoom] = ['x', 'y', 'zoom'].map((key) => parseFloat(given.get(key) ?? ''));
  const layers = given.get('layers')?.split(',');
  const all = [...openZone().layers.keys()];
  shownLayers.value = layers ? all.filter((index) => layers.includes(String(index))) : null;
  if (given.has('grid')) chunkGrid.value = given.get('grid') === '1';
  if (Math.hypot(x, y) < FARTHEST_TILE) lookAt({ x, y }, Number.isFinite(zoom) ? zoom : 0);
  else showWholeZone();
}

function record() {
  if (!zone.value || restoring || fields().get('zone') !== zone.value.name) return;
  const { x, y } = centre();
  const parts = [zoneAddress(zone.value.name), `x=${+x.toFixed(3)}`, `y=${+y.toFixed(3)}`];
  parts.push(`zoom=${+map.getZoom().toFixed(2)}`);
  if (shownLayers.value) parts.push(`layers=${shownLayers.value}`);
  if (chunkGrid.value) parts.push('grid=1');
  history.replaceState(null, '', parts.join('&'));
}

function follow() {
  restoring = true;
  wanted.value = fields().get('zone') ?? '';
  finishRestoring();
}

function finishRestoring() {
  if (!zone.value) restoring = true;
  if (!zone.value || !restoring) return;
  restoreView();
  restoring = false;
  record();
}

export function startAddress() {
  addEventListener('hashchange', follow);
  zone.watch(finishRestoring);
  zones.watch((list) => {
    if (!wanted.value && list?.length) location.replace(zoneAddress(list[0].name));
  });
  let timer = 0;
  map.on('moveend', () => {
    clearTimeout(timer);
    timer = setTimeout(record, SETTLE_MS);
  });
  shownLayers.watch(record);
  chunkGrid.watch(record);
  follow();
}
