// Tiles that a draft and its live zone have both changed, and the side that is to win in each.
/** @import { Point } from './api.js' */
import { find, setText } from './dom.js';
import { count } from './format.js';
import { layerOffset, minus, oneTile, plus, samePoint, tileAt } from './geometry.js';
import { retract } from './notices.js';
import { describeCell } from './palette.js';
import { outlinesOnShown, reviewed } from './review.js';
import { openZone, shown, shownZone, Value, wanted } from './state.js';
import { goTo, latLngToScene, map, Marks } from './viewer.js';

/**
 * @typedef {'live' | 'draft'} Side
 * @typedef {Point & {layer: string, index: number | null, live: number, draft: number}} Conflict
 * @typedef {{conflicts: Conflict[], conflict_count: number}} Conflicts The list may be cut short.
 */

/** Those of the comparison that is open. */
export const conflicts = new Value(/** @type {Conflicts | null} */ (null));
/** @type {Map<string, Side>} */
const choices = new Map();
/** @type {{side: Side, total: number} | null} For those that were too many to be listed. */
let rest = null;
let current = 0;

/** A choice holds only while both sides are what they were. @param {Conflict} conflict */
function keyOf({ layer, index, x, y, live, draft }) {
  return JSON.stringify([layer, index, x, y, live, draft]);
}

/** @param {Conflicts} all */
export function unsettled({ conflicts: list, conflict_count: total }) {
  const unlisted = rest?.total === total ? 0 : total - list.length;
  return list.filter((conflict) => !choices.has(keyOf(conflict))).length + unlisted;
}

/** @param {Conflicts} all */
export function wonByDraft({ conflicts: list, conflict_count: total }) {
  const unlisted = rest?.side === 'draft' ? total - list.length : 0;
  return list.filter((conflict) => choices.get(keyOf(conflict)) === 'draft').length + unlisted;
}

/** The choices, as a request to publish takes them. @param {Conflicts} all */
export function settlement({ conflicts: list }) {
  const settle = list.map((conflict) => {
    const { index, layer, x, y } = conflict;
    return { layer: index ?? layer, x, y, prefer: choices.get(keyOf(conflict)) };
  });
  return { settle, prefer: rest?.side };
}

export function forgetChoices() {
  choices.clear();
  rest = null;
  current = 0;
}

/** @param {Conflict[]} list */
function outlinesOf(list) {
  return outlinesOnShown(list.map((conflict) => ({ ...oneTile(conflict), index: conflict.index })));
}

function listed() {
  return conflicts.value?.conflicts ?? [];
}

/** @type {Record<string, Marks>} */
let marks = {};

function show() {
  const [all, list] = [conflicts.value, shown.value ? listed() : []];
  current = Math.max(Math.min(current, list.length - 1), 0);
  for (const side of ['open', 'live', 'draft']) {
    const own = list.filter((conflict) => (choices.get(keyOf(conflict)) ?? 'open') === side);
    marks[side].show(own.length > 0 ? outlinesOf(own) : []);
  }
  marks.current.show(list.length > 0 ? outlinesOf([list[current]]) : []);
  find('#conflicts').hidden = list.length === 0;
  if (!all || unsettled(all) === 0) retract('settle');
  if (!all || list.length === 0) return;

  const [left, conflict] = [unsettled(all), list[current]];
  const state = left > 0 ? `${left} to settle before publishing` : 'all settled';
  setText('#conflict-count', `${count(all.conflict_count, 'conflict')}, ${state}`);
  find('#conflict-count').classList.toggle('settled', left === 0);
  const { x, y, layer, live, draft } = conflict;
  const sides = `live has ${describeCell(live)}, and the draft ${describeCell(draft)}`;
  setText('#conflict-text', `At ${x}, ${y} on ${layer}, ${sides}.`);
  for (const side of ['live', 'draft']) {
    const isChosen = choices.get(keyOf(conflict)) === side;
    find(`#keep-${side}`).setAttribute('aria-pressed', String(isChosen));
    find(`#all-${side}`, HTMLButtonElement).disabled = left === 0;
  }
}

/** @param {number} index */
function turnTo(index) {
  current = (index + listed().length) % listed().length;
  show();
  goTo(outlinesOf([listed()[current]]).flat());
}

/** @param {Side} side */
function keep(side) {
  choices.set(keyOf(listed()[current]), side);
  const next = listed().findIndex((conflict) => !choices.has(keyOf(conflict)));
  if (next >= 0) turnTo(next);
  else show();
}

/** @param {Side} side */
function keepForOthers(side) {
  for (const key of listed().map(keyOf)) choices.set(key, choices.get(key) ?? side);
  const total = conflicts.value?.conflict_count ?? 0;
  rest = total > listed().length ? { side, total } : null;
  show();
}

/** A click turns to a conflict, and another gives it to the other side. @param {Point} pixel */
function click(pixel) {
  const shift = minus(shownZone().origin, (reviewed.value?.after ?? openZone()).origin);
  const index = listed().findIndex((conflict) => {
    const tile = tileAt(shownZone(), minus(pixel, layerOffset(openZone(), conflict.index ?? -1)));
    return samePoint(plus(tile, shift), conflict);
  });
  if (index < 0) return;
  const key = keyOf(listed()[index]);
  if (index === current) choices.set(key, choices.get(key) === 'draft' ? 'live' : 'draft');
  current = index;
  show();
}

export function startConflicts() {
  marks = {
    open: new Marks('conflict'),
    live: new Marks('conflict for-live'),
    draft: new Marks('conflict for-draft'),
    current: new Marks('conflict current'),
  };
  for (const value of [conflicts, shown]) value.watch(show);
  wanted.watch(forgetChoices);
  for (const side of /** @type {const} */ (['live', 'draft'])) {
    find(`#keep-${side}`).onclick = () => keep(side);
    find(`#all-${side}`).onclick = () => keepForOthers(side);
  }
  find('#conflict-previous').onclick = () => turnTo(current - 1);
  find('#conflict-next').onclick = () => turnTo(current + 1);
  map.on('click', ({ latlng }) => listed().length > 0 && click(latLngToScene(latlng)));
}
