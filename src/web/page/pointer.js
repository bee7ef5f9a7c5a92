// The mouse and fingers on the map. Leaflet does the panning and the pinching.
/* global L */
import { contains, layerOffset, minus, samePoint, tileAt } from './geometry.js';
import { begin, drop, extend, finish, hasTool, inHand, justLooking } from './hand.js';
import { isTyping } from './keys.js';
import { activeLayer, comparison, hovered, mayPaint, shown, shownZone } from './state.js';
import { tool, Value } from './state.js';
import { latLngToScene, map } from './viewer.js';

// A press that moves less than this many pixels is a click or a tap, on the tile where it began.
const SLOP = { mouse: 2, other: 8 };

const container = map.getContainer();
const spaceHeld = new Value(false);
/** @type {{id: number, from: L.Point | null} | null} `from` is null once it has moved. */
let pressed = null;
/** @type {PointerEvent | null} The last move of the mouse, while it is over the map. */
let mouse = null;

/** @param {PointerEvent} event */
function tileUnder(event) {
  // Leaflet rounds to screen pixels, whose middle is the best guess at what the user means.
  const middle = map.mouseEventToContainerPoint(event).floor().add([0.5, 0.5]);
  const pixel = latLngToScene(map.containerPointToLatLng(middle));
  return tileAt(shownZone(), minus(pixel, layerOffset(shownZone(), activeLayer.value)));
}

/** @param {PointerEvent} event */
function point(event) {
  if (!shown.value) return;
  const tile = tileUnder(event);
  justLooking.value = spaceHeld.value || event.pointerType === 'touch';
  if (!samePoint(tile, hovered.value)) hovered.value = contains(shown.value, tile) ? tile : null;
  if (pressed?.id !== event.pointerId) return;
  const slop = event.pointerType === 'mouse' ? SLOP.mouse : SLOP.other;
  if (pressed.from && pressed.from.distanceTo([event.clientX, event.clientY]) < slop) return;
  pressed.from = null;
  extend(tile);
}

/** @param {PointerEvent} event */
function press(event) {
  if (!event.isPrimary || event.button !== 0 || isOnPopup(event)) return;
  point(event);
  const picks = event.altKey && mayPaint();
  if (!picks && (!hasTool() || spaceHeld.value)) return;
  // Leaflet must not take it for the start of a drag. It still counts it as a finger of a pinch.
  event.preventDefault();
  event.stopImmediatePropagation();
  container.focus();
  container.setPointerCapture(event.pointerId);
  pressed = { id: event.pointerId, from: L.point(event.clientX, event.clientY) };
  begin(tileUnder(event), picks ? 'picker' : tool.value);
}

/** @param {Event} event */
function isOnPopup({ target }) {
  return target instanceof Element && target.closest('.leaflet-popup');
}

/** @param {PointerEvent} event */
function release({ pointerId, type }) {
  if (pressed?.id !== pointerId) return;
  pressed = null;
  if (type === 'pointerup') finish();
  else drop();
}

/** Over the map, Space pans. Elsewhere it presses the control that has the focus. */
function startSpace() {
  addEventListener('keydown', (event) => {
    if (event.key !== ' ' || isTyping(event) || !mouse) return;
    event.preventDefault();
    container.focus();
    spaceHeld.value = true;
  });
  addEventListener('keyup', (event) => event.key === ' ' && (spaceHeld.value = false));
  addEventListener('blur', () => (spaceHeld.value = false));
  spaceHeld.watch((held) => (justLooking.value = held));
}

/** The keyboard's cursor has taken over, until the mouse moves again. */
export function forgetMouse() {
  mouse = null;
}

export function startPointer() {
  container.addEventListener('pointerdown', press, { capture: true });
  container.addEventListener('pointermove', (event) => {
    if (event.pointerType !== 'touch') mouse = event;
    if (event.pointerType !== 'touch' || inHand.value) point(event);
  });
  container.addEventListener('pointerup', release);
  container.addEventListener('pointercancel', release);
  container.addEventListener('pointerleave', () => {
    if (mouse) hovered.value = null;
    mouse = null;
  });
  // A second finger, wherever it lands, means a pinch.
  addEventListener('pointerdown', (event) => event.isPrimary || drop(), { capture: true });
  map.on('move zoomend', () => mouse && point(mouse));

  const showAim = () => container.classList.toggle('aiming', hasTool() && !spaceHeld.value);
  for (const value of [tool, spaceHeld, comparison]) value.watch(showAim);
  startSpace();
}
