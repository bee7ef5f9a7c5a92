// Keeps the open zone current: fetches its manifest, and follows its events.
import { getJson, hasStatus, token, zonePath } from './api.js';
import { latest } from './latest.js';
import { reportUnexpected } from './notices.js';
import { access, change, online, wanted, zone, zones } from './state.js';

/** @type {EventSource | null} */
let stream = null;

function disconnect() {
  stream?.close();
  stream = null;
}

/** @param {string} name @param {number} revision @param {string | null} secret */
function subscribe(name, revision, secret) {
  const query = { last_event_id: revision, access_token: secret };
  stream = new EventSource(zonePath(name, 'events', query));
  stream.addEventListener('edit', (event) => (change.value = JSON.parse(event.data)));
  stream.addEventListener('reset', connect);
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
    zone.value = manifest;
    change.value = { revision: manifest.revision, dirty: [] };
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
  document.addEventListener('visibilitychange', () => document.hidden && disconnect());
}
