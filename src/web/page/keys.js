// Keyboard shortcuts. A key clicks the control that names it in its data-key attribute.
/* global L */
import { zone } from './state.js';
import { map } from './viewer.js';

const PAN_PIXELS = 120;
const OUT_OF_REACH = 'body:not(.has-zone) .needs-zone, body:not(.can-write) .needs-write';
// After a click on one of these, the next key is meant for the map.
const AIDS = '#toolbar, #review-bar, #zoom, #palette, #layers, section > header .toggle';

/** @type {Record<string, [number, number] | undefined>} Right and down. */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** @type {Record<string, string | undefined>} */
const SIGNS = { BracketLeft: '[', BracketRight: ']', Comma: ',', Period: '.' };

/** @type {Map<string, () => void>} */
const actions = new Map();

/** A shortcut for a zone, with no control. @param {string} key @param {() => void} run */
export function onKey(key, run) {
  actions.set(key, run);
}

/** @param {KeyboardEvent} event */
export function isTyping({ target }) {
  const fields = 'select, input:not([type=radio], [type=checkbox])';
  return target instanceof Element && target.matches(fields);
}

/** Such as "b", "?" or "mod+shift+z". @param {KeyboardEvent} event */
function chord({ key, code, ctrlKey, metaKey, shiftKey }) {
  // A key of another alphabet stands for what is in its place on a Latin keyboard.
  const latin = /^[ -~]+$/.test(key) ? key : (SIGNS[code] ?? code.replace(/^(Key|Digit)/, ''));
  return `${ctrlKey || metaKey ? `mod+${shiftKey ? 'shift+' : ''}` : ''}${latin.toLowerCase()}`;
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (isTyping(event) || event.altKey || event.defaultPrevented) return;
  const dialog = document.querySelector('dialog[open]');
  const [key, arrow] = [chord(event), ARROWS[event.key]];
  if (key === 'mod+c' && String(getSelection())) return;
  // In a group of radio buttons, the arrows choose.
  const choosing = event.target instanceof HTMLInputElement && event.target.type === 'radio';
  const pan = arrow && (() => map.panBy(L.point(arrow).multiplyBy(PAN_PIXELS), { animate: false }));
  const action = (!choosing && pan) || actions.get(key);
  if (action && zone.value && !dialog) {
    event.preventDefault();
    action();
  }
  for (const control of document.querySelectorAll(`[data-key~="${CSS.escape(key)}"]`)) {
    const offered = control.closest('dialog') === dialog && !control.closest(OUT_OF_REACH);
    if (!offered || !(control instanceof HTMLElement)) continue;
    event.preventDefault();
    if (!event.repeat || 'repeats' in control.dataset) control.click();
  }
}

export function startKeys() {
  addEventListener('keydown', press);
  addEventListener('click', ({ detail: clicks, target }) => {
    if (clicks > 0 && target instanceof Element && target.closest(AIDS)) map.getContainer().focus();
  });
}
