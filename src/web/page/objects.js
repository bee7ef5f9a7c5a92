// An imported map's objects: outlines and names over the map, properties on a click, and a search.
/* global L */
import { getJson, zonePath } from './api.js';
import { find, make, setText } from './dom.js';
import { count, valueText } from './format.js';
import { hasTool } from './hand.js';
import { refresher } from './notices.js';
import { offerPanel } from './panels.js';
import { shown, shownRevision, tool } from './state.js';
import { goTo, map, sceneToLatLng } from './viewer.js';

/**
 * @typedef {{object: MapObject, ring: L.LatLng[], bounds: L.LatLngBounds, words: string}} Placed
 */

const MOST_LISTED = 200;
const MOST_DRAWN = 3000;
const MOST_NAMES = 120;
const CARD_HEIGHT = 240;
// On screen: a point's radius, and how near a click must come to an outline.
const POINT_PIXELS = 6;
const NEAR_PIXELS = 12;

const filter = find('#object-filter', HTMLInputElement);
const toggle = find('#show-objects', HTMLInputElement);
const overlay = L.layerGroup();
const popup = L.popup({ closeButton: false, autoPanPadding: [8, 8], minWidth: 180, maxWidth: 280 });
/** @type {Placed[]} */
let all = [];
/** @type {Placed[]} */
let matching = [];
/** @type {Placed | null} */
let chosen = null;

/** @param {MapObject} object */
function labelOf({ name, text, class: kind }) {
  return name || text || kind;
}

/** @param {MapObject} object */
function titleOf(object) {
  return labelOf(object) || `${object.shape} ${object.id}`;
}

/** @param {MapObject} object @returns {Placed} */
function place(object) {
  const ring = object.points.map(sceneToLatLng);
  const properties = Object.entries(object.properties).map(([k, v]) => `${k} ${valueText(v)}`);
  const words = [titleOf(object), object.class, object.layer, ...properties].join('\n');
  return { object, ring, bounds: L.latLngBounds(ring), words: words.toLowerCase() };
}

/** A tile object that says nothing is only scenery. @param {Placed} placed */
function isOutlined({ object }) {
  const says = labelOf(object) || Object.keys(object.properties).length > 0;
  return object.visible && (object.shape !== 'tile' || says);
}

/** @param {Placed} placed */
function outline(placed) {
  const { ring, bounds, object } = placed;
  const className = `object ${placed === chosen ? 'chosen' : ''}`;
  const options = { className, interactive: false };
  if (bounds.getNorthEast().equals(bounds.getSouthWest())) {
    return L.circleMarker(ring[0], { ...options, radius: POINT_PIXELS });
  }
  if (object.shape !== 'polyline') return L.polygon(ring, options);
  return L.polyline(ring, { ...options, className: `${className} open` });
}

/** Names that would lie on each other are left out. @param {Placed[]} drawn */
function* names(drawn) {
  /** @type {L.Bounds[]} */
  const taken = [];
  for (const { object, bounds } of drawn) {
    const [label, top] = [labelOf(object), L.latLng(bounds.getNorth(), bounds.getCenter().lng)];
    const [foot, half] = [map.latLngToLayerPoint(top), Math.min(3 * label.length + 6, 90)];
    const box = L.bounds(foot.subtract([half, 16]), foot.add([half, 0]));
    if (!label || taken.some((other) => other.overlaps(box))) continue;
    if (taken.push(box) > MOST_NAMES) return;
    const icon = L.divIcon({ className: 'object-name', html: make('span', {}, label) });
    yield L.marker(top, { icon, interactive: false, keyboard: false });
  }
}

function draw() {
  overlay.clearLayers();
  const view = map.getBounds().pad(0.2);
  const wanted = (/** @type {Placed} */ it) => it !== chosen && (filter.value || isOutlined(it));
  const others = toggle.checked
    ? matching.filter((it) => wanted(it) && view.intersects(it.bounds))
    : [];
  const drawn = [...(chosen ? [chosen] : []), ...others.slice(0, MOST_DRAWN)];
  for (const layer of [...drawn.map(outline), ...names(drawn)]) overlay.addLayer(layer);
}

/** @param {[string, unknown][]} entries */
function table(entries) {
  const rows = entries.map(([name, value]) => [
    make('dt', {}, name),
    make('dd', {}, valueText(value)),
  ]);
  return make('dl', {}, ...rows.flat());
}

/** @param {MapObject} object */
function card(object) {
  const facts = Object.entries({
    Class: object.class,
    Layer: object.layer,
    Shape: object.shape,
    Text: object.text,
    Tile: `${object.tile.x}, ${object.tile.y}`,
    Id: object.id,
    Hidden: object.visible ? '' : 'yes',
  });
  const tables = [facts.filter(([, value]) => value), Object.entries(object.properties)].map(table);
  return make('div', { id: 'object' }, make('h3', {}, titleOf(object)), ...tables);
}

/** @param {Placed} placed @param {L.LatLng} where */
function choose(placed, where) {
  map.closePopup();
  chosen = placed;
  // A small screen hides the tools to make room for the card, so none may be in hand.
  tool.value = 'pan';
  popup.options.maxHeight = Math.min(CARD_HEIGHT, map.getSize().y - 80);
  popup.setLatLng(where).setContent(card(placed.object)).openOn(map);
  draw();
}

/**
 * Whether a point on screen is inside an object or near its edge.
 * @param {Placed} placed
 * @param {L.Point} at
 */
function isHit({ ring, object }, at) {
  const points = ring.map((corner) => map.latLngToLayerPoint(corner));
  const isClosed = object.shape !== 'polyline';
  let inside = false;
  for (const [i, b] of points.entries()) {
    const a = points.at(isClosed ? i - 1 : Math.max(i - 1, 0)) ?? b;
    if (L.LineUtil.pointToSegmentDistance(at, a, b) <= NEAR_PIXELS) return true;
    const straddles = a.y > at.y !== b.y > at.y;
    if (straddles && at.x < a.x + ((at.y - a.y) * (b.x - a.x)) / (b.y - a.y)) inside = !inside;
  }
  return isClosed && inside;
}

/** Of objects that overlap, the smallest could not be hit elsewhere. @param {L.LatLng} where */
function click(where) {
  if (hasTool() || !toggle.checked) return;
  const size = (/** @type {Placed} */ { bounds }) =>
    bounds.getEast() - bounds.getWest() + bounds.getNorth() - bounds.getSouth();
  const hit = matching.filter(
    (it) => it.object.visible && isHit(it, map.latLngToLayerPoint(where)),
  );
  const [smallest] = hit.sort((a, b) => size(a) - size(b));
  if (smallest) choose(smallest, where);
}

/** @param {Placed} placed */
function row(placed) {
  const { object, bounds } = placed;
  const kind = object.name && object.class ? object.class : object.layer;
  const remark = make('small', {}, object.visible ? kind : `${kind}, hidden`);
  const button = make('button', {}, make('span', {}, titleOf(object)), remark);
  button.onclick = () => {
    goTo(object.points);
    choose(placed, bounds.getCenter());
  };
  return make('li', {}, button);
}

function search() {
  const sought = filter.value.toLowerCase().split(/\s+/);
  matching = all.filter(({ words }) => sought.every((word) => words.includes(word)));
  const cut = `The first ${MOST_LISTED} of ${count(matching.length, 'object')}.`;
  setText('#objects-note', matching.length > 0 ? cut : 'No object matches.');
  find('#objects-note').hidden = matching.length > 0 && matching.length <= MOST_LISTED;
  find('#objects').replaceChildren(...matching.slice(0, MOST_LISTED).map(row));
  draw();
}

/** @param {MapObject[]} objects */
function take(objects) {
  map.closePopup();
  all = objects.filter(({ points }) => points.length > 0).map(place);
  // Those with something to say come first, in the list and for room on the map.
  all.sort((a, b) => Number(!labelOf(a.object)) - Number(!labelOf(b.object)));
  offerPanel('#objects-panel', all.length > 0);
  search();
}

const load = refresher('The objects could not be read', async () => {
  const zone = shown.value;
  if (!zone || zone.biome) return;
  const { objects } = await getJson(zonePath(zone.name, 'objects', { revision: shownRevision() }));
  if (zone === shown.value) take(objects);
});

export function startObjects() {
  overlay.addTo(map);
  shown.watch((now) => {
    if (!now) filter.value = '';
    if (!now || now.biome) take([]);
    load();
  });
  filter.oninput = search;
  toggle.onchange = draw;
  map.on('moveend', draw);
  map.on('click', ({ latlng }) => click(latlng));
  map.on('popupclose', () => {
    chosen = null;
    draw();
  });
  addEventListener('keydown', ({ key }) => key === 'Escape' && map.closePopup());
}
