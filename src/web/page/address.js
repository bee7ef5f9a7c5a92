// The URL's fragment, which holds the view: #zone=demo&x=60&y=45&zoom=0&layers=0,2&grid=1
import { minus, plus } from './geometry.js';
import { chunkGrid, comparison, openZone, shownLayers, shownZone, side } from './state.js';
import { shown, wanted, zone, zones } from './state.js';
import { centre, lookAt, map, showWholeZone } from './viewer.js';

// Zoomed out, the middle of a view may well lie outside the zone, but not further than this.
const FARTHEST_TILE = 100_000;
// Browsers limit how often the address may change, and a held arrow key would pass that.
const SETTLE_MS = 150;

let restoring = false;
/** The fragment as it was last read or written. Another is a link whose event has yet to come. */
let known = '';

function fields() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {string} name */
export function zoneAddress(name) {
  return `#${new URLSearchParams({ zone: name })}`;
}

/** @param {string} text Such as "6-7". */
function parseComparison(text) {
  const [, from, to] = /^(\d{1,15})-(\d{1,15})$/.exec(text) ?? [];
  if (to) return { from: Number(from), to: Number(to) };
  return text === 'live' && openZone().draft_of ? text : null;
}

/** A link counts tiles from where the map began when it was made. @param {string | null} text */
function parseOrigin(text) {
  const [, x, y] = /^(-?\d{1,9}),(-?\d{1,9})$/.exec(text ?? '') ?? [];
  return y ? { x: Number(x), y: Number(y) } : openZone().origin;
}

/** Whatever is missing or makes no sense gets its default. */
function restoreView() {
  const given = fields();
  const [x, y, zoom] = ['x', 'y', 'zoom'].map((key) => parseFloat(given.get(key) ?? ''));
  const layers = given.get('layers')?.split(',');
  const all = [...openZone().layers.keys()];
  shownLayers.value = layers ? all.filter((index) => layers.includes(String(index))) : null;
  // A link to a view says whether the grid is on. One to a zone alone leaves it as it is.
  if (given.has('grid') || given.has('x')) chunkGrid.value = given.get('grid') === '1';
  comparison.value = parseComparison(given.get('compare') ?? '');
  side.value = given.get('side') === 'before' ? 'before' : 'after';
  const spot = plus({ x, y }, minus(parseOrigin(given.get('origin')), shownZone().origin));
  if (Math.hypot(spot.x, spot.y) < FARTHEST_TILE) lookAt(spot, Number.isFinite(zoom) ? zoom : 0);
  else showWholeZone();
}

export function record() {
  if (restoring || location.hash !== known) return;
  if (!zone.value || fields().get('zone') !== zone.value.name) return;
  const { x, y } = centre();
  const [{ origin }, compared] = [shownZone(), comparison.value];
  const parts = [zoneAddress(zone.value.name), `origin=${origin.x},${origin.y}`];
  parts.push(`x=${+x.toFixed(3)}`, `y=${+y.toFixed(3)}`, `zoom=${+map.getZoom().toFixed(2)}`);
  if (shownLayers.value) parts.push(`layers=${shownLayers.value}`);
  if (chunkGrid.value) parts.push('grid=1');
  if (compared === 'live') parts.push('compare=live');
  else if (compared) parts.push(`compare=${compared.from}-${compared.to}`);
  if (compared && side.value === 'before') parts.push('side=before');
  history.replaceState(null, '', parts.join('&'));
  known = location.hash;
}

function follow() {
  known = location.hash;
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
  shown.watch(finishRestoring);
  zones.watch((list) => {
    if (!wanted.value && list?.length) location.replace(zoneAddress(list[0].name));
  });
  let timer = 0;
  map.on('moveend', () => {
    clearTimeout(timer);
    timer = setTimeout(record, SETTLE_MS);
  });
  for (const value of [shownLayers, chunkGrid, comparison, side]) value.watch(record);
  follow();
}
