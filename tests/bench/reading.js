// What a small read waits while large ones are under way.
import { setTimeout as sleep } from 'node:timers/promises';
import { floor, times } from '../e2e/support/api.js';
import { seeded } from '../e2e/support/server.js';
import { DEMO, withServer } from './client.js';
import { inTurns, rounded } from './figures.js';

const SIDE = 2048;

async function timed(action) {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

/** Makes small requests, one after another, until the large ones are over. */
async function longestWait(large, small) {
  let durations;
  Promise.all(large.map(timed)).then((all) => (durations = all));
  let longest = 0;
  while (!durations) {
    longest = Math.max(longest, await timed(small));
    await sleep(20);
  }
  return { large: Math.min(...durations), small: longest };
}

export function smallReads() {
  return withServer([], async (server) => {
    const below = seeded(2);
    const cells = Uint8Array.from({ length: SIDE * SIDE }, () => 1 + below(5));
    const headers = { 'content-type': 'application/octet-stream' };
    await server.putZone(`vast?width=${SIDE}&height=${SIDE}`, cells, { headers });
    await server.putZone('tiny', floor(8, 8));

    // Each picture differs from all before it, so that none comes from the cache.
    let drawn = 0;
    const preview = () => server.bytes(`/v1/zones/vast/preview.png?width=${8000 + drawn++}`);
    const thumbnail = () => server.bytes(`${DEMO}/preview.png?scale=${0.03 + drawn++ / 2e4}`);
    const exported = (zone) => () => server.bytes(`/v1/zones/${zone}/export.zip`);
    const figures = await inTurns(
      3,
      () =>
        longestWait(
          times(2, () => preview),
          thumbnail,
        ),
      () => longestWait([exported('vast')], exported('tiny')),
    );
    return ['a thumbnail, beside large previews', 'an 8x8 export, beside a large one'].map(
      (work, i) => {
        const { small, large } = figures[i];
        return {
          work: `the longest wait of ${work}`,
          ours: `${rounded(small)} ms`,
          peer: `one of ${SIDE}x${SIDE}: ${rounded(large)} ms`,
          result: `${rounded((100 * small) / large)}%`,
          target: '10%',
          holds: small < large / 10,
        };
      },
    );
  });
}
