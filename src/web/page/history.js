// The open zone's revisions: what each changed, and where. Choosing one opens it for review.
/** @import { Area } from './geometry.js' */
import { getJson, zonePath } from './api.js';
import { find, make, setText } from './dom.js';
import { connect } from './feed.js';
import { count, place } from './format.js';
import { refresher } from './notices.js';
import { review } from './review.js';
import { change, comparison, openZone, zone } from './state.js';

/**
 * @typedef {object} Revision
 * @property {number} revision
 * @property {string} time
 * @property {string | null} author
 * @property {string} action
 * @property {number} changed
 * @property {string[]} [layers]
 * @property {Area | null} [area]
 * @property {string[]} [also] What changed beside cells.
 * @property {number} [target]
 * @property {string} [draft]
 */

const PAGE = 30;
/** @type {Record<string, ((entry: Revision) => string) | undefined>} */
const HEADLINES = {
  create: () => 'Created',
  replace: () => 'Replaced',
  merge: () => 'Merged an upload',
  resize: () => 'Resized',
  biome: () => 'New art',
  revert: ({ target }) => (target ? `Went back to ${target}` : 'Went back'),
  'take-back': ({ target }) => `Took back ${target}`,
  publish: ({ draft }) => `Published ${draft}`,
  'catch-up': () => 'Caught up with live',
};

const list = find('#history');
const more = find('#history-more');
/** @type {Revision[]} Newest first. */
let entries = [];
/** @type {Map<number, HTMLElement>} Those that are listed, by revision. */
const rows = new Map();
/** Revisions before it have been folded away. */
let oldest = 0;
let pointedAt = false;

/** @param {Revision} entry */
function details({ action, changed, layers = [], area, also = [] }) {
  const tiles = action in HEADLINES && changed > 0 ? count(changed, 'tile') : '';
  const where = [layers.join(', '), area ? `at ${place(area)}` : ''].join(' ').trim();
  return [tiles, where, ...also].filter(Boolean).join(' · ');
}

/** With Shift, all since the one in review. @param {number} revision @param {MouseEvent} event */
function choose(revision, { shiftKey }) {
  const other = shiftKey && comparison.value !== 'live' ? comparison.value?.to : undefined;
  const [first, to] = [
    Math.min(revision, other ?? revision),
    Math.max(revision, other ?? revision),
  ];
  const isCreation = entries.some((it) => it.revision === first && it.action === 'create');
  review({ from: isCreation ? first : Math.max(first - 1, oldest), to });
}

/** @param {Revision} entry */
function row(entry) {
  const date = new Date(entry.time);
  const when =
    date.toDateString() === new Date().toDateString()
      ? date.toLocaleTimeString([], { timeStyle: 'short' })
      : date.toLocaleDateString([], { day: 'numeric', month: 'short' });
  const what = HEADLINES[entry.action]?.(entry) ?? count(entry.changed, 'tile');
  const headline = entry.author ? `${what} · ${entry.author}` : what;
  const button = make(
    'button',
    { title: `Revision ${entry.revision}: ${headline}\n${details(entry)}`.trim() },
    make('i', {}, String(entry.revision)),
    make('b', {}, headline),
    make('time', { dateTime: entry.time, title: date.toLocaleString() }, when),
    make('small', {}, details(entry)),
  );
  button.onclick = (event) => choose(entry.revision, event);
  return make('li', {}, button);
}

function show() {
  // New rows would push the others from under the pointer, so they wait until it has left.
  const top = pointedAt && rows.size > 0 ? Math.max(...rows.keys()) : Infinity;
  const waiting = entries.filter(({ revision }) => revision > top).length;
  find('#history-new').hidden = waiting === 0;
  setText('#history-new', `${waiting} newer`);

  const kept = new Set(entries.map(({ revision }) => revision));
  for (const [revision, item] of rows) {
    if (!kept.has(revision) && rows.delete(revision)) item.remove();
  }
  const { from, to } = (comparison.value !== 'live' && comparison.value) || { from: 0, to: 0 };
  let next = list.firstElementChild;
  for (const entry of entries.slice(waiting)) {
    const { revision } = entry;
    const item = rows.get(revision) ?? list.insertBefore(row(entry), next);
    const inReview = revision === to || (revision > from && revision < to);
    rows.set(revision, item);
    item.firstElementChild?.setAttribute('aria-current', String(inReview));
    next = item.nextElementSibling;
  }
}

/**
 * @param {number} [before]
 * @returns {Promise<{revisions: Revision[], next: unknown} | null>} Null if the zone was left.
 */
async function readPage(before) {
  const { name, created } = openZone();
  const page = await getJson(zonePath(name, 'history', { limit: PAGE, before }));
  if (zone.value?.name !== name || zone.value.created !== created) return null;
  oldest = page.oldest ?? 0;
  return page;
}

/** @param {Revision[]} all */
function take(all) {
  entries = all.filter(({ revision }) => revision >= oldest);
  if ((entries.at(-1)?.revision ?? 0) <= oldest) more.hidden = true;
  show();
}

const FAILURE = 'The history could not be read';

const loadNewer = refresher(FAILURE, async () => {
  const page = zone.value && (await readPage());
  if (!page) return;
  const newest = entries[0]?.revision;
  const joinsUp = page.revisions.some(({ revision }) => revision === newest);
  const fresh = page.revisions.filter(({ revision }) => !joinsUp || revision > newest);
  // New art arrives as an ordinary edit event; only its history says that the palette is stale.
  if (joinsUp && fresh.some(({ action }) => action === 'biome')) connect();
  if (!joinsUp) more.hidden = page.next === null;
  take(joinsUp ? [...fresh, ...entries] : fresh);
});

const loadOlder = refresher(FAILURE, async () => {
  const last = entries.at(-1);
  const page = zone.value && (await readPage(last?.revision));
  if (!page || last !== entries.at(-1)) return;
  more.hidden = page.next === null;
  take([...entries, ...page.revisions]);
});

export function startHistory() {
  zone.watch((now, before) => {
    if (now?.name !== before?.name || now?.created !== before?.created) take([]);
  });
  change.watch(loadNewer);
  // Folding sends no event, and a review that ends may have met with it.
  comparison.watch((now) => (now ? show() : loadNewer()));
  more.onclick = loadOlder;
  list.onpointerenter = () => (pointedAt = true);
  list.onpointerleave = () => {
    pointedAt = false;
    show();
  };
}
