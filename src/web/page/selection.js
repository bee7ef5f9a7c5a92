// A selected rectangle of tiles: copying, cutting, erasing and moving it, on one layer or on all.
/** @import { Manifest, Point } from './api.js' */
/** @import { Area } from './geometry.js' */
/** @import { Mark, Stamp } from './stamps.js' */
/** @import { Gesture } from './tools.js' */
import { setRandom, takeUpLater } from './brush.js';
import { cellsOf } from './cells.js';
import { find } from './dom.js';
import { count } from './format.js';
import { areaAround, contains, holds, layerOffset, oneTile, outlines } from './geometry.js';
import { samePoint, span, tilesOf, wholeZone } from './geometry.js';
import { onKey } from './keys.js';
import { tileLayers } from './layers.js';
import { attempt, notify } from './notices.js';
import { allSaved, persist } from './outbox.js';
import { artOf } from './palette.js';
import { MOST_SPRITES } from './sketch.js';
import { keyOf, middleOf, MOST_MARKS, placed, stampOf } from './stamps.js';
import { activeLayer, comparison, mayPaint, openZone, sameShape, tool } from './state.js';
import { Value, zone } from './state.js';
import { paint } from './strokes.js';
import { Marks } from './viewer.js';

/** @typedef {{zone: Manifest, area: Area, layers: number[]}} Chosen */

export const selection = new Value(/** @type {Area | null} */ (null));
/** @type {{suits: string, stamp: Promise<Stamp | undefined>} | null} */
let clipboard = null;

const allLayers = find('#all-layers', HTMLInputElement);

/** @returns {Chosen} */
function chosen() {
  const layers = allLayers.checked ? tileLayers(openZone()) : [activeLayer.value];
  return { zone: openZone(), area: selection.value ?? oneTile({ x: 0, y: 0 }), layers };
}

/** Its tiles that are not empty, once earlier strokes are in. @param {Chosen} what */
async function read({ zone: from, area, layers }) {
  const earlier = allSaved();
  /** @type {Mark[]} */
  const tiles = [];
  if (area.w * area.h > MOST_MARKS) throw new Error(`that is over ${count(MOST_MARKS, 'tile')}`);
  await earlier;
  const grids = await persist(() => Promise.all(layers.map((layer) => cellsOf(from, layer, area))));
  grids.forEach((rows, i) => {
    for (const { x, y } of tilesOf(area)) {
      const cell = rows[y - area.y][x - area.x];
      if (cell !== 0) tiles.push({ x, y, cell, layer: layers[i] });
    }
  });
  if (tiles.length === 0) throw new Error('the selection is empty on this layer');
  return tiles;
}

/** Codes and layers mean the same in zones that agree in this. @param {Manifest} of */
function kindOf(of) {
  return JSON.stringify([artOf(), of.projection, of.layers.map(({ name }) => name)]);
}

function copy() {
  const what = chosen();
  const stamp = attempt('Nothing was copied', async () => {
    const tiles = await read(what);
    notify(`Copied ${count(tiles.length, 'tile')}. Paste to paint with them.`, { topic: 'copy' });
    const marks = what.layers.length > 1 ? tiles : tiles.map(({ x, y, cell }) => ({ x, y, cell }));
    return stampOf(what.zone, marks, middleOf(what.area));
  });
  clipboard = { suits: kindOf(what.zone), stamp };
  showState();
  return stamp;
}

/** @param {Promise<unknown>} [onlyIf] */
function clear(onlyIf = Promise.resolve(true)) {
  const { zone: from, area, layers } = chosen();
  const dabs = layers.map((layer) => ({ ...area, layer, cell: 0 }));
  paint(from, async () => ((await onlyIf) ? dabs : []));
}

function paste() {
  if (!clipboard || !mayPaint()) return;
  if (clipboard.suits !== kindOf(openZone())) {
    notify('What you copied is from a zone with other art or layers.');
    return;
  }
  setRandom(false);
  takeUpLater(clipboard.stamp.then((stamp) => stamp && { stamp }));
}

/** @param {Point} start @returns {Gesture} */
function move(start) {
  const what = chosen();
  const { zone: on, area } = what;
  /** @param {Mark[]} tiles @param {Point} to */
  const carry = (tiles, to) => placed({ zone: on, layer: 0, stamp: stampOf(on, tiles, start) }, to);
  /** The selection's new place. Its corners may end on rows that are shifted. @param {Point} to */
  const target = (to) => {
    const ends = [area, { x: area.x + area.w - 1, y: area.y + area.h - 1 }];
    return span(carry(ends.map(({ x, y }) => ({ x, y, cell: 0 })), to));
  };
  /** @type {Mark[]} */
  let lifted = [];
  const reading = read(what);
  reading.then((tiles) => (lifted = tiles)).catch(() => {}); // The stroke reports it.

  return {
    sketch: (to) => [target(to), ...(lifted.length < MOST_SPRITES ? carry(lifted, to) : [])],
    finish(to) {
      if (samePoint(to, start)) return null;
      selection.value = areaAround(on, [target(to)]);
      return paint(on, async () => {
        const tiles = await reading;
        const emptied = carry(tiles, start).map((dab) => ({ ...dab, cell: 0 }));
        const dabs = new Map([...emptied, ...carry(tiles, to)].map((dab) => [keyOf(dab), dab]));
        return [...dabs.values()].filter((dab) => contains(on, dab));
      });
    },
  };
}

/** Moves the selection from inside it, and makes one from outside. @param {Point} start */
export function selectOrMove(start) {
  if (selection.value && holds(selection.value, start)) return move(start);
  const area = (/** @type {Point} */ to) => areaAround(openZone(), [start, to]);
  const hadOne = Boolean(selection.value);
  /** @type {Gesture} */
  const select = {
    sketch: (to) => [area(to) ?? []].flat(),
    finish(to) {
      selection.value = hadOne && samePoint(start, to) ? null : area(to);
      return null;
    },
  };
  return select;
}

function showState() {
  find('#selection-options').hidden = tool.value !== 'select';
  for (const id of ['copy', 'cut', 'clear']) {
    find(`#${id}`, HTMLButtonElement).disabled = !selection.value;
  }
  find('#paste', HTMLButtonElement).disabled = !clipboard;
}

export function startSelection() {
  const marks = new Marks('selection');
  const draw = () => {
    const [on, area] = [zone.value, selection.value];
    if (on && area) marks.show(outlines(on, [area]), layerOffset(on, activeLayer.value));
    else marks.show([]);
    showState();
  };
  const deselect = () => (selection.value = null);
  zone.watch((now, before) => sameShape(now, before) || deselect());
  for (const value of [tool, comparison]) value.watch(deselect);
  for (const value of [selection, activeLayer, tool]) value.watch(draw);
  showState();

  find('#copy').onclick = copy;
  find('#cut').onclick = () => clear(copy());
  find('#clear').onclick = () => clear();
  find('#paste').onclick = paste;
  onKey('mod+a', () => {
    if (!mayPaint()) return;
    tool.value = 'select';
    selection.value = wholeZone(openZone());
  });
}
