// The time from an edit to its fresh chunk.
import assert from 'node:assert/strict';
import { seeded } from '../e2e/support/server.js';
import { Connection, DEMO, withServer } from './client.js';
import { factor, inTurns, rounded } from './figures.js';

/** The demo zone, ten times each way. */
async function putLargeZone(server) {
  const { tiles } = await server.json(`${DEMO}/tiles.json`);
  const small = tiles.flat();
  const cellAt = (i) => small[(((i / 1200) | 0) % 90) * 120 + (i % 120)];
  const grid = Uint8Array.from({ length: 1200 * 900 }, (_, i) => cellAt(i));
  const headers = { 'content-type': 'application/octet-stream' };
  await server.putZone('large?width=1200&height=900', grid, { headers });
}

export function edit() {
  return withServer([], async (server) => {
    await putLargeZone(server);
    const connection = await Connection.open(server);
    const below = seeded(1);

    const editIn = (zone, width, height) => async () => {
      for (;;) {
        const change = { x: below(width), y: below(height), tile: 3 + below(3) };
        const started = performance.now();
        const dirty = await connection.edit(zone, change);
        const committed = performance.now();
        if (dirty.length === 0) continue;
        const { head } = await connection.get(dirty.at(-1).url);
        const all = performance.now() - started;
        assert.match(head, /isobake; fwd=/);
        return { edit: committed - started, all };
      }
    };
    await server.putZone('still', { copy: 'demo' });
    const getCached = async () => {
      const started = performance.now();
      await connection.get('/v1/zones/still/chunks/3/2.png');
      return { all: performance.now() - started };
    };

    const [small, large, cached] = await inTurns(
      1500,
      editIn(DEMO, 120, 90),
      editIn('/v1/zones/large', 1200, 900),
      getCached,
    );
    const shown = ({ edit, all }) => `${rounded(all)} ms (the edit: ${rounded(edit)} ms)`;
    const growth = Math.max(large.all / small.all, large.edit / small.edit);
    return [
      {
        work: 'a durable edit, then the fresh chunk',
        ours: shown(small),
        peer: `a cached chunk: ${rounded(cached.all)} ms`,
        result: factor(small.all / cached.all),
      },
      {
        work: 'the same on 1200x900 tiles',
        ours: shown(large),
        peer: `120x90: ${shown(small)}`,
        result: factor(growth),
        target: '2x',
        holds: growth <= 2,
      },
    ];
  });
}
