// The art of single cells, for showing a stroke before it is painted.
/** @import { SceneRect } from './api.js' */
import { dataUrl, request, zonePath } from './api.js';
import { Value, zone } from './state.js';

/** @typedef {{url: string, place: SceneRect}} Sprite `place` is measured from the tile's centre. */

/** Goes up with each sprite that arrives. */
export const arrivals = new Value(0);
/** @type {Map<number, Sprite | null>} By cell; null until it is here. */
let sprites = new Map();

/** @param {string} name @param {number} cell @param {Map<number, Sprite | null>} into */
async function load(name, cell, into) {
  const reply = await request(zonePath(name, `palette/${cell}.png`), { priority: 'low' });
  const scene = reply.headers.get('Isobake-Scene') ?? '';
  const [left, top, width, height] = scene.split(',').map(Number);
  into.set(cell, { url: await dataUrl(reply), place: { left, top, width, height } });
  arrivals.value++;
}

/** The open zone's, if it is at hand. Otherwise it is fetched. @param {number} cell */
export function spriteOf(cell) {
  if (zone.value && cell !== 0 && !sprites.has(cell)) {
    sprites.set(cell, null);
    load(zone.value.name, cell, sprites).catch(() => {}); // Outlines do without art.
  }
  return sprites.get(cell) ?? null;
}

export function startSprites() {
  zone.watch(() => (sprites = new Map()));
}
