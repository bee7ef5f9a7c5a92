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

/**
 * A layer's index after a map was saved again, when layers may have come, gone or moved; -1 if it
 * is gone. Of several with one name, the second stays the second.
 * @param {number} index
 * @param {Layer[]} before
 * @param {Layer[]} now
 */
function follow(index, before, now) {
  const { name, kind } = before[index] ?? {};
  /** @param {Layer[]} layers */
  const alike = (layers) => layers.flatMap((l, i) => (l.name === name && l.kind === kind ? i : []));
  return alike(now)[alike(before).indexOf(index)] ?? -1;
}

/** @param {Layer[]} now @param {Layer[]} before Empty for a zone that has just been opened. */
function keepChoices(now, before) {
  const chosen = shownLayers.value;
  if (chosen && before.length > 0) {
    shownLayers.value = [...now.keys()].filter((index) => {
      const was = follow(index, now, before);
      return was >= 0 ? chosen.includes(was) : now[index].visible;
    });
  }
  const candidates = [
    follow(activeLayer.value, before, now),
    now.findIndex(({ kind, visible }) => kind === 'tiles' && visible),
    now.findIndex(({ kind }) => kind === 'tiles'),
  ];
  activeLayer.value = candidates.find((index) => index >= 0) ?? -1;
}

function revealActiveLayer() {
  find('#layers').querySelector('[aria-pressed=true]')?.scrollIntoView({ block: 'nearest' });
}

export function startLayers() {
  zone.watch((now, before) => {
    if (!now || sameShape(now, before)) return;
    // The top layer comes first, as in Tiled.
    find('#layers').replaceChildren(...now.layers.map(row).reverse());
    keepChoices(now.layers, before?.layers ?? []);
    showState();
    // By then the panels have their sizes.
    requestAnimationFrame(revealActiveLayer);
  });
  shownLayers.watch(showState);
  activeLayer.watch(showState);
}
