// What the pointer is about to paint: outlines, and the tiles' own art in their places. A stroke is
// one revision, sent when it ends; until then it is only this sketch.
/* global L */
/** @import { Area } from './geometry.js' */
import { cellCount, layerOffset, outlines, plus, span, tilesOf, tileToScene } from './geometry.js';
import { spriteOf } from './sprites.js';
import { activeLayer, shownZone } from './state.js';
import { map, Marks, sceneBounds } from './viewer.js';

/** @typedef {Area & {layer?: number, cell?: number}} Drawn With no cell, it is only outlined. */

/** Each is an element. Past this many, outlines will do. */
export const MOST_SPRITES = 600;
const MOST_OUTLINES = 4000;
// Higher layers go in front, as do lower rows.
const LAYER_DEPTH = 2 ** 22;

map.createPane('sprites');

export class Sketch {
  #outline = new Marks('tile-mark');
  /** @type {Map<string, L.ImageOverlay>} */
  #sprites = new Map();

  /** @param {Drawn[]} parts */
  show(parts) {
    const stale = this.#sprites;
    this.#sprites = new Map();
    if (parts.length === 0) this.#outline.show([]);
    else this.#draw(parts, stale);
    for (const [key, sprite] of stale) if (!this.#sprites.has(key)) sprite.remove();
  }

  /** @param {Drawn[]} parts @param {Map<string, L.ImageOverlay>} reusable */
  #draw(parts, reusable) {
    const zone = shownZone();
    const areas = parts.length > MOST_OUTLINES ? [span(parts)] : parts;
    this.#outline.show(outlines(zone, areas), layerOffset(zone, activeLayer.value));
    if (cellCount(parts) > MOST_SPRITES) return;

    for (const { layer = 0, cell = 0, ...area } of parts) {
      const sprite = spriteOf(cell);
      if (!sprite) continue;
      for (const tile of tilesOf(area)) {
        const key = [layer, tile.x, tile.y, cell].join();
        const { x, y } = plus(tileToScene(zone, tile), layerOffset(zone, layer));
        const place = { ...sprite.place, left: sprite.place.left + x, top: sprite.place.top + y };
        const zIndex = layer * LAYER_DEPTH + Math.round(y);
        const add = () =>
          L.imageOverlay(sprite.url, sceneBounds(place), {
            opacity: 0.85,
            zIndex,
            pane: 'sprites',
          });
        this.#sprites.set(key, reusable.get(key) ?? add().addTo(map));
      }
    }
  }

  remove() {
    this.show([]);
    this.#outline.remove();
  }
}
