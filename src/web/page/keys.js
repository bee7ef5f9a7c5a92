// Keyboard shortcuts. A key clicks the control that names it in its data-key attribute.
/* global L */
import { zone } from './state.js';
import { map } from './viewer.js';

const PAN_PIXELS = 120;

/** @type {Record<string, [number, number] | undefined>} Right and down on screen. */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** @param {KeyboardEvent} event */
export function isTyping({ target }) {
  const fields = 'select, input:not([type=radio], [type=checkbox])';
  return target instanceof Element && target.matches(fields);
}

/** Such as "b", "?" or "mod+shift+z". @param {KeyboardEvent} event */
function chord({ key, ctrlKey, metaKey, shiftKey }) {
  return `${ctrlKey || metaKey ? `mod+${shiftKey ? 'shift+' : ''}` : ''}${key.toLowerCase()}`;
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (isTyping(event) || event.altKey) return;
  const dialog = document.querySelector('dialog[open]');
  const arrow = ARROWS[event.key];
  // In a group of radio buttons, the arrows choose.
  const choosing = event.target instanceof HTMLInputElement && event.target.type === 'radio';
  if (arrow && zone.value && !dialog && !choosing) {
    event.preventDefault();
    map.panBy(L.point(arrow).multiplyBy(PAN_PIXELS), { duration: 0.1 });
    return;
  }
  for (const control of document.querySelectorAll(`[data-key~="${CSS.escape(chord(event))}"]`)) {
    const offered = control.closest('dialog') === dialog && control.getClientRects().length > 0;
    if (!offered || !(control instanceof HTMLElement)) continue;
    event.preventDefault();
    control.click();
  }
}

export function startKeys() {
  addEventListener('keydown', press);
}
