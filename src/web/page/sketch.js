// What the pointer is about to paint: outlines, and the brush's own art in its place. A stroke is
// one revision, sent when it ends; until then it is only this sketch.
/* global L */
/** @import { Point, SceneRect } from './api.js' */
/** @import { Area } from './geometry.js' */
import { request, zonePath } from './api.js';
import { corners, tileToScene } from './geometry.js';
import { latest } from './latest.js';
import { activeLayer, brush, openZone, zone } from './state.js';
import { map, sceneBounds, sceneToLatLng } from './viewer.js';

// Each is an element. Past this many, outlines will do.
const MOST_SPRITES = 600;

/** @type {{url: string, place: SceneRect} | null} `place` is from the tile's centre. */
let art = null;

const loadArt = latest(
  async () => {
    if (art) URL.revokeObjectURL(art.url);
    art = null;
    if (!zone.value || brush.value === 0) return;
    const reply = await request(zonePath(zone.value.name, `palette/${brush.value}.png`));
    const scene = reply.headers.get('Isobake-Scene') ?? '';
    const [left, top, width, height] = scene.split(',').map(Number);
    const url = URL.createObjectURL(await reply.blob());
    art = height > 0 ? { url, place: { left, top, width, height } } : null;
  },
  () => {}, // Outlines do without art.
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
    const cells = areas.reduce((sum, { w, h }) => sum + w * h, 0);
    for (const { x, y, w, h } of withArt && cells <= MOST_SPRITES ? areas : []) {
      for (let j = 0; j < h; j++) {
        for (let i = 0; i < w; i++) this.#place({ x: x + i, y: y + j }, stale);
      }
    }
    for (const [key, sprite] of stale) if (!this.#sprites.has(key)) sprite.remove();
  }

  /** @param {Point} tile @param {Map<string, L.ImageOverlay>} reusable */
  #place(tile, reusable) {
    if (!art) return;
    const key = `${tile.x} ${tile.y} ${art.url}`;
    const { x, y } = onLayer(tile);
    const bounds = sceneBounds({ ...art.place, left: art.place.left + x, top: art.place.top + y });
    const options = { opacity: 0.85, zIndex: tile.x + tile.y, pane: 'sprites' };
    const sprite = reusable.get(key) ?? L.imageOverlay(art.url, bounds, options).addTo(map);
    this.#sprites.set(key, sprite);
  }

  remove() {
    this.show([], false);
    this.#outline.remove();
  }
}

export function startSketches() {
  map.createPane('sprites');
  zone.watch(loadArt);
  brush.watch(loadArt);
}
