// A PostgreSQL primary with a streaming standby, which is promoted.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertProblem, floor } from './support/api.js';
import { scratchFile, startServer, until } from './support/server.js';
import { Postgres } from './support/services.js';

const Z = '/v1/zones/z';
const token = 'a-token-for-the-tests';

/** The URL names the standby first. `node` has made the zone "z", and the standby has it too. */
async function startCluster(t) {
  const primary = await new Postgres().start();
  const standby = await primary.startStandby();
  const nodes = [];
  t.after(() =>
    Promise.all(nodes.map((node) => node.stop())).finally(() =>
      Promise.all([primary.crash(), standby.crash()]),
    ),
  );
  const url = primary.url('postgres').replace('@', `@127.0.0.1:${standby.port},`);
  const flags = ['--database', url, '--token-file', scratchFile('tokens', token)];
  const startNode = async () => nodes[nodes.push(await startServer(flags, { token })) - 1];
  const node = await startNode();
  await node.putZone('z', floor(4, 1));
  const written = await primary.sql('SELECT pg_current_wal_lsn()');
  const hasIt = `SELECT pg_last_wal_replay_lsn() >= '${written}'`;
  await until(async () => (await standby.sql(hasIt)) === 't');
  return { primary, standby, node, startNode };
}

/** As a client would, it tries again after a 503 or a closed connection. */
function insist(send) {
  return until(async () => {
    const reply = await send().catch(() => undefined);
    return reply?.status !== 503 && reply;
  });
}

const paint = (node, x) => node.post(`${Z}/tiles`, { x, y: 0, tile: 2 });
const cells = async (node) => [...(await insist(() => node.get(`${Z}/tiles.bin`))).body];

test('writes resume after a promotion, even on a daemon that started on the standby', async (t) => {
  const { primary, standby, node, startNode } = await startCluster(t);
  const events = await node.events('z');
  await primary.crash();
  const late = await startNode();
  for (const each of [node, late]) {
    assert.deepEqual(await cells(each), [1, 1, 1, 1]);
    assertProblem(await paint(each, 0), 503);
  }

  await standby.sql('SELECT pg_promote()');
  assert.equal((await insist(() => paint(node, 0))).json.revision, 2);
  assert.equal((await insist(() => paint(late, 1))).json.revision, 3);
  assert.deepEqual([(await events.next()).id, (await events.next()).id], ['2', '3']);
  assert.equal((await node.json(`${Z}/history`)).revisions.length, 3);
});

test('a daemon that is ahead of the promoted database drops what that has lost', async (t) => {
  const { primary, standby, node, startNode } = await startCluster(t);
  await standby.crash();
  const sleeper = await startNode();
  await sleeper.edit('z', { x: 0, y: 0, tile: 2 });
  await sleeper.putZone('lost', floor(1, 1));
  await until(async () => (await node.get('/v1/zones/lost')).status === 200);
  await until(async () => (await node.json(Z)).revision === 2);
  const events = await node.events('z');

  // The sleeper wakes to a log that is longer than the one it knew.
  sleeper.command.child.kill('SIGSTOP');
  try {
    await primary.crash();
    await standby.start();
    await standby.sql('SELECT pg_promote()');
    assert.equal((await events.next()).event, 'reset');
    for (const x of [1, 2, 3]) {
      assert.equal((await insist(() => paint(node, x))).json.revision, 1 + x);
    }
  } finally {
    sleeper.command.child.kill('SIGCONT');
  }

  await sleeper.command.printed(/has lost changes[^]*serving what the database holds/);
  for (const each of [node, sleeper]) {
    assert.deepEqual(await cells(each), [1, 2, 2, 2]);
    assertProblem(await each.get('/v1/zones/lost'), 404);
    assertProblem(await each.delete(Z, { token: null }), 401);
  }
  assert.equal((await paint(sleeper, 0)).json.revision, 5);
});
