// Comparing two revisions, or a draft with its live zone: either side on the map with the changes
// outlined, both as pictures, and the ways back. Looking changes nothing.
/** @import { Manifest } from './api.js' */
/** @import { Area } from './geometry.js' */
/** @import { Comparison } from './state.js' */
/** @import { Diff } from './summary.js' */
import { record } from './address.js';
import { getJson, hasStatus, zonePath } from './api.js';
import { confirmThen } from './dialogs.js';
import { find, make, setText } from './dom.js';
import { count } from './format.js';
import { layerOffset, minus, oneTile, outlines, plus } from './geometry.js';
import { LazyImage } from './images.js';
import { cause, notify, refresher, retract } from './notices.js';
import { offerPanel, openPanel } from './panels.js';
import { change, comparison, openZone, shown, shownZone, side, Value, zone } from './state.js';
import { summarize } from './summary.js';
import { commit, sparedText } from './undo.js';
import { goTo, map, Marks } from './viewer.js';

// Past this many cells, each layer's changes are outlined as a whole.
const MOST_CELLS = 4000;
const PICTURE_WIDTH = 400;
const SIDES = /** @type {const} */ (['before', 'after']);

/** @typedef {{diff: Diff, before: Manifest, after: Manifest}} Loaded */
/** The comparison, once it has been read. */
export const reviewed = new Value(/** @type {Loaded | null} */ (null));
const pictures = { before: new LazyImage(), after: new LazyImage() };
let shouldGoThere = false;

/** Opens a comparison, and takes the view to what changed. @param {Comparison} what */
export function review(what) {
  shouldGoThere = true;
  side.value = 'after';
  if (comparison.value === what) reload();
  comparison.value = what;
  openPanel('#review-panel');
}

/**
 * Outlines, on whichever side is shown, of areas that are given in the later side's tiles.
 * @param {(Area & {index?: number | null})[]} areas With their layers.
 */
export function outlinesOnShown(areas) {
  const [on, after] = [shownZone(), reviewed.value?.after ?? shownZone()];
  const shift = minus(after.origin, on.origin);
  return areas.flatMap((area) =>
    outlines(on, [{ ...area, ...plus(area, shift) }]).map((corners) =>
      corners.map((corner) => plus(corner, layerOffset(after, area.index ?? -1))),
    ),
  );
}

/** @param {Diff} diff */
function changedAreas({ changed, cells, layers, objects }) {
  const tiles =
    changed <= MOST_CELLS
      ? cells.map((cell) => ({ ...oneTile(cell), index: cell.index }))
      : layers.flatMap(({ area, index }) => (area ? { ...area, index } : []));
  return [...tiles, ...objects.flatMap(({ tile, from }) => [tile, from ?? tile].map(oneTile))];
}

/** @param {Diff} diff */
function queryOf({ from, to }) {
  return {
    from: from.revision,
    to: to.revision,
    from_zone: from.zone === to.zone ? null : from.zone,
  };
}

/** @param {Manifest} of @param {Comparison} what @returns {Promise<Loaded>} */
async function read({ name, draft_of: live }, what) {
  const query = what === 'live' ? { from_zone: live } : what;
  /** @type {Diff} */
  const diff = await getJson(zonePath(name, 'diff', { ...query, limit: MOST_CELLS }));
  const [before, after] = await Promise.all(
    [diff.from, diff.to].map((end) => getJson(zonePath(end.zone, '', { revision: end.revision }))),
  );
  return { diff, before, after };
}

export const reload = refresher('The comparison could not be made', async () => {
  const what = comparison.value;
  if (!zone.value || !what) return;
  try {
    const loaded = await read(zone.value, what);
    if (comparison.value !== what) return;
    const corners = () => outlinesOnShown(changedAreas(loaded.diff)).flat();
    reviewed.value = loaded;
    retract('compare');
    if (shouldGoThere && corners().length > 0) goTo(corners());
    shouldGoThere = false;
  } catch (error) {
    if (!hasStatus(error, 400, 404, 422)) throw error;
    if (comparison.value === what) comparison.value = null;
    notify(`That cannot be compared: ${cause(error)}`, { kind: 'warning', topic: 'compare' });
  }
});

/** @param {Diff} diff */
function titleOf({ from, to }) {
  if (from.zone !== to.zone) return `This draft against ${from.zone}`;
  const first = from.revision + 1;
  return first < to.revision ? `Revisions ${first} to ${to.revision}` : `Revision ${to.revision}`;
}

/** @param {Diff | undefined} diff */
function showPanel(diff) {
  const isDraft = comparison.value === 'live';
  const isLone = !isDraft && diff?.from.revision === diff?.to.revision;
  const nothing = isLone ? 'There is no earlier revision to compare it with.' : 'No differences.';
  const lines = !diff ? [] : diff.same ? [nothing] : summarize(diff);
  setText('#review-title', diff ? titleOf(diff) : 'Comparing…');
  find('#review-summary').replaceChildren(...lines.map((line) => make('li', {}, line)));
  find('#review-actions').hidden = !diff || isDraft;
  find('#take-back').hidden = diff?.from.revision !== (diff?.to.revision ?? 0) - 1;
  find('#go-back').hidden = diff?.to.revision === change.value.revision;
  find('#review-pictures').hidden = !diff || diff.same;

  for (const [i, name] of SIDES.entries()) {
    const label = (isDraft ? ['Live', 'Draft'] : ['Before', 'After'])[i];
    setText(`#side-${name}`, label);
    setText(`#caption-${name}`, label);
    if (!diff || diff.same) continue;
    const query = { ...queryOf(diff), side: name, width: PICTURE_WIDTH };
    pictures[name].show(zonePath(diff.to.zone, 'diff.png', query));
  }
}

function showMode() {
  const comparing = Boolean(comparison.value);
  const wasOpen = find('#review-panel').matches('.open');
  const losesFocus = !comparing && document.activeElement?.closest('#review-panel, #review-bar');
  if (losesFocus) map.getContainer().focus();
  document.body.classList.toggle('comparing', comparing);
  find('#review-bar').hidden = !comparing;
  offerPanel('#review-panel', comparing);
  offerPanel('#palette-panel', !comparing);
  if (wasOpen && !comparing && !zone.value?.draft_of) openPanel('#history-panel');
}

/** @param {number} revision */
function takeBack(revision) {
  const text = 'What it changed is put back, as a new revision. Later changes stay.';
  confirmThen({ title: `Take back revision ${revision}?`, text, verb: 'Take back' }, async () => {
    const body = { revision, spare_repainted: true };
    const reply = await commit(openZone(), 'take-back', body);
    const done = `Took back revision ${revision}: ${count(reply.changed, 'tile')} changed.`;
    const kind = reply.conflict_count > 0 ? 'warning' : 'news';
    notify(`${done} ${sparedText(reply.conflict_count)}`.trim(), { kind, topic: 'spared' });
    comparison.value = null;
  });
}

/** @param {number} revision */
function goBack(revision) {
  let seen = change.value.revision;
  const text = `The whole zone goes back to how it was then, with everyone's later edits taken out.
    That makes a new revision, so you can come back.`;
  const question = { title: `Go back to revision ${revision}?`, text, verb: 'Go back' };
  confirmThen({ ...question, destroys: true }, async () => {
    try {
      const { changed } = await commit(openZone(), 'revert', { revision, if_revision: seen });
      notify(`Went back to revision ${revision}: ${count(changed, 'tile')} changed.`);
      comparison.value = null;
    } catch (error) {
      if (!hasStatus(error, 409) || seen === change.value.revision) throw error;
      seen = change.value.revision;
      throw new Error('Someone has just edited the zone. Go back again to take that out as well');
    }
  });
}

async function copyLink() {
  record();
  try {
    await navigator.clipboard.writeText(location.href);
    notify('The link is copied.');
  } catch {
    // Only a page on HTTPS or on this machine may write to the clipboard.
    notify(`Copy this link:\n${location.href}`, { kind: 'warning', topic: 'link' });
  }
}

export function startReview() {
  const marks = new Marks('changed');
  const showSide = () => {
    shown.value = zone.value && (reviewed.value?.[side.value] ?? zone.value);
    marks.show(
      shown.value && reviewed.value ? outlinesOnShown(changedAreas(reviewed.value.diff)) : [],
    );
    find(`[name=side][value=${side.value}]`, HTMLInputElement).checked = true;
  };
  for (const name of SIDES) {
    const caption = make('figcaption', { id: `caption-${name}` });
    find('#review-pictures').append(make('figure', {}, pictures[name].element, caption));
    find(`[name=side][value=${name}]`).onchange = () => (side.value = name);
  }
  zone.watch((now, before) => {
    if (before && now?.created !== before.created) comparison.value = null;
  });
  for (const value of [zone, reviewed, side]) value.watch(showSide);
  comparison.watch((now) => {
    if (!now) reviewed.value = null;
    showMode();
    showPanel(undefined);
    reload();
  });
  for (const value of [reviewed, change]) value.watch(() => showPanel(reviewed.value?.diff));
  change.watch(() => (comparison.value === 'live' || !reviewed.value) && reload());

  find('#review-close').onclick = () => (comparison.value = null);
  find('#review-link').onclick = copyLink;
  find('#take-back').onclick = () => reviewed.value && takeBack(reviewed.value.diff.to.revision);
  find('#go-back').onclick = () => reviewed.value && goBack(reviewed.value.diff.to.revision);
}
