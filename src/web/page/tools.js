// The pointer on the map: brush, rectangle, flood fill and picker. Leaflet does the panning.
/** @import { Point } from './api.js' */
/** @import { Area } from './geometry.js' */
import { readCells } from './api.js';
import { find } from './dom.js';
import { areaAround, contains, nearestTile, sceneToTile, wholeZone } from './geometry.js';
import { isTyping } from './keys.js';
import { visibleLayers } from './layers.js';
import { notify, report } from './notices.js';
import { untilDrawn } from './picture.js';
import { flood, line } from './shapes.js';
import { brushArt, layerOffset, Sketch } from './sketch.js';
import { activeLayer, brush, hovered, openZone, sameShape, tool, Value, zone } from './state.js';
import { paint } from './strokes.js';
import { latLngToScene, map } from './viewer.js';

/**
 * A stroke in hand.
 * @typedef {object} Gesture
 * @property {(tile: Point) => Area[]} extend Gives what it covers so far.
 * @property {() => Promise<number> | null} finish Gives the revision that holds it.
 */

const container = map.getContainer();
const spaceHeld = new Value(false);
/** @type {{gesture: Gesture, sketch: Sketch, pointer: number} | null} */
let inHand = null;

/** @param {Point} tile */
function oneTile({ x, y }) {
  return { x, y, w: 1, h: 1 };
}

/** @type {Record<string, (start: Point) => Gesture>} */
const gestures = {
  brush(start) {
    /** @type {Map<string, Point>} */
    const tiles = new Map();
    let last = start;
    return {
      extend(to) {
        for (const tile of [last, ...line(last, to)]) {
          if (contains(openZone(), tile)) tiles.set(`${tile.x} ${tile.y}`, tile);
        }
        last = to;
        return [...tiles.values()].map(oneTile);
      },
      finish() {
        const area = areaAround(openZone(), [...tiles.values()]);
        return area && paint(area, () => (x, y) => tiles.has(`${x} ${y}`));
      },
    };
  },

  rectangle(start) {
    /** @type {Area | null} */
    let area = null;
    return {
      extend(to) {
        area = areaAround(openZone(), [start, to]);
        return area ? [area] : [];
      },
      finish: () => area && paint(area, () => () => true),
    };
  },

  fill(start) {
    const inside = contains(openZone(), start);
    return {
      extend: () => (inside ? [oneTile(start)] : []),
      finish: () => (inside ? paint(wholeZone(openZone()), (rows) => flood(rows, start)) : null),
    };
  },
};

/** @param {PointerEvent} event */
function tileAt(event) {
  // Leaflet rounds to screen pixels, whose middle is the best guess at what the user means.
  const middle = map.mouseEventToContainerPoint(event).floor().add([0.5, 0.5]);
  const [{ x, y }, offset] = [latLngToScene(map.containerPointToLatLng(middle)), layerOffset()];
  return nearestTile(sceneToTile({ x: x - offset.x, y: y - offset.y }));
}

/** @param {Point} tile */
async function pick(tile) {
  if (!contains(openZone(), tile)) return;
  [[brush.value]] = await readCells(openZone(), activeLayer.value, oneTile(tile));
  if (tool.value === 'picker') tool.value = 'brush';
}

function isAiming() {
  return tool.value !== 'pan' && !spaceHeld.value;
}

/** @param {PointerEvent} event */
function press(event) {
  if (!zone.value || event.button !== 0 || !(isAiming() || event.altKey)) return;
  // Leaflet must not take it for the start of a drag.
  event.preventDefault();
  event.stopImmediatePropagation();
  container.focus();
  if (inHand) return;
  if (activeLayer.value < 0) {
    notify('This zone has no tile layer.');
  } else if (event.altKey || tool.value === 'picker') {
    pick(tileAt(event)).catch(report('The tile could not be picked'));
  } else if (!visibleLayers().includes(activeLayer.value)) {
    notify('The chosen layer is hidden. Show it, or choose another, to paint.');
  } else {
    container.setPointerCapture(event.pointerId);
    const gesture = gestures[tool.value](tileAt(event));
    inHand = { gesture, sketch: new Sketch(), pointer: event.pointerId };
    inHand.sketch.show(gesture.extend(tileAt(event)), true);
  }
}

/** @param {PointerEvent} event */
function move(event) {
  if (!zone.value) return;
  const tile = tileAt(event);
  if (tile.x !== hovered.value?.x || tile.y !== hovered.value?.y) {
    hovered.value = contains(zone.value, tile) ? tile : null;
  }
  if (inHand?.pointer === event.pointerId) inHand.sketch.show(inHand.gesture.extend(tile), true);
}

/** @param {PointerEvent} event */
async function release(event) {
  if (inHand?.pointer !== event.pointerId) return;
  const { gesture, sketch } = inHand;
  inHand = null;
  const revision = await gesture.finish();
  if (revision) await untilDrawn(revision);
  sketch.remove();
}

function cancel() {
  inHand?.sketch.remove();
  inHand = null;
}

function startToolbar() {
  const inputs = find('#tools').querySelectorAll('input');
  const show = () => {
    for (const input of inputs) input.checked = input.value === tool.value;
    container.classList.toggle('aiming', isAiming());
  };
  for (const input of inputs) input.onchange = () => (tool.value = input.value);
  tool.watch(show);
  spaceHeld.watch(show);
  show();
}

function startCursor() {
  const cursor = new Sketch();
  const show = () => {
    const areas = zone.value && hovered.value ? [oneTile(hovered.value)] : [];
    cursor.show(areas, isAiming() && tool.value !== 'picker');
  };
  for (const value of [hovered, tool, brushArt, spaceHeld]) value.watch(show);
}

export function startTools() {
  startToolbar();
  startCursor();
  container.addEventListener('pointerdown', press, { capture: true });
  container.addEventListener('pointermove', move);
  container.addEventListener('pointerup', release);
  container.addEventListener('pointercancel', cancel);
  container.addEventListener('pointerleave', () => (hovered.value = null));
  zone.watch((now, before) => {
    if (sameShape(now, before)) return;
    cancel();
    hovered.value = null;
  });

  addEventListener('keydown', (event) => {
    if (event.key === 'Escape') cancel();
    // Over the map, Space pans. Elsewhere it presses the control that has the focus.
    if (event.key !== ' ' || isTyping(event) || !container.matches(':hover')) return;
    event.preventDefault();
    container.focus();
    spaceHeld.value = true;
  });
  addEventListener('keyup', (event) => event.key === ' ' && (spaceHeld.value = false));
  addEventListener('blur', () => (spaceHeld.value = false));
}
