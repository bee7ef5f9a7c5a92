// Sending a stroke. Each cell is conditional on what the user saw in it, so a stroke does not paint
// over a colleague's edit that has not been shown yet. It says so, and offers to.
/** @import { Manifest } from './api.js' */
/** @import { Dab } from './stamps.js' */
import { cellsOf, CHEAP_CELLS } from './cells.js';
import { count } from './format.js';
import { span, tilesOf } from './geometry.js';
import { attempt, notify } from './notices.js';
import { persist, post } from './outbox.js';
import { patches } from './shapes.js';
import { MOST_MARKS } from './stamps.js';
import { enqueueStroke, remember } from './undo.js';

// Within the server's limits on a request.
const MOST_EDITS = 20_000;
const MOST_BYTES = 2_000_000;

/** @param {Dab[]} dabs */
function byLayer(dabs) {
  const layers = new Set(dabs.map(({ layer }) => layer));
  return [...layers].map((layer) => dabs.filter((dab) => dab.layer === layer));
}

/** @param {Manifest} zone @param {Dab[]} dabs Of one layer. @returns {Promise<Dab[]>} */
async function withConditions(zone, dabs) {
  const area = span(dabs);
  if (dabs[0].was !== undefined || area.w * area.h > CHEAP_CELLS) return dabs;
  const rows = await cellsOf(zone, dabs[0].layer, area);
  return dabs.flatMap((dab) =>
    patches(dab, (x, y) => rows[y - area.y][x - area.x]).map((patch) => ({ ...dab, ...patch })),
  );
}

/** One edit that has every cell, which is shorter than many. @param {Dab[]} dabs Of one layer. */
function asBlock(dabs) {
  const { x, y, w, h } = span(dabs);
  const tiles = Array.from({ length: h }, () => Array(w).fill(null));
  for (const dab of dabs) for (const tile of tilesOf(dab)) tiles[tile.y - y][tile.x - x] = dab.cell;
  return { x, y, layer: dabs[0].layer, tiles };
}

/** As few lists of edits as the limits allow: nearly always one. @param {Dab[]} dabs */
function batches(dabs) {
  const { w, h } = span(dabs);
  if (dabs.length > MOST_EDITS && w * h <= 4 * MOST_MARKS) {
    const blocks = byLayer(dabs).map(asBlock);
    if (JSON.stringify({ edits: blocks }).length <= MOST_BYTES) return [blocks];
  }
  const edits = dabs.map(({ cell, was, ...place }) => ({ ...place, tile: cell, if_tile: was }));
  return Array.from({ length: Math.ceil(edits.length / MOST_EDITS) }, (_, i) =>
    edits.slice(i * MOST_EDITS, (i + 1) * MOST_EDITS),
  );
}

/** @param {Manifest} zone @param {Dab[]} dabs @param {number} skipped */
function offerToInsist(zone, dabs, skipped) {
  const plain = dabs.map((dab) => ({ ...dab, was: undefined }));
  const action = { label: 'Paint over', run: () => paint(zone, async () => plain, false) };
  const text = `Your stroke skipped ${count(skipped, 'tile')} that someone else had just changed.`;
  notify(text, { kind: 'warning', topic: 'skipped', action });
}

/**
 * Paints, after all earlier strokes. Failures are reported to the user.
 * @param {Manifest} zone
 * @param {() => Promise<Dab[]>} plan Asked when the stroke's turn comes. No two dabs may overlap.
 * @returns {Promise<number>} The revision that holds the stroke; 0 if none does.
 */
export async function paint(zone, plan, careful = true) {
  /** @type {number[]} */
  const revisions = [];
  const send = async () => {
    const dabs = await persist(async () => {
      if (!careful) return plan();
      const layers = byLayer(await plan()).map((own) => withConditions(zone, own));
      return (await Promise.all(layers)).flat();
    });
    let skipped = 0;
    try {
      for (const edits of batches(dabs)) {
        const reply = await post(zone.name, 'tiles', { edits, if_shape: zone.shape });
        if (reply.changed > 0) revisions.push(reply.revision);
        skipped += reply.skipped ?? 0;
      }
    } catch (error) {
      if (revisions.length > 0) notify('Part of a stroke was saved. Undo takes it out.');
      throw error;
    } finally {
      remember(zone, [...revisions]);
    }
    if (skipped > 0) offerToInsist(zone, dabs, skipped);
  };
  await enqueueStroke(zone, () => attempt('The stroke was not saved', send));
  return revisions.at(-1) ?? 0;
}
