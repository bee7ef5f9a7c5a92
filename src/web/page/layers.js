// Which layers are shown, and which one is painted on. Both are this page's alone.
/** @import { Layer } from './api.js' */
import { find, make } from './dom.js';
import { activeLayer, openZone, sameShape, shownLayers, zone } from './state.js';

export function visibleLayers() {
  const { layers } = openZone();
  return shownLayers.value ?? [...layers.keys()].filter((index) => layers[index].visible);
}

/** @param {number} index @param {boolean} shown */
function setShown(index, shown) {
  const others = visibleLayers().filter((other) => other !== index);
  shownLayers.value = shown ? [...others, index].sort((a, b) => a - b) : others;
}

/** @param {Layer} layer @param {number} index */
function row({ name, kind }, index) {
  const label = name || `layer ${index}`;
  const box = make('input', { type: 'checkbox', ariaLabel: `Show ${label}`, title: 'Show' });
  box.onchange = () => setShown(index, box.checked);
  const button = make('button', { disabled: kind !== 'tiles' }, make('span', {}, label));
  if (button.disabled) button.append(make('small', {}, kind));
  else button.title = 'Paint on this layer';
  button.onclick = () => (activeLayer.value = index);
  const item = make('li', {}, box, button);
  item.dataset.index = String(index);
  return item;
}

function showState() {
  if (!zone.value) return;
  for (const item of find('#layers').querySelectorAll('li')) {
    const index = Number(item.dataset.index);
    find('input', HTMLInputElement, item).checked = visibleLayers().includes(index);
    find('button', HTMLButtonElement, item).ariaPressed = String(index === activeLayer.value);
  }
}

export function startLayers() {
  zone.watch((now, before) => {
    if (!now || sameShape(now, before)) return;
    // The top layer comes first, as in Tiled.
    find('#layers').replaceChildren(...now.layers.map(row).reverse());
    if (before) shownLayers.value = null;
    const shown = now.layers.findIndex(({ kind, visible }) => kind === 'tiles' && visible);
    activeLayer.value = shown >= 0 ? shown : now.layers.findIndex(({ kind }) => kind === 'tiles');
    showState();
  });
  shownLayers.watch(showState);
  activeLayer.watch(showState);
}
