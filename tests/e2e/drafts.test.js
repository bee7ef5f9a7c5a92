// Drafts: publishing them, and what they outlive.
import assert from 'node:assert/strict';
import path from 'node:path';
import { after, test } from 'node:test';
import { assertProblem, times } from './support/api.js';
import { putIce } from './support/contents.js';
import {
  at,
  cells,
  grid,
  GROUND_FIRST,
  posted,
  push,
  rows,
  THINGS_FIRST,
} from './support/review.js';
import { run, scratch, scratchFile, seeded, startServer, until } from './support/server.js';
import { Postgres } from './support/services.js';
import { tag } from './support/tiled.js';

const server = await startServer();
after(() => server.stop());

/** A zone of those cells and its draft, whose name gains "-d". */
async function pair(node, name, text) {
  await node.putZone(name, grid(text));
  await node.putZone(`${name}-d`, { draft_of: name });
}

const paint = (node, zone, x, tile) => node.edit(zone, { x, y: 0, tile });
const publish = (node, draft, body) => posted(node, at(draft, '/publish'), body);

test("publishing merges as one revision under the publisher's name, again and again", async (t) => {
  const [ada, bo] = ['a'.repeat(32), 'b'.repeat(32)];
  const tokens = scratchFile('tokens', `ada ${ada}\nbo ${bo}\n`);
  const own = await startServer(['--token-file', tokens], { t, token: ada });
  await pair(own, 'z', '1111');
  const { draft_of, base_revision } = await own.json(at('z-d'));
  assert.deepEqual([draft_of, base_revision], ['z', 1]);
  await paint(own, 'z-d', 0, 2);
  await paint(own, 'z-d', 1, 2);
  await paint(own, 'z', 3, 4);
  assert.equal((await own.json(at('z-d', '/diff'))).changed, 2);
  assert.equal((await own.json(at('z-d', '/diff?from_zone=z'))).changed, 3);

  const events = await own.events('z');
  const { revision, changed, dirty, zone } = await posted(own, at('z-d', '/publish'), undefined, {
    token: bo,
  });
  assert.deepEqual([zone, revision, changed], ['z', 3, 2]);
  assert.deepEqual(await events.next(), { id: '3', event: 'edit', data: { revision, dirty } });
  events.close();
  const [{ author, action, draft }] = (await own.json(at('z', '/history'))).revisions;
  assert.deepEqual([author, action, draft], ['bo', 'publish', 'z-d']);
  assert.deepEqual([await cells(own, 'z'), await cells(own, 'z-d')], ['2214', '2214']);
  assert.equal((await publish(own, 'z-d')).revision, 3);

  await paint(own, 'z', 0, 5);
  await own.restart();
  await paint(own, 'z-d', 3, 6);
  assert.equal((await publish(own, 'z-d')).changed, 1);
  assert.equal(await cells(own, 'z'), '5216');
});

test('a conflict changes nothing and lists its cells, until a side is preferred', async () => {
  await pair(server, 'c', '1111');
  await server.edit('c-d', { x: 0, y: 0, tiles: [[2, 2, 3, 2]] });
  await server.edit('c', { x: 0, y: 0, tiles: [[4, 4, 3]] });
  const conflict = (x) => ({ layer: 'ground', index: 0, x, y: 0, base: 1, draft: 2, live: 4 });
  const refused = await server.post(at('c-d', '/publish'), {});
  assertProblem(refused, 409, /changed 2 cells differently, the first at \(0, 0\)/);
  assert.deepEqual(refused.json.conflicts, [conflict(0), conflict(1)]);
  assert.deepEqual(
    (await publish(server, 'c-d', { dry_run: true })).conflicts,
    refused.json.conflicts,
  );

  const settle = [{ layer: 'ground', x: 1, y: 0, prefer: 'draft' }];
  assert.deepEqual((await server.post(at('c-d', '/publish'), { settle })).json.conflicts, [
    conflict(0),
  ]);
  const stale = await server.post(at('c-d', '/publish'), { prefer: 'live', if_live_revision: 1 });
  assertProblem(stale, 409, /at revision 2/);
  assertProblem(
    await server.post(at('c-d', '/publish'), { prefer: 'mine' }),
    422,
    /"draft" or "live"/,
  );
  assert.deepEqual([await cells(server, 'c'), await cells(server, 'c-d')], ['4431', '2232']);

  assert.equal((await publish(server, 'c-d', { settle, prefer: 'live' })).conflict_count, 2);
  assert.equal(await cells(server, 'c'), '4232');
});

test('going back in a draft does not erase what was painted live', async () => {
  await pair(server, 'b', '111');
  await paint(server, 'b-d', 0, 2);
  await paint(server, 'b', 2, 4);
  await publish(server, 'b-d');
  assertProblem(await server.post(at('b-d', '/take-back'), { revision: 3 }), 409, /draft's base/);
  await posted(server, at('b-d', '/revert'), { revision: 1 });
  await paint(server, 'b-d', 1, 3);
  await server.restart();
  await publish(server, 'b-d');
  assert.equal(await cells(server, 'b'), '234');
});

test('what cannot be merged is named', async () => {
  await pair(server, 's', '12');
  await posted(server, at('s-d', '/resize'), { x: -1, width: 3, height: 1 });
  await paint(server, 's', 1, 5);
  await publish(server, 's-d');
  assert.equal(await cells(server, 's'), '015');

  await posted(server, at('s-d', '/resize'), { width: 4, height: 1 });
  await posted(server, at('s', '/resize'), { width: 3, height: 2 });
  const sizes = await server.post(at('s-d', '/publish'), { prefer: 'draft' });
  assertProblem(sizes, 409, /two changes of size.*the draft went to 4x1.*live zone to 3x2/);
  assertProblem(await server.post(at('s', '/publish')), 409, /"s" is not a draft/);
  assertProblem(await server.put(at('s'), { draft_of: 's' }), 422, /of itself/);
  assertProblem(await server.put(at('t'), { draft_of: 'none' }), 422, /draft_of is "none"/);

  const marks = (id) => tag('objectgroup', { name: 'marks' }, tag('object', { id, x: 1, y: 1 }));
  const map = (...more) => [GROUND_FIRST, rows('floor', '111 111'), ...more];
  await push(server, 'm', map());
  await server.putZone('m-d', { draft_of: 'm' });
  await push(server, 'm', map(marks(1)));
  await push(server, 'm-d', map(marks(2)));
  assertProblem(await server.post(at('m-d', '/publish')), 409, /draft changed its objects/);
});

test('a draft follows its tiles and layers through a push to either side', async (t) => {
  const own = await startServer([], { t });
  await push(own, 'm', [GROUND_FIRST, rows('floor', '111 111'), rows('top', '000 000')]);
  await own.putZone('m-d', { draft_of: 'm' });
  await own.edit('m-d', { layer: 'top', x: 1, y: 1, tile: 5 });
  await push(own, 'm', [
    THINGS_FIRST,
    rows('under', '000 000'),
    rows('floor', '544 444'),
    rows('top', '000 000'),
  ]);
  await publish(own, 'm-d');
  assert.equal(await cells(own, 'm', '?layer=top'), '000 010');

  await push(own, 'm-d', [GROUND_FIRST, rows('floor', '211 111'), rows('top', '000 056')]);
  await own.edit('m', { layer: 'floor', x: 2, y: 0, tile: 7 });
  await own.restart();
  await publish(own, 'm-d');
  assert.deepEqual(
    [await cells(own, 'm', '?layer=0'), await cells(own, 'm', '?layer=1')],
    ['214 111', '000 056'],
  );
});

test('a draft outlives its folded base, a backup and the deletion of its zone', async (t) => {
  const own = await startServer(['--history', '4'], { t });
  await pair(own, 'z', '1111');
  for (let i = 0; i < 40; i++) {
    await paint(own, 'z', 0, 2 + (i % 2));
    await paint(own, 'z-d', 3, 4 + (i % 2));
  }
  await own.restart(['--history', '1000']);
  for (const zone of ['z', 'z-d']) assert.ok((await own.json(at(zone, '/history'))).oldest > 1);

  const [file, data] = [path.join(scratch(), 'backup'), path.join(scratch(), 'data')];
  await run(['backup', '--data', own.data, '-o', file]);
  await run(['restore', file, '--data', data]);
  const restored = await startServer([], { t, data });
  await publish(restored, 'z-d');
  assert.equal(await cells(restored, 'z'), '3115');

  await own.delete(at('z'));
  await own.restart();
  assert.equal((await own.json(at('z-d', '/diff'))).changed, 1);
  assertProblem(await own.post(at('z-d', '/publish')), 409, /has been deleted; to bring it back/);
  await own.putZone('z', grid('6111'));
  assertProblem(await own.post(at('z-d', '/publish')), 409, /made again/);
  await publish(own, 'z-d', { prefer: 'live' });
  await own.restart();
  await paint(own, 'z-d', 1, 2);
  await publish(own, 'z-d');
  assert.equal(await cells(own, 'z'), '6215');
});

test('a draft outlives the biome of its base', async (t) => {
  const own = await startServer([], { t });
  await putIce(own);
  await own.putZone('z', { ...grid('01'), biome: 'ice' });
  await own.putZone('z-d', { draft_of: 'z' });
  await own.putZone('z-d', grid('21'));
  await own.delete(at('z'));
  assert.equal((await own.delete('/v1/biomes/ice')).status, 204);
  await own.restart();
  assert.equal((await own.json(at('z-d', '/diff'))).changed, 1);
});

test('two daemons that paint and publish at once lose nothing, and agree', async (t) => {
  const postgres = await new Postgres().start();
  const flags = ['--database', await postgres.newDatabase()];
  const nodes = [await startServer(flags, { t }), await startServer(flags, { t })];
  t.after(() => postgres.crash());
  const WIDTH = 90;
  await nodes[0].putZone('z', { width: WIDTH, height: 1 });
  await nodes[1].putZone('z-d', { draft_of: 'z' });

  const below = seeded(3);
  const painter = async (zone, first) => {
    for (let x = first; x < WIDTH; x += 3) {
      await paint(nodes[below(2)], zone, x, 1 + first);
      if (zone === 'z-d' && below(3) === 0) await publish(nodes[below(2)], zone);
    }
  };
  await Promise.all([painter('z', 0), painter('z-d', 1), painter('z-d', 2)]);
  const key = { headers: { 'idempotency-key': 'last' } };
  await paint(nodes[0], 'z-d', 0, 1);
  await nodes[0].edit('z-d', { x: 1, y: 0, tile: 7 });
  const replies = await Promise.all(
    nodes.map((node) => posted(node, at('z-d', '/publish'), {}, key)),
  );
  assert.equal(replies[0].revision, replies[1].revision);
  assert.equal(replies.filter(({ repeated }) => repeated).length, 1);

  const expected = times(WIDTH, (x) => (x === 1 ? 7 : 1 + (x % 3))).join('');
  for (const node of nodes) {
    await until(async () => (await node.json(at('z-d'))).base_revision === replies[0].revision);
    await until(async () => (await cells(node, 'z')) === expected);
    assert.equal((await node.json(at('z-d', '/diff'))).same, true);
  }
});
