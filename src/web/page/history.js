// The open zone's revisions, and reverting to one.
import { getJson, hasStatus, sendJson, zonePath } from './api.js';
import { confirmThen } from './dialogs.js';
import { find, icon, make } from './dom.js';
import { connect } from './feed.js';
import { count } from './format.js';
import { latest } from './latest.js';
import { notify, reportUnexpected } from './notices.js';
import { change, wanted, zone } from './state.js';

/**
 * @typedef {object} Revision
 * @property {number} revision
 * @property {string} time
 * @property {string | null} author
 * @property {string} action
 * @property {number} changed
 */

const PAGE = 30;
/** @type {Record<string, string | undefined>} */
const ACTIONS = { create: 'Created', replace: 'Replaced', revert: 'Reverted', biome: 'New art' };

const list = find('#history');
const more = find('#history-more');
/** The newest and the oldest revision that are listed; 0 for none. */
const listed = { zone: '', newest: 0, oldest: 0 };

/** @param {string} name @param {number} revision */
function revert(name, revision) {
  let seen = change.value.revision;
  const text = `The whole zone goes back to how it was then, with everyone's later edits taken out.
    That makes a new revision, so you can come back.`;
  confirmThen({ title: `Revert to revision ${revision}?`, text, verb: 'Revert' }, async () => {
    try {
      const body = { revision, if_revision: seen };
      const { changed } = await sendJson('POST', zonePath(name, 'revert'), body);
      notify(`Reverted to revision ${revision}: ${count(changed, 'tile')} changed.`);
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      seen = change.value.revision;
      throw new Error('Someone has just edited the zone. Revert again to take that out as well');
    }
  });
}

/** @param {string} name @param {Revision} entry */
function row(name, { revision, time, author, action, changed }) {
  const date = new Date(time);
  const when =
    date.toDateString() === new Date().toDateString()
      ? date.toLocaleTimeString([], { timeStyle: 'short' })
      : date.toLocaleDateString([], { day: 'numeric', month: 'short' });
  const what = action === 'edit' ? count(changed, 'tile') : (ACTIONS[action] ?? action);
  const title = `${action}, ${count(changed, 'tile')}${author ? `, by ${author}` : ''}`;
  const button = make('button', { className: 'icon', title: `Revert to revision ${revision}` });
  button.append(icon('undo'));
  button.onclick = () => revert(name, revision);
  return make(
    'li',
    {},
    make('b', {}, String(revision)),
    make('span', { title }, author ? `${what} · ${author}` : what),
    make('time', { dateTime: time, title: date.toLocaleString() }, when),
    button,
  );
}

/**
 * @param {string} name
 * @param {number} [before]
 * @returns {Promise<{revisions: Revision[], next: unknown}>}
 */
function readPage(name, before) {
  return getJson(zonePath(name, 'history', { limit: PAGE, before }));
}

const onError = reportUnexpected('The history could not be read');

const loadNewer = latest(async () => {
  const name = zone.value?.name;
  if (!name) return;
  const { revisions, next } = await readPage(name);
  if (name !== wanted.value) return;
  const joinsUp = listed.zone === name && revisions.some((r) => r.revision === listed.newest);
  const fresh = revisions.filter(({ revision }) => !joinsUp || revision > listed.newest);
  if (!joinsUp) {
    list.replaceChildren();
    more.hidden = next === null;
    listed.oldest = revisions.at(-1)?.revision ?? 0;
  }
  // New art arrives as an ordinary edit event; only its history says that the palette is stale.
  if (joinsUp && fresh.some(({ action }) => action === 'biome')) connect();
  list.prepend(...fresh.map((entry) => row(name, entry)));
  Object.assign(listed, { zone: name, newest: revisions[0]?.revision ?? 0 });
}, onError);

const loadOlder = latest(async () => {
  const { zone: name, oldest } = listed;
  const { revisions, next } = await readPage(name, oldest);
  if (listed.zone !== name || listed.oldest !== oldest) return;
  list.append(...revisions.map((entry) => row(name, entry)));
  listed.oldest = revisions.at(-1)?.revision ?? oldest;
  more.hidden = next === null;
}, onError);

export function startHistory() {
  wanted.watch(() => {
    list.replaceChildren();
    listed.zone = '';
    more.hidden = true;
  });
  change.watch(loadNewer);
  more.onclick = loadOlder;
}
