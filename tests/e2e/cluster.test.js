// Several daemons on one PostgreSQL database.
import assert from 'node:assert/strict';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { fill, putIce, survey } from './support/contents.js';
import { Ledger } from './support/ledger.js';
import { run, scratch, startServer, until } from './support/server.js';
import { Postgres, Wire } from './support/services.js';

const Z = '/v1/zones/z';
const postgres = new Postgres();
before(() => postgres.start());
after(() => postgres.crash());

const startNode = (t, url, flags = []) => startServer(['--database', url, ...flags], { t });

/** Two daemons that start at once on a new database. The second reaches it through `wire`. */
async function startPair(t, { flags, wire } = {}) {
  const url = await postgres.newDatabase();
  const urls = [url, wire ? await wire.open(url) : url];
  return [...(await Promise.all(urls.map((own) => startNode(t, own, flags)))), url];
}

/** Once both have seen a last edit, each must hold all that the ledger was promised. */
async function auditBoth(ledger, a, b) {
  await until(async () => (await ledger.write(a)) === 200);
  const manifest = await a.json(ledger.path);
  await until(async () => (await b.json(ledger.path)).revision === manifest.revision);
  assert.deepEqual(await b.json(ledger.path), manifest);
  assert.ok((await ledger.audit(a)).equals(await ledger.audit(b)));
}

test('concurrent edits on two daemons are all kept, and both end alike', async (t) => {
  const [a, b] = await startPair(t, { flags: ['--demo', '--history', '20'] });
  assert.equal((await b.json('/v1/zones/demo')).revision, 1);
  const ledger = await Ledger.open(a);
  await ledger.during([a, b], () => ledger.progress(300));
  assert.deepEqual(new Set(ledger.statuses), new Set([200]));
  await auditBoth(ledger, a, b);

  const { revision } = await a.json(ledger.path);
  const edit = { edits: [{ x: 255, y: 255, tile: 'lava' }], if_revision: revision };
  const replies = await Promise.all([a, b].map((node) => node.post(`${ledger.path}/tiles`, edit)));
  assert.deepEqual(replies.map(({ status }) => status).sort(), [200, 409]);
});

test('zones, biomes, art, history and events reach the other daemon', async (t) => {
  const [a, b] = await startPair(t);
  await fill(a);
  await b.putZone('z', { width: 20, height: 20, fill: 1 });
  // Each zone follows by itself. "gone" is missing before it is made too, but a request catches up.
  await until(async () => (await a.get(Z)).status === 200);
  await until(async () => (await b.get('/v1/zones/gone')).status === 404);
  await until(async () => isDeepStrictEqual(await b.json('/v1/zones'), await a.json('/v1/zones')));
  assert.deepEqual(await survey(b), await survey(a));

  const events = await b.events('z');
  const { revision, dirty } = await a.edit('z', { x: 16, y: 16, tile: 'wall' });
  assert.deepEqual(await events.next(), { id: '2', event: 'edit', data: { revision, dirty } });
  await a.putZone('z', { width: 1, height: 1 });
  assert.equal((await events.next()).event, 'reset');
  await a.delete(Z);
  assert.equal((await events.next()).event, 'delete');
});

test('a daemon that missed its notices catches up when asked, and by itself', async (t) => {
  const wire = new Wire();
  const [a, b] = await startPair(t, { wire });
  wire.dropsNotices = true;
  await a.putZone('z', { width: 16, height: 16, fill: 1 });
  let x = 0;
  const editOn = (node) => node.edit('z', { x: x++, y: 8, tile: 'lava' });
  assert.equal((await editOn(b)).revision, 2);

  const [{ url }] = (await editOn(a)).dirty;
  assert.match((await b.get(url)).headers['cache-control'], /immutable/);
  assert.deepEqual(await b.png(url), await a.png(url));

  const seen = (await editOn(a)).revision;
  const events = await b.events('z', { 'last-event-id': seen });
  const { revision, dirty } = await editOn(a);
  assert.deepEqual((await events.next()).data, { revision, dirty });

  const last = (await editOn(a)).revision;
  assert.equal((await b.post(`${Z}/revert`, { revision: last })).json.changed, 0);
  const { chunks } = await a.putZone('young', { width: 1, height: 1, fill: 1 });
  assert.match((await b.get(chunks[0].url)).headers['cache-control'], /immutable/);
  await putIce(a);
  await b.putZone('frozen', { width: 1, height: 1, biome: 'ice' });
  assert.equal(
    (await b.get(`${Z}/chunks/0/0.png?v=${'0'.repeat(32)}`)).headers['cache-control'],
    'no-store',
  );
});

test('a commit whose answer is lost is reported as undecided, and then shows', async (t) => {
  const wire = new Wire();
  const [a, b] = await startPair(t, { wire });
  await b.putZone('z', { width: 1, height: 1, fill: 1 });
  const events = await b.events('z');
  wire.cutsNextCommit = true;
  const headers = { 'idempotency-key': 'stroke-1' };
  const send = (node) => node.post(`${Z}/tiles`, { x: 0, y: 0, tile: 2 }, { headers });
  const { status, json } = await send(b);
  assert.equal(status, 504);
  assert.match(json.detail, /may or may not have been stored/);
  assert.equal((await events.next()).id, '2');
  assert.deepEqual([...(await b.bytes(`${Z}/tiles.bin`))], [2]);

  await b.edit('z', { x: 0, y: 0, tile: 3 });
  const { revision, repeated } = (await send(a)).json;
  assert.deepEqual([revision, repeated], [2, true]);
});

test('a database that falls silent holds up no read of a zone', async (t) => {
  const wire = new Wire();
  const node = await startNode(t, await wire.open(await postgres.newDatabase()));
  await node.putZone('z', { width: 1, height: 1, fill: 1 });
  let resume;
  wire.stall = new Promise((resolve) => (resume = resolve));
  const waiting = [1, 2, 3].map(() => node.get(`${Z}/history`));
  waiting.push(node.post(`${Z}/tiles`, { x: 0, y: 0, tile: 2 }));
  await until(() => wire.stalled >= 2);
  for (const part of ['', '/tiles.bin', '/preview.png', '/chunks/0/0.png?v=unknown']) {
    assert.equal((await node.get(Z + part)).status, 200);
  }
  resume();
  for (const { status } of await Promise.all(waiting)) assert.equal(status, 200);
});

test('kill -9 of a daemon and a crash of PostgreSQL under load lose nothing', async (t) => {
  const [a, b] = await startPair(t, { flags: ['--history', '20'] });
  const ledger = await Ledger.open(a);
  await ledger.during([a, b], async () => {
    await ledger.progress(50);
    await b.kill();
    await ledger.progress(50);
    await b.start();
    await ledger.progress(50);

    await postgres.crash();
    for (const node of [a, b]) {
      await until(async () => (await node.metric('isobake_store_up')) === 0);
      const refusal = await node.put(Z, { width: 1, height: 1 });
      assert.equal(refusal.status, 503);
      assert.ok(refusal.headers['retry-after']);
      assert.equal((await node.get('/readyz')).status, 503);
      assert.equal((await node.png(`${ledger.path}/chunks/1/1.png`)).width, 1024);
    }
    await postgres.start();
    await ledger.progress(50);
  });
  await auditBoth(ledger, a, b);
  for (const node of [a, b]) {
    await until(async () => (await node.get('/readyz')).status === 200);
    assert.match(node.log, /writes are refused until the store recovers/);
    assert.ok(!node.log.includes(Postgres.password));
  }
});

test('the password is never shown, however the URL is wrong', async () => {
  const at = `127.0.0.1:${postgres.port}`;
  const cases = [
    [`isobake:s3cret@${at}/postgres`, /password authentication failed/],
    [`isobake@${at}/postgres?password=s3cret`, /password authentication failed/],
    [`isobake:s3cret@${at}/postgres?colour=red`, /not of the form/],
    [`isobake:s3cret%zz@${at}/postgres`, /not of the form/],
    [`isobake:x@s3cret@${at}/postgres`, /write @ \/ \? % as/],
    [`isobake:s3cret/x@${at}/postgres`, /write @ \/ \? % as/],
    [`isobake:s3cret@[::1/postgres`, /not of the form/],
  ];
  for (const [rest, message] of cases) {
    const { status, stderr } = await run([
      'serve',
      '--listen',
      '127.0.0.1:0',
      '--database',
      `postgresql://${rest}`,
    ]);
    assert.equal(status, 1);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /s3cret/);
  }
});

test('backup and restore move everything from SQLite to PostgreSQL and back', async (t) => {
  const original = await startServer([], { t });
  await fill(original);
  const file = path.join(scratch(), 'backup.db');
  const move = async (from, into) => {
    for (const args of [
      ['backup', ...from, '-o', file],
      ['restore', file, ...into],
    ]) {
      const { status, stderr } = await run(args);
      assert.equal(status, 0, stderr);
    }
  };
  const url = await postgres.newDatabase();
  await move(['--data', original.data], ['--database', url]);
  const node = await startNode(t, url);
  assert.deepEqual(await survey(node), await survey(original));

  await node.post('/v1/zones/drawn/revert', { revision: 1 });
  const data = scratch();
  await move(['--database', url], ['--data', data]);
  assert.deepEqual(await survey(await startServer([], { t, data })), await survey(node));
});
