// Sending strokes to the server, and undoing and redoing them. Every edit is conditional on what
// the cell should hold, so none of the three overwrites what someone else has painted since.
/** @import { Manifest } from './api.js' */
/** @import { Area } from './geometry.js' */
/** @import { Patch } from './shapes.js' */
import { hasStatus, readCells, sendJson, zonePath } from './api.js';
import { forgetCells, knownCells } from './cells.js';
import { find } from './dom.js';
import { count } from './format.js';
import { notify, report } from './notices.js';
import { cellCount, patches, stillHolding } from './shapes.js';
import { activeLayer, brush, openZone, sameShape, zone } from './state.js';

/**
 * @typedef {{zone: Manifest, layer: number, cell: number, area: Area, patches: Patch[]}} Stroke
 * @typedef {{undo: Stroke[], redo: Stroke[], manifest: Manifest}} Stacks
 */

// Well within the server's limits on a batch's edits and bytes.
const BATCH_EDITS = 10_000;
const MOST_STROKES = 200;

/** @type {Map<string, Stacks>} By zone, so that a look at another zone loses nothing. */
const stacksByZone = new Map();
let queue = Promise.resolve();
let waiting = 0;

function currentStacks() {
  const manifest = openZone();
  let stacks = stacksByZone.get(manifest.name);
  if (!stacks || !sameShape(stacks.manifest, manifest)) {
    stacks = { undo: [], redo: [], manifest };
    stacksByZone.set(manifest.name, stacks);
  }
  return stacks;
}

function showButtons() {
  for (const direction of /** @type {const} */ (['undo', 'redo'])) {
    // What is still on its way may leave something to undo or redo.
    const possible = zone.value && (waiting > 0 || currentStacks()[direction].length > 0);
    find(`#${direction}`, HTMLButtonElement).disabled = !possible;
  }
}

/**
 * Runs jobs in the order in which the user asked for them.
 * @param {string} failure
 * @param {() => Promise<void>} job
 */
async function enqueue(failure, job) {
  waiting++;
  showButtons();
  await (queue = queue.then(job).catch(report(failure)));
  waiting--;
  showButtons();
}

/**
 * @param {Stroke} stroke
 * @param {boolean} backwards
 * @param {(revision: number) => void} [onLanded] Called after each batch.
 * @returns {Promise<number>} How many cells changed.
 */
async function send({ zone: { name }, layer, cell, patches: all }, backwards, onLanded) {
  let changed = 0;
  for (let first = 0; first < all.length; first += BATCH_EDITS) {
    const edits = all.slice(first, first + BATCH_EDITS).map(({ was, ...area }) => ({
      ...area,
      layer,
      tile: backwards ? was : cell,
      if_tile: backwards ? cell : was,
    }));
    const reply = await sendJson('POST', zonePath(name, 'tiles'), { edits }).finally(forgetCells);
    changed += reply.changed;
    onLanded?.(reply.revision);
  }
  return changed;
}

/**
 * Paints with the brush on the active layer, as they are now. Failures are reported to the user.
 * @param {Area} area
 * @param {(rows: number[][]) => (x: number, y: number) => boolean} shape Given the area's cells,
 *   tells which to paint.
 * @returns {Promise<number>} The revision that holds the stroke; 0 if none is known to.
 */
export async function paint(area, shape) {
  const stacks = currentStacks();
  const target = { zone: openZone(), layer: activeLayer.value, cell: brush.value };
  let saved = 0;
  await enqueue('The stroke was not saved', async () => {
    const rows =
      knownCells(target.zone, target.layer, area) ??
      (await readCells(target.zone, target.layer, area));
    const different = patches(area, rows, shape(rows)).filter(({ was }) => was !== target.cell);
    const stroke = { ...target, area, patches: different };
    if (different.length === 0) return;
    try {
      await send(stroke, false, (revision) => (saved = revision));
    } catch (error) {
      // With no reply, or an undecided commit, nobody knows.
      if (saved === 0 && !hasStatus(error, 0, 504)) throw error;
      report('The stroke may not have been saved, or only in part')(error);
    }
    stacks.undo = [...stacks.undo.slice(1 - MOST_STROKES), stroke];
    stacks.redo = [];
  });
  return saved;
}

/** @param {'undo' | 'redo'} direction */
function step(direction) {
  const stacks = currentStacks();
  enqueue(`Could not ${direction}`, async () => {
    const stroke = stacks[direction].at(-1);
    if (!stroke) return;
    const backwards = direction === 'undo';
    const { area, cell } = stroke;
    // A cell that someone else has changed leaves the stroke for good, even if it looks undone.
    const rows = await readCells(stroke.zone, stroke.layer, area);
    const own = stillHolding(stroke.patches, area, rows, ({ was }) => (backwards ? cell : was));
    const rest = { ...stroke, patches: own };
    const changed = await send(rest, backwards);
    stacks[direction].pop();
    if (changed > 0) stacks[backwards ? 'redo' : 'undo'].push(rest);
    const spared = cellCount(stroke.patches) - changed;
    if (spared > 0) notify(`Left ${count(spared, 'tile')} alone that changed after your stroke.`);
  });
}

export function startStrokes() {
  find('#undo').onclick = () => step('undo');
  find('#redo').onclick = () => step('redo');
  zone.watch(showButtons);
}
