// Keeps the open zone current: fetches its manifest, and follows its events.
/** @import { Chunk, Manifest } from './api.js' */
import { getJson, hasStatus, token, zonePath } from './api.js';
import { latest } from './latest.js';
import { reportUnexpected } from './notices.js';
import { access, change, online, wanted, zone, zones } from './state.js';

/** @type {EventSource | null} */
let stream = null;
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
}

/** EventSource cannot send a header, and a URL may be logged: only private reads put it there. */
async function tokenForStream() {
  return token() && !(await getJson('v1/access', { token: '' })).read ? token() : null;
}

/** Starts afresh, from the manifest. */
export const connect = latest(async () => {
  disconnect();
  const name = wanted.value;
  if (!name) return;
  try {
    const [manifest, secret] = await Promise.all([getJson(zonePath(name)), tokenForStream()]);
    if (name !== wanted.value) return;
    takeManifest(manifest);
    if (!document.hidden) subscribe(name, manifest.revision, secret);
  } catch (error) {
    if (!hasStatus(error, 400, 401, 404)) throw error;
    zone.value = null;
  }
}, reportUnexpected('The zone could not be opened'));

export function startFeed() {
  wanted.watch(() => {
    disconnect();
    zone.value = null;
    connect();
  });
  zones.watch((list) => {
    const exists = list?.some(({ name }) => name === wanted.value);
    if (!stream && (exists || zone.value)) connect();
  });
  access.watch((now) => now?.read || connect());
  online.watch((up) => up || disconnect());
  // Browsers allow six connections to a server, over all tabs. Hidden ones give theirs back.
  document.addEventListener('visibilitychange', () => (document.hidden ? disconnect() : connect()));
}
