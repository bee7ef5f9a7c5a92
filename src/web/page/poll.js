// What has no events is asked for at intervals: access, the list of zones and the server's figures.
// The same requests notice when the server goes away and comes back.
import { getJson } from './api.js';
import { find, setText } from './dom.js';
import { refresher } from './notices.js';
import { access, online, zone, zones } from './state.js';
import { showStats } from './stats.js';

const INTERVAL_MS = 1500;
const PATIENCE_MS = 10_000;

let storeUp = true;

function showConnection() {
  const lost = 'The connection to the server is lost. The page will catch up when it is back.';
  const storeDown = 'The server cannot reach its database, so changes cannot be saved for now.';
  const place = !zone.value ? 'Connected' : zone.value.draft_of ? 'Draft' : 'Live';
  setText('#connection', online.value ? place : 'Offline');
  setText('#trouble', online.value ? storeDown : lost);
  find('#connection').classList.toggle('lost', !online.value);
  find('#trouble').hidden = online.value && storeUp;
}

export const poll = refresher('The list of zones could not be read', async () => {
  const options = { signal: AbortSignal.timeout(PATIENCE_MS) };
  access.value = await getJson('v1/access', options);
  if (!access.value?.read) {
    zones.value = [];
    showConnection();
    return;
  }
  const [list, stats] = await Promise.all([
    getJson('v1/zones?q=', options),
    getJson('v1/stats', options),
  ]);
  zones.value = list.zones;
  storeUp = stats.store.up;
  showStats(stats);
  showConnection();
});

export function startPolling() {
  const pollIfSeen = () => document.hidden || poll();
  for (const value of [online, zone]) value.watch(showConnection);
  document.addEventListener('visibilitychange', pollIfSeen);
  setInterval(pollIfSeen, INTERVAL_MS);
  poll();
}
