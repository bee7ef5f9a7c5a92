// The keyboard on the map: a tile cursor that works every tool.
/** @import { Point } from './api.js' */
import { find } from './dom.js';
import { keptIn, layerOffset, plus, tileAt, tileToScene } from './geometry.js';
import { begin, drop, extend, finish, hasTool, inHand, justLooking } from './hand.js';
import { ARROWS } from './keys.js';
import { forgetMouse } from './pointer.js';
import { selection } from './selection.js';
import { activeLayer, hovered, shown, shownZone, tool } from './state.js';
import { latLngToScene, map, sceneToLatLng } from './viewer.js';

// Enter begins these, and a second Enter ends them.
const TWO_ENDED = ['line', 'rectangle', 'select'];
// The view follows the cursor when it comes within this share of an edge.
const MARGIN = 0.2;

const container = map.getContainer();
/** @type {Point | null} */
let cursor = null;
let dragging = false;

/** @param {Point} tile */
function moveTo(tile) {
  const zone = shownZone();
  const pixel = plus(tileToScene(zone, keptIn(zone, tile)), layerOffset(zone, activeLayer.value));
  forgetMouse();
  justLooking.value = false;
  hovered.value = cursor = keptIn(zone, tile);
  extend(cursor);
  container.classList.add('keyed');
  find('#readout').setAttribute('aria-live', 'polite');
  map.panInside(sceneToLatLng(pixel), {
    padding: map.getSize().multiplyBy(MARGIN),
    animate: false,
  });
}

function putAway() {
  if (!cursor) return;
  if (hovered.value === cursor) hovered.value = null;
  cursor = null;
  drop();
  find('#readout').setAttribute('aria-live', 'off');
}

/** @param {Point} tile */
function use(tile) {
  if (inHand.value) {
    finish();
  } else if (hasTool()) {
    begin(tile);
    if (!TWO_ENDED.includes(tool.value)) finish();
  } else {
    map.fire('click', { latlng: sceneToLatLng(tileToScene(shownZone(), tile)) });
  }
}

/** @param {KeyboardEvent} event */
function press(event) {
  const arrow = ARROWS[event.key];
  if (!shown.value || event.target !== container || event.altKey) return;
  if ((event.key === 'Enter' || (event.key === ' ' && cursor)) && !event.repeat) {
    if (cursor) use(cursor);
    else moveTo(tileAt(shown.value, latLngToScene(map.getCenter())));
  } else if (arrow && cursor) {
    if (event.shiftKey && !inHand.value && hasTool()) {
      begin(cursor);
      dragging = true;
    }
    moveTo(plus(cursor, { x: arrow[0], y: arrow[1] }));
  } else {
    return;
  }
  event.preventDefault();
}

/** Lets go of one thing at a time. @param {KeyboardEvent} event */
function escape(event) {
  if (event.key !== 'Escape' || document.querySelector('dialog[open]')) return;
  if (inHand.value) drop();
  else if (selection.value) selection.value = null;
  else if (cursor) putAway();
  else return;
  event.preventDefault();
}

export function startCursor() {
  container.addEventListener('keydown', press);
  addEventListener('keydown', escape, { capture: true });
  addEventListener('keyup', ({ key }) => {
    if (key !== 'Shift' || !dragging) return;
    dragging = false;
    finish();
  });
  // The mouse takes over by pointing at another tile.
  hovered.watch((tile) => tile === cursor || putAway());

  // :focus-visible would show the ring to a user of the mouse, at the first shortcut.
  addEventListener('keydown', ({ key }) => key === 'Tab' && container.classList.add('keyed'));
  addEventListener('pointerdown', () => container.classList.remove('keyed'), { capture: true });
}
