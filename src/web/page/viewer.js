// The Leaflet map, and moving about in it. Its zoom is the base-2 logarithm of the scale, and its
// coordinates are scene pixels from the corner of the zone's zoom tiles.
/* global L */
/** @import { Manifest, Point } from './api.js' */
import { find, setText } from './dom.js';
import { contains, nearestTile, sceneToTile, tileToScene } from './geometry.js';
import { openZone, zone } from './state.js';

const MAX_ZOOM = 5;
const FIT_MARGIN = 32;

export const map = L.map('map', {
  crs: L.CRS.Simple,
  center: [0, 0],
  zoom: 0,
  maxZoom: MAX_ZOOM,
  zoomSnap: 0.25,
  zoomDelta: 0.5,
  wheelPxPerZoomLevel: 110,
  wheelDebounceTime: 20,
  attributionControl: false,
  zoomControl: false,
  boxZoom: false,
  doubleClickZoom: false,
  fadeAnimation: false,
  keyboard: false,
});

/** @param {Point} pixel In the scene. */
export function sceneToLatLng({ x, y }) {
  const { left, top } = openZone().map;
  return L.latLng(top - y, x - left);
}

/** @param {L.LatLng} place @param {Manifest} manifest */
export function latLngToScene({ lat, lng }, manifest = openZone()) {
  return { x: manifest.map.left + lng, y: manifest.map.top - lat };
}

/** @param {Point} tile */
export function tileToLatLng(tile) {
  return sceneToLatLng(tileToScene(tile));
}

/** @param {import('./api.js').SceneRect} rect */
export function sceneBounds({ left, top, width, height }) {
  const opposite = sceneToLatLng({ x: left + width, y: top + height });
  return L.latLngBounds(sceneToLatLng({ x: left, y: top }), opposite);
}

/** The tile position in the middle of the view. */
export function centre() {
  return sceneToTile(latLngToScene(map.getCenter()));
}

/** @param {Point} tile @param {number} zoom */
export function lookAt(tile, zoom = map.getZoom()) {
  map.setView(tileToLatLng(tile), zoom, { animate: false });
}

export function showWholeZone(animate = false) {
  /** @type {L.PointTuple} */
  const padding = [FIT_MARGIN, FIT_MARGIN];
  map.fitBounds(sceneBounds(openZone().bounds), { padding, maxZoom: 1, animate });
}

/** @param {Manifest | null} now @param {Manifest | null} before */
function adopt(now, before) {
  if (!now) return;
  // The stage has just changed its size if the panels of a zone came into view.
  map.invalidateSize({ animate: false });
  map.options.minZoom = Math.min(-now.map.max_zoom, 0);
  if (!before) return;

  // An infinite map grows as it is drawn, and the view stays on the same spot of it.
  const { x, y } = sceneToTile(latLngToScene(map.getCenter(), before));
  const [dx, dy] = [before.origin.x - now.origin.x, before.origin.y - now.origin.y];
  const spot = { x: x + dx, y: y + dy };
  const resized = before.width !== now.width || before.height !== now.height;
  const grew = !before.biome && !now.biome && contains(now, nearestTile(spot));
  const moved = dx || dy || before.map.left !== now.map.left || before.map.top !== now.map.top;
  if (resized && !grew) showWholeZone();
  else if (moved) lookAt(spot);
}

function showZoom() {
  const percent = 100 * 2 ** map.getZoom();
  setText('#zoom-actual', `${percent.toFixed(percent < 10 ? 1 : 0)}%`);
  map.getContainer().classList.toggle('magnified', map.getZoom() >= 1);
}

export function startViewer() {
  zone.watch(adopt);
  map.on('zoomend', showZoom);
  find('#zoom-in').onclick = () => map.zoomIn();
  find('#zoom-out').onclick = () => map.zoomOut();
  find('#zoom-actual').onclick = () => map.setZoom(0);
  find('#zoom-fit').onclick = () => showWholeZone(true);
}
