// Sending strokes to the server, and undoing and redoing them. Every edit is conditional on what
// the cell should hold, so none of the three overwrites what someone else has painted since.
/** @import { Area } from './geometry.js' */
/** @import { Patch } from './shapes.js' */
import { readCells, sendJson, zonePath } from './api.js';
import { find } from './dom.js';
import { count } from './format.js';
import { notify, report } from './notices.js';
import { patches } from './shapes.js';
import { activeLayer, brush, openZone, sameShape, zone } from './state.js';

/**
 * @typedef {{zone: string, layer: number, cell: number, patches: Patch[]}} Stroke
 * @typedef {{undo: Stroke[], redo: Stroke[], manifest: import('./api.js').Manifest}} Stacks
 */

// Well within the server's limits on a batch's edits and bytes.
const BATCH_EDITS = 10_000;
const MOST_STROKES = 200;

/** @type {Map<string, Stacks>} By zone, so that a look at another zone loses nothing. */
const stacksByZone = new Map();
let queue = Promise.resolve();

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
    const possible = zone.value && currentStacks()[direction].length > 0;
    find(`#${direction}`, HTMLButtonElement).disabled = !possible;
  }
}

/**
 * Runs jobs in the order in which the user asked for them.
 * @param {string} failure
 * @param {() => Promise<void>} job
 */
function enqueue(failure, job) {
  return (queue = queue.then(job).catch(report(failure)).then(showButtons));
}

/**
 * @param {Stroke} stroke
 * @param {boolean} backwards
 * @param {() => void} [onLanded] Called after each batch.
 * @returns {Promise<number>} How many cells changed.
 */
async function send({ zone: name, layer, cell, patches: all }, backwards, onLanded) {
  let changed = 0;
  for (let first = 0; first < all.length; first += BATCH_EDITS) {
    const edits = all.slice(first, first + BATCH_EDITS).map(({ was, ...area }) => ({
      ...area,
      layer,
      tile: backwards ? was : cell,
      if_tile: backwards ? cell : was,
    }));
    changed += (await sendJson('POST', zonePath(name, 'tiles'), { edits })).changed;
    onLanded?.();
  }
  return changed;
}

/**
 * Paints with the brush on the active layer, as they are now. Failures are reported to the user.
 * @param {Area} area
 * @param {(rows: number[][]) => (x: number, y: number) => boolean} shape Given the area's cells,
 *   tells which to paint.
 */
export function paint(area, shape) {
  const stacks = currentStacks();
  const target = { zone: openZone().name, layer: activeLayer.value, cell: brush.value };
  return enqueue('The stroke was not saved', async () => {
    const rows = await readCells(target.zone, target.layer, area);
    const stroke = { ...target, patches: patches(area, rows, shape(rows), target.cell) };
    // A stroke that fails after its first batch can still be undone.
    await send(stroke, false, () => {
      if (stacks.undo.at(-1) === stroke) return;
      stacks.undo = [...stacks.undo.slice(1 - MOST_STROKES), stroke];
      stacks.redo = [];
    });
  });
}

/** @param {'undo' | 'redo'} direction */
function step(direction) {
  const stacks = currentStacks();
  enqueue(`Could not ${direction}`, async () => {
    const stroke = stacks[direction].at(-1);
    if (!stroke) return;
    const changed = await send(stroke, direction === 'undo');
    stacks[direction].pop();
    if (changed > 0) stacks[direction === 'undo' ? 'redo' : 'undo'].push(stroke);
    const spared = stroke.patches.reduce((sum, { w, h }) => sum + w * h, 0) - changed;
    if (spared > 0) notify(`Left ${count(spared, 'tile')} alone that changed after your stroke.`);
  });
}

export function startStrokes() {
  find('#undo').onclick = () => step('undo');
  find('#redo').onclick = () => step('redo');
  zone.watch(showButtons);
}
