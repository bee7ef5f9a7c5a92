// The gesture in hand, and what is shown of the next one. pointer.js and cursor.js drive it.
/** @import { Point } from './api.js' */
/** @import { Gesture } from './tools.js' */
import { brush, PAINTING_TOOLS, seed } from './brush.js';
import { cellsOf, knownCells } from './cells.js';
import { find } from './dom.js';
import { oneTile, samePoint } from './geometry.js';
import { visibleLayers } from './layers.js';
import { notify, refresher, retract } from './notices.js';
import { untilDrawn } from './picture.js';
import { Sketch } from './sketch.js';
import { arrivals } from './sprites.js';
import { access, activeLayer, change, comparison, hovered, mayPaint } from './state.js';
import { openZone, sameShape, shown, shownLayers, tool, Value, zone } from './state.js';
import { floodPreviewArea, tools } from './tools.js';

/** Whether a press would pan or follow a finger, so that nothing is to be shown of a click. */
export const justLooking = new Value(false);
export const inHand = new Value(
  /** @type {{gesture: Gesture, sketch: Sketch, at: Point} | null} */ (null),
);
/** @type {Set<Sketch>} Of strokes that have ended, until the picture has them. */
const lingering = new Set();

export function hasTool() {
  return mayPaint() && tool.value !== 'pan';
}

/** @param {Point} tile @param {string} name Of a tool. */
export function begin(tile, name = tool.value) {
  drop();
  if (activeLayer.value < 0) {
    notify('This zone has no tile layer.', { topic: 'layer' });
  } else if (PAINTING_TOOLS.includes(name) && !visibleLayers().includes(activeLayer.value)) {
    notify('The chosen layer is hidden. Show it, or choose another, to paint.', { topic: 'layer' });
  } else {
    inHand.value = { gesture: tools[name](tile), sketch: new Sketch(), at: tile };
    redraw();
  }
}

function redraw() {
  inHand.value?.sketch.show(inHand.value.gesture.sketch(inHand.value.at));
}

/** @param {Point} tile */
export function extend(tile) {
  if (!inHand.value || samePoint(inHand.value.at, tile)) return;
  inHand.value.at = tile;
  redraw();
}

export async function finish() {
  if (!inHand.value) return;
  const { gesture, sketch, at } = inHand.value;
  inHand.value = null;
  lingering.add(sketch);
  const revision = await gesture.finish(at);
  if (revision) await untilDrawn(revision);
  lingering.delete(sketch);
  sketch.remove();
}

export function drop() {
  inHand.value?.sketch.remove();
  inHand.value = null;
}

function startToolbar() {
  const inputs = find('#tools').querySelectorAll('input');
  const show = () => inputs.forEach((input) => (input.checked = input.value === tool.value));
  for (const input of inputs) input.onchange = () => (tool.value = input.value);
  tool.watch(show);
  show();
}

/** Shows what a click would paint. */
function startPreview() {
  const preview = new Sketch();
  const paints = () => hasTool() && PAINTING_TOOLS.includes(tool.value) && activeLayer.value >= 0;
  const lacksCells = () =>
    hovered.value && paints() && tool.value === 'fill' &&
    !knownCells(openZone(), activeLayer.value, floodPreviewArea(hovered.value));
  const readAhead = refresher('The tiles could not be read', async () => {
    if (!hovered.value || !lacksCells()) return;
    await cellsOf(openZone(), activeLayer.value, floodPreviewArea(hovered.value));
    show();
  });
  function show() {
    const tile = zone.value && !inHand.value && hovered.value;
    if (!tile) preview.show([]);
    else if (!paints() || justLooking.value) preview.show([oneTile(tile)]);
    else preview.show(tools[tool.value](tile).sketch(tile));
    if (lacksCells()) readAhead();
  }
  const causes = [hovered, tool, brush, seed, activeLayer, arrivals, justLooking, inHand, change];
  for (const value of [...causes, comparison]) value.watch(show);
}

export function startHand() {
  startToolbar();
  startPreview();
  for (const value of [arrivals, brush]) value.watch(redraw);
  for (const value of [tool, comparison]) value.watch(drop);
  for (const value of [activeLayer, shownLayers]) value.watch(() => retract('layer'));
  access.watch((now) => now?.write || (tool.value = 'pan'));
  shown.watch((now, before) => {
    if (sameShape(now, before)) return;
    drop();
    for (const sketch of lingering) sketch.show([]);
    hovered.value = null;
  });
}
