// What the pointer is about to paint: outlines, and the brush's own art in its place. A stroke is
// one revision, sent when it ends; until then it is only this sketch.
/* global L */
/** @import { Point, SceneRect } from './api.js' */
/** @import { Area } from './geometry.js' */
import { dataUrl, request, zonePath } from './api.js';
import { corners, tileToScene } from './geometry.js';
import { latest } from './latest.js';
import { cellCount } from './shapes.js';
import { activeLayer, brush, openZone, Value, zone } from './state.js';
import { map, sceneBounds, sceneToLatLng } from './viewer.js';

// Each is an element. Past this many, outlines will do.
const MOST_SPRITES = 600;

/** `place` is measured from the tile's centre. */
export const brushArt = new Value(/** @type {{url: string, place: SceneRect} | null} */ (null));

const loadArt = latest(
  async () => {
    if (!zone.value || brush.value === 0) {
      brushArt.value = null;
      return;
    }
    const reply = await request(zonePath(zone.value.name, `palette/${brush.value}.png`));
    const scene = reply.headers.get('Isobake-Scene') ?? '';
    const [left, top, width, height] = scene.split(',').map(Number);
    brushArt.value = { url: await dataUrl(reply), place: { left, top, width, height } };
  },
  () => (brushArt.value = null), // Outlines do without art.
);

/** How far the active layer is drawn from its tiles' places, in scene pixels. */
export function layerOffset() {
  return openZone().layers[activeLayer.value]?.offset ?? { x: 0, y: 0 };
}

/** @param {Point} tile */
function onLayer(tile) {
  const [pixel, offset] = [tileToScene(tile), layerOffset()];
  return { x: pixel.x + offset.x, y: pixel.y + offset.y };
}

export class Sketch {
  #outline = L.polygon([], { className: 'tile-mark', interactive: false }).addTo(map);
  /** @type {Map<string, L.ImageOverlay>} */
  #sprites = new Map();

  /** @param {Area[]} areas @param {boolean} withArt */
  show(areas, withArt) {
    const rings = areas.map((area) => corners(area).map((end) => sceneToLatLng(onLayer(end))));
    this.#outline.setLatLngs(rings.map((ring) => [ring]));

    const stale = this.#sprites;
    this.#sprites = new Map();
    for (const { x, y, w, h } of withArt && cellCount(areas) <= MOST_SPRITES ? areas : []) {
      for (let j = 0; j < h; j++) {
        for (let i = 0; i < w; i++) this.#place({ x: x + i, y: y + j }, stale);
      }
    }
    for (const [key, sprite] of stale) if (this.#sprites.get(key) !== sprite) sprite.remove();
  }

  /** @param {Point} tile @param {Map<string, L.ImageOverlay>} reusable */
  #place(tile, reusable) {
    const art = brushArt.value;
    if (!art) return;
    const key = `${tile.x} ${tile.y}`;
    const { x, y } = onLayer(tile);
    const bounds = sceneBounds({ ...art.place, left: art.place.left + x, top: art.place.top + y });
    const options = { opacity: 0.85, zIndex: tile.x + tile.y, pane: 'sprites' };
    const old = reusable.get(key);
    const fits = old?.getElement()?.src === art.url;
    this.#sprites.set(key, fits ? old : L.imageOverlay(art.url, bounds, options).addTo(map));
  }

  remove() {
    this.show([], false);
    this.#outline.remove();
  }
}

export function startSketches() {
  map.createPane('sprites');
  zone.watch(loadArt);
  brush.watch(() => {
    brushArt.value = null;
    loadArt();
  });
}
