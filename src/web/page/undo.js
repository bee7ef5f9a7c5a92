// Undo takes back the revisions that this page made, newest first, and redo takes back the undo.
// The server leaves alone what others have painted since.
/** @import { ZoneSummary } from './api.js' */
import { getJson, hasStatus, zonePath } from './api.js';
import { find } from './dom.js';
import { count } from './format.js';
import { attempt, notify, retract } from './notices.js';
import { enqueue, persist, post, unsaved } from './outbox.js';
import { comparison, openZone, sameShape, zone } from './state.js';

/**
 * @typedef {number[]} Step The revisions that one undo takes back.
 * @typedef {{undo: Step[], redo: Step[], unsent: Set<AbortController>}} Stacks
 */

const MOST_STEPS = 200;

/** @type {Map<string, Stacks>} By zone, so that a look at another zone loses nothing. */
const stacksByZone = new Map();

/** A zone that is deleted and made again starts with none. @param {ZoneSummary} of */
function stacksOf({ name, created }) {
  const key = `${name} ${created}`;
  const stacks = stacksByZone.get(key) ?? { undo: [], redo: [], unsent: new Set() };
  stacksByZone.set(key, stacks);
  return stacks;
}

/** @param {ZoneSummary} of @param {Step} step */
export function remember(of, step) {
  if (step.length === 0) return;
  const stacks = stacksOf(of);
  stacks.undo = [...stacks.undo.slice(1 - MOST_STEPS), step];
  stacks.redo = [];
  ['Could not undo', 'Could not redo'].forEach(retract);
  showButtons();
}

/**
 * Queues a stroke. Until its turn comes, an undo simply drops it.
 * @template T
 * @param {ZoneSummary} of
 * @param {() => Promise<T>} job
 */
export function enqueueStroke(of, job) {
  const { unsent } = stacksOf(of);
  const stroke = new AbortController();
  unsent.add(stroke);
  const done = enqueue(() => (unsent.delete(stroke), job()), stroke.signal);
  return Promise.race([done, new Promise((resolve) => (stroke.signal.onabort = () => resolve(0)))]);
}

/**
 * A write that changes nothing answers with the revision that was there, which may be anyone's.
 * @param {ZoneSummary} of
 * @param {{revision: number, changed: number, key: string}} reply
 * @returns {Promise<Step>}
 */
async function stepOf({ name }, { revision, changed, key }) {
  if (changed > 0) return [revision];
  const path = zonePath(name, 'history', { limit: 1, before: revision + 1 });
  const { revisions } = await persist(() => getJson(path));
  return revisions[0]?.key === key ? [revision] : [];
}

/**
 * A write other than a stroke, which an undo can take back too.
 * @param {ZoneSummary} of
 * @param {string} resource
 * @param {object} body
 * @param {ZoneSummary} [changes] The zone that gets the revision, if it is another.
 */
export function commit(of, resource, body, changes = of) {
  return enqueue(async () => {
    const reply = await post(of.name, resource, body);
    remember(changes, await stepOf(changes, reply));
    return reply;
  });
}

/** @param {number} spared */
export function sparedText(spared) {
  return spared > 0 ? `Left ${count(spared, 'tile')} alone that a later change painted.` : '';
}

/** @param {ZoneSummary} of @param {'undo' | 'redo'} direction */
async function takeBack(of, direction) {
  const stacks = stacksOf(of);
  const step = stacks[direction].at(-1);
  if (!step) return;
  retract('spared');
  /** @type {Step} */
  const inverse = [];
  let spared = 0;
  try {
    for (; step.length > 0; step.pop()) {
      const body = { revision: step.at(-1), spare_repainted: true };
      const reply = await post(of.name, 'take-back', body);
      inverse.push(...(await stepOf(of, reply)));
      spared += reply.conflict_count;
    }
  } catch (error) {
    // It would be refused again, and stand in the way of the steps before it.
    if (hasStatus(error, 404, 409, 422)) step.length = 0;
    throw error;
  } finally {
    if (step.length === 0) stacks[direction].pop();
    if (inverse.length > 0) stacks[direction === 'undo' ? 'redo' : 'undo'].push(inverse);
  }
  if (spared > 0) notify(sparedText(spared), { kind: 'warning', topic: 'spared' });
}

/** @param {'undo' | 'redo'} direction */
function step(direction) {
  const of = openZone();
  const { unsent } = stacksOf(of);
  const last = [...unsent].at(-1);
  comparison.value = null;
  if (direction === 'undo' && last && unsent.delete(last)) last.abort();
  else enqueue(() => attempt(`Could not ${direction}`, () => takeBack(of, direction)));
}

function showButtons() {
  for (const direction of /** @type {const} */ (['undo', 'redo'])) {
    // What is still on its way may leave something to undo or redo.
    const possible =
      zone.value && (unsaved.value > 0 || stacksOf(zone.value)[direction].length > 0);
    find(`#${direction}`, HTMLButtonElement).disabled = !possible;
  }
}

export function startUndo() {
  find('#undo').onclick = () => step('undo');
  find('#redo').onclick = () => step('redo');
  zone.watch((now, before) => {
    if (!sameShape(now, before)) ['spared', 'skipped'].forEach(retract);
  });
  for (const value of [zone, unsaved]) value.watch(showButtons);
}
