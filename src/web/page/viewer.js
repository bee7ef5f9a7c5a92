// The Leaflet map, and moving about in it. Its zoom is the base-2 logarithm of the scale, and its
// coordinates are scene pixels from the corner of the shown zone's zoom tiles.
/* global L */
/** @import { Manifest, Point, SceneRect } from './api.js' */
import { find, setText } from './dom.js';
import { contains, minus, plus, sceneToTile, tileToScene } from './geometry.js';
import { shown, shownZone } from './state.js';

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
  trackResize: false,
  // Leaflet's own taps come on top of Safari's.
  ...{ tap: false },
});

/** @param {Point} pixel In the scene. */
export function sceneToLatLng({ x, y }) {
  const { left, top } = shownZone().map;
  return L.latLng(top - y, x - left);
}

/** @param {L.LatLng} place @param {Manifest} manifest */
export function latLngToScene({ lat, lng }, manifest = shownZone()) {
  return { x: manifest.map.left + lng, y: manifest.map.top - lat };
}

/** @param {SceneRect} rect */
export function sceneBounds({ left, top, width, height }) {
  const opposite = sceneToLatLng({ x: left + width, y: top + height });
  return L.latLngBounds(sceneToLatLng({ x: left, y: top }), opposite);
}

/** Polygons over the map, drawn by a class of stage.css. */
export class Marks {
  #layer;

  /** @param {string} className */
  constructor(className) {
    this.#layer = L.polygon([], { className, interactive: false, fillRule: 'nonzero' }).addTo(map);
  }

  /** @param {Point[][]} polygons In the scene. @param {Point} [offset] */
  show(polygons, offset = { x: 0, y: 0 }) {
    const place = (/** @type {Point} */ corner) => sceneToLatLng(plus(corner, offset));
    this.#layer.setLatLngs(polygons.map((polygon) => [polygon.map(place)]));
  }

  remove() {
    this.#layer.remove();
  }
}

/** The tile position in the middle of the view. */
export function centre(manifest = shownZone()) {
  return sceneToTile(manifest, latLngToScene(map.getCenter(), manifest));
}

/** @param {Point} tile @param {number} zoom */
export function lookAt(tile, zoom = map.getZoom()) {
  map.setView(sceneToLatLng(tileToScene(shownZone(), tile)), zoom, { animate: false });
}

/** @param {L.LatLngBounds} bounds @param {number} maxZoom */
function fit(bounds, maxZoom, animate = false) {
  measure();
  map.fitBounds(bounds, { padding: [FIT_MARGIN, FIT_MARGIN], maxZoom, animate });
}

export function showWholeZone(animate = false) {
  fit(sceneBounds(shownZone().bounds), 1, animate);
}

/** Puts these in the middle, at actual size or as near as they fit. @param {Point[]} pixels */
export function goTo(pixels) {
  fit(L.latLngBounds(pixels.map(sceneToLatLng)), Math.max(map.getZoom(), 0));
}

function measure() {
  map.invalidateSize({ animate: false });
}

/** @param {Manifest | null} now @param {Manifest | null} before */
function adopt(now, before) {
  if (!now) return;
  // The stage has just changed its size if the panels of a zone came into view.
  measure();
  map.options.minZoom = Math.min(-now.map.max_zoom, 0);
  if (!before) return;

  // A map may grow or shrink on any side, and the view stays on the same spot of it.
  const spot = plus(centre(before), minus(before.origin, now.origin));
  const resized = before.width !== now.width || before.height !== now.height;
  const place = (/** @type {Manifest} */ m) =>
    JSON.stringify([m.origin, m.projection, m.map.left, m.map.top]);
  if (resized && !contains(now, spot)) showWholeZone();
  else if (place(before) !== place(now)) lookAt(spot);
}

function showZoom() {
  const percent = 100 * 2 ** map.getZoom();
  setText('#zoom-actual', `${percent.toFixed(percent < 10 ? 1 : 0)}%`);
  map.getContainer().classList.toggle('magnified', map.getZoom() >= 1);
}

export function startViewer() {
  shown.watch(adopt);
  new ResizeObserver(measure).observe(map.getContainer());
  map.on('zoomend', showZoom);
  find('#zoom-in').onclick = () => map.zoomIn();
  find('#zoom-out').onclick = () => map.zoomOut();
  find('#zoom-actual').onclick = () => map.setZoom(0);
  find('#zoom-fit').onclick = () => showWholeZone(true);
}
