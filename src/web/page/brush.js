// What painting writes, and the picker, which takes it from the map.
/** @import { Manifest, Point } from './api.js' */
/** @import { Ink, Stamp } from './stamps.js' */
import { cellsOf } from './cells.js';
import { find } from './dom.js';
import { contains, layerOffset, minus, oneTile, plus, tileAt, tileToScene } from './geometry.js';
import { layerName, tileLayers, visibleLayers } from './layers.js';
import { attempt, notify } from './notices.js';
import { flipped, single } from './stamps.js';
import { activeLayer, mayPaint, openZone, tool, Value } from './state.js';

export const PAINTING_TOOLS = ['brush', 'line', 'rectangle', 'fill'];

/** Empty while it holds nothing that suits the open zone. */
export const brush = new Value(/** @type {Stamp} */ ([]));
/** Null unless tiles are drawn by lot. */
export const seed = new Value(/** @type {number | null} */ (null));

/** @typedef {{stamp: Stamp, layer?: number}} Load */
/** @type {Promise<Load | undefined> | null} What it is waiting for; undefined if that fails. */
let arriving = null;

/** @param {boolean} on */
export function setRandom(on) {
  seed.value = on ? Math.floor(Math.random() * 2 ** 31) : null;
}

function chooseBrushTool() {
  if (mayPaint() && !PAINTING_TOOLS.includes(tool.value)) tool.value = 'brush';
}

/** @param {Stamp} stamp */
export function takeUp(stamp) {
  arriving = null;
  brush.value = stamp;
  chooseBrushTool();
}

/** Strokes that are made before it arrives wait for it. @param {Promise<Load | undefined>} load */
export async function takeUpLater(load) {
  const [before, { name }] = [brush.value, openZone()];
  takeUp([]);
  arriving = load;
  const loaded = await load;
  if (arriving !== load) return;
  arriving = null;
  if (name !== openZone().name) return;
  activeLayer.value = loaded?.layer ?? activeLayer.value;
  brush.value = loaded?.stamp ?? before;
}

/** @returns {Ink} */
export function ink() {
  return { zone: openZone(), layer: activeLayer.value, stamp: brush.value, seed: seed.value };
}

/** The same, with what is on its way to the brush. */
export async function settledInk() {
  return { ...ink(), ...(await arriving) };
}

/**
 * What the active layer holds at a tile; if nothing, what shows there on the highest other layer.
 * @param {Manifest} zone
 * @param {Point} tile
 * @returns {Promise<Load>}
 */
async function lookUp(zone, tile) {
  const active = activeLayer.value;
  const pixel = plus(tileToScene(zone, tile), layerOffset(zone, active));
  const others = tileLayers(zone).filter((i) => i !== active && visibleLayers().includes(i));
  /** @param {number} layer */
  const read = async (layer) => {
    const there = tileAt(zone, minus(pixel, layerOffset(zone, layer)));
    return contains(zone, there) ? (await cellsOf(zone, layer, oneTile(there)))[0][0] : 0;
  };
  const own = await read(active);
  const cells = own === 0 ? await Promise.all(others.map(read)) : [];
  const top = cells.findLastIndex((cell) => cell !== 0);
  if (top < 0) return { stamp: single(own) };
  notify(`That tile is on ${layerName(zone, others[top])}, which you now paint on.`);
  return { stamp: single(cells[top]), layer: others[top] };
}

/** @param {Point} tile */
export function pick(tile) {
  if (!contains(openZone(), tile)) return;
  takeUpLater(attempt('The tile could not be picked', () => lookUp(openZone(), tile)));
}

/** @param {'x' | 'y'} axis */
function flip(axis) {
  if (openZone().biome && brush.value.length === 1) notify('A built-in tile cannot be flipped.');
  else if (!arriving) takeUp(flipped(openZone(), brush.value, axis));
  else
    takeUpLater(arriving.then((it) => it && { ...it, stamp: flipped(openZone(), it.stamp, axis) }));
}

export function startBrush() {
  const random = find('#random', HTMLInputElement);
  random.onchange = () => setRandom(random.checked);
  seed.watch((now) => (random.checked = now !== null));
  find('#eraser').onclick = () => takeUp(single(0));
  find('#flip-across').onclick = () => flip('x');
  find('#flip-down').onclick = () => flip('y');
  tool.watch((now) => (find('#brush-options').hidden = !PAINTING_TOOLS.includes(now)));
}
