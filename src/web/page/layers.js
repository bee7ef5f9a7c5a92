// Which layers are shown, and which one is painted on. Both are this page's alone.
/** @import { Layer, Manifest } from './api.js' */
import { find, make } from './dom.js';
import { activeLayer, openZone, sameShape, shownLayers, zone } from './state.js';

/** @param {Manifest} manifest */
export function tileLayers({ layers }) {
  return [...layers.keys()].filter((index) => layers[index].kind === 'tiles');
}

/** @param {Manifest} manifest @param {number} index */
export function layerName({ layers }, index) {
  return layers[index]?.name || `layer ${index}`;
}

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
function row({ kind }, index) {
  const label = layerName(openZone(), index);
  const box = make('input', { type: 'checkbox' });
  box.setAttribute('aria-label', `Show ${label}`);
  box.onchange = () => setShown(index, box.checked);
  const button = make('button', { disabled: kind !== 'tiles' }, make('span', {}, label));
  if (button.disabled) button.append(make('small', {}, kind));
  else button.title = 'Paint on this layer';
  button.onclick = () => (activeLayer.value = index);
  const item = make('li', {}, make('label', { title: 'Show' }, box), button);
  item.dataset.index = String(index);
  return item;
}

function showState() {
  if (!zone.value) return;
  for (const item of find('#layers').querySelectorAll('li')) {
    const index = Number(item.dataset.index);
    find('input', HTMLInputElement, item).checked = visibleLayers().includes(index);
    const button = find('button', HTMLButtonElement, item);
    button.setAttribute('aria-pressed', String(index === activeLayer.value));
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

/** @param {Layer[]} now @param {Layer[]} before The layers that the choice was made among. */
function followShown(now, before) {
  const chosen = shownLayers.value;
  if (!chosen) return null;
  return [...now.keys()].filter((index) => {
    const was = follow(index, now, before);
    return was >= 0 ? chosen.includes(was) : now[index].visible;
  });
}

/** The layers to draw of another revision, or of a draft's zone. @param {Manifest} manifest */
export function layersIn({ layers }) {
  return followShown(layers, openZone().layers);
}

/** Each tab keeps the layer that it paints on in each zone, over a reload too. */
function memoryKey() {
  return `isobake layer ${location.pathname} ${openZone().name}`;
}

function rememberActive() {
  if (!zone.value) return;
  const layers = zone.value.layers.map(({ name, kind }) => ({ name, kind }));
  sessionStorage.setItem(memoryKey(), JSON.stringify({ index: activeLayer.value, layers }));
}

/** @param {Layer[]} now */
function recallActive(now) {
  const last = JSON.parse(sessionStorage.getItem(memoryKey()) ?? 'null');
  const candidates = [
    last ? follow(last.index, last.layers, now) : -1,
    now.findIndex(({ kind, visible }) => kind === 'tiles' && visible),
    now.findIndex(({ kind }) => kind === 'tiles'),
  ];
  activeLayer.value = candidates.find((index) => index >= 0) ?? -1;
  rememberActive();
}

function revealActiveLayer() {
  find('#layers').querySelector('[aria-pressed=true]')?.scrollIntoView({ block: 'nearest' });
}

export function startLayers() {
  zone.watch((now, before) => {
    if (!now || sameShape(now, before)) return;
    // The top layer comes first, as in Tiled.
    find('#layers').replaceChildren(...now.layers.map(row).reverse());
    if (before) shownLayers.value = followShown(now.layers, before.layers);
    recallActive(now.layers);
    showState();
    // By then the panels have their sizes.
    requestAnimationFrame(revealActiveLayer);
  });
  shownLayers.watch(showState);
  activeLayer.watch(showState);
  activeLayer.watch(rememberActive);
}
