// A diff, a publish and a take-back cost what has changed, whatever the zone's size.
import assert from 'node:assert/strict';
import { seeded } from '../e2e/support/server.js';
import { Connection, withServer } from './client.js';
import { factor, inTurns, rounded } from './figures.js';

const CELLS = 5;

/** Gives a function that paints a few cells in the zone's draft, and times what follows. */
async function reviewer(server, connection, width, height) {
  const name = `z${width}`;
  const [live, draft] = [`/v1/zones/${name}`, `/v1/zones/${name}-draft`];
  await server.putZone(name, { width, height, fill: 'floor' });
  await server.putZone(`${name}-draft`, { draft_of: name });
  const below = seeded(width);
  const timed = async (method, target, body) => {
    const started = performance.now();
    const reply = await connection.send(method, target, { body });
    const took = performance.now() - started;
    assert.equal(reply.json().changed, CELLS);
    return took;
  };

  let revision = 1;
  return async () => {
    const stroke = { x: below(width - CELLS), y: below(height), w: CELLS, tile: 'water' };
    await connection.edit(draft, stroke);
    const publish = await timed('POST', `${draft}/publish`, {});
    const diff = await timed('GET', `${live}/diff?from=${revision}`);
    const takeBack = await timed('POST', `${live}/take-back`, { revision: revision + 1 });
    await connection.send('POST', `${draft}/publish`, { body: {} });
    revision += 2;
    return { diff, publish, 'take-back': takeBack };
  };
}

export function review() {
  return withServer([], async (server) => {
    const connection = await Connection.open(server);
    const [small, large] = await inTurns(
      300,
      await reviewer(server, connection, 120, 90),
      await reviewer(server, connection, 2048, 2048),
    );
    return Object.keys(small).map((work) => ({
      work: `a ${work} of ${CELLS} cells on 2048x2048 tiles`,
      ours: `${rounded(large[work])} ms`,
      peer: `120x90: ${rounded(small[work])} ms`,
      result: factor(large[work] / small[work]),
      target: '2x',
      holds: large[work] <= 2 * small[work],
    }));
  });
}
