// Keeps the open zone current: fetches its manifest, and follows its events. A window with no
// stream, or with one that has gone quiet, learns of revisions from the list of zones.
/** @import { Chunk, Manifest, ZoneSummary } from './api.js' */
import TileMapRenderer from '../client.mjs';
import { getJson, hasStatus, token, zonePath } from './api.js';
import { refresher, retractZoneNotices } from './notices.js';
import { access, change, online, wanted, zone, zones } from './state.js';
import { hasTurn } from './turns.js';

/** @type {EventSource | null} */
let stream = null;
let stopWatching = () => {};
/** The open zone's revision in the last list of zones. */
let listed = 0;
/** @type {Map<string, Chunk>} As of the newest change. */
const chunks = new Map();
/** The revision of a replacement that came right after the newest change; 0 for none. */
let replacedAt = 0;

/** @param {Chunk} chunk */
function place({ cx, cy }) {
  return `${cx} ${cy}`;
}

/** @param {MessageEvent} event */
function takeEdit({ data }) {
  const { revision, dirty } = JSON.parse(data);
  for (const chunk of dirty) chunks.set(place(chunk), chunk);
  change.value = { revision, dirty, kind: 'edit' };
}

/** @param {MessageEvent} event */
function takeReset({ data }) {
  const { revision } = JSON.parse(data);
  replacedAt = revision === change.value.revision + 1 ? revision : 0;
  connect();
}

/** @param {Manifest} manifest */
function takeManifest(manifest) {
  const { revision, empty_version: empty } = manifest;
  const follows = zone.value && revision === replacedAt;
  const before = new Map(chunks);
  chunks.clear();
  for (const chunk of manifest.chunks) chunks.set(place(chunk), chunk);
  const dirty = [...new Map([...before, ...chunks])]
    .filter(([key]) => (before.get(key)?.version ?? empty) !== (chunks.get(key)?.version ?? empty))
    .map(([, chunk]) => chunk);

  replacedAt = 0;
  zone.value = manifest;
  change.value = follows
    ? { revision, dirty, kind: 'replace' }
    : { revision, dirty: [], kind: 'unknown' };
}

function disconnect() {
  stopWatching();
  stream?.close();
  stream = null;
}

/** @param {string} name @param {number} revision @param {string | null} secret */
function subscribe(name, revision, secret) {
  const query = { last_event_id: revision, access_token: secret };
  stream = new EventSource(zonePath(name, 'events', query));
  stream.addEventListener('edit', takeEdit);
  stream.addEventListener('reset', takeReset);
  stream.addEventListener('delete', connect);
  // The browser would resume by itself, but a server that comes back may have other art or another
  // chunk size. The next list of zones starts afresh instead.
  stream.onerror = disconnect;
  stopWatching = TileMapRenderer.watchStream(stream, connect);
}

/** EventSource cannot send a header, and a URL may be logged: only private reads put it there. */
async function tokenForStream() {
  return token() && !(await getJson('v1/access', { token: '' })).read ? token() : null;
}

/** Starts afresh, from the manifest. */
export const connect = refresher('The zone could not be opened', async () => {
  disconnect();
  const name = wanted.value;
  if (!name) return;
  try {
    const [manifest, secret] = await Promise.all([getJson(zonePath(name)), tokenForStream()]);
    if (name !== wanted.value) return;
    takeManifest(manifest);
    if (hasTurn.value) subscribe(name, manifest.revision, secret);
  } catch (error) {
    if (!hasStatus(error, 400, 401, 404)) throw error;
    zone.value = null;
  }
});

/** @param {ZoneSummary[] | null} list */
function takeList(list) {
  const entry = list?.find(({ name }) => name === wanted.value);
  // A stream has until the next list to bring what this one tells of.
  const missed = listed > change.value.revision;
  listed = entry?.revision ?? 0;
  const differs = zone.value ? listed !== change.value.revision : Boolean(entry);
  if (stream ? missed || !entry : differs || (entry && hasTurn.value)) connect();
}

export function startFeed() {
  wanted.watch(() => {
    disconnect();
    retractZoneNotices();
    listed = 0;
    zone.value = null;
    connect();
  });
  zones.watch(takeList);
  access.watch((now) => now?.read || connect());
  online.watch((up) => up || disconnect());
  hasTurn.watch((mine) => (mine ? connect() : disconnect()));
}
