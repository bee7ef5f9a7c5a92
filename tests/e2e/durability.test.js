// The SQLite store under crashes, a full disk and files that it must not use.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fill, survey } from './support/contents.js';
import { Ledger } from './support/ledger.js';
import { run, sanitized, scratch, seeded, startServer, until } from './support/server.js';

const databaseIn = (data) => path.join(data, 'isobake.db');
const sqlite = (data, statement) => execFileSync('sqlite3', [databaseIn(data), statement]);
const serve = (data) => run(['serve', '--listen', '127.0.0.1:0', '--data', data]);

test('kill -9 under load loses no acknowledged edit and leaves no half batch', async (t) => {
  // A short history, so that kills land in its trimming too.
  const server = await startServer(['--history', '8'], { t });
  const ledger = await Ledger.open(server);
  const random = seeded(9);
  for (let round = 0; round < (sanitized ? 5 : 50); round++) {
    await ledger.during([server], async () => {
      await ledger.progress(1 + random(30));
      await server.kill();
    });
    await server.start();
    await ledger.audit(server);
  }
  assert.ok(ledger.statuses.includes(undefined), 'no kill met an edit in flight');
});

test('versions, pixels and history are the same after a restart', async (t) => {
  const server = await startServer(['--demo'], { t });
  await fill(server);
  await server.edit('demo', { x: 15, y: 15, w: 3, h: 3, tile: 'boss_gate' });
  const before = await survey(server);
  await server.kill();
  assert.deepEqual(await survey(await server.start()), before);

  // After a clean stop, the one file holds everything.
  await server.stop();
  server.data = scratch({ 'isobake.db': fs.readFileSync(databaseIn(server.data)) });
  assert.deepEqual(await survey(await server.start()), before);
});

test('on a full disk writes get 507, reads go on, and room brings writes back', async (t) => {
  const server = await startServer([], { t });
  const limitFiles = (size) => execFileSync('prlimit', [`--pid=${server.pid}`, `--fsize=${size}:`]);
  const ledger = await Ledger.open(server);
  limitFiles(fs.statSync(`${databaseIn(server.data)}-wal`).size + 50_000);
  await ledger.during([server], () => until(() => ledger.statuses.includes(507)));
  assert.deepEqual(new Set(ledger.statuses), new Set([200, 507]));

  limitFiles(4096);
  const refusal = await server.put('/v1/zones/more', { width: 4, height: 4 });
  assert.equal(refusal.status, 507);
  assert.match(refusal.json.detail, /disk is full/);
  assert.equal((await server.get('/v1/zones/more')).status, 404);
  await ledger.audit(server);
  assert.equal((await server.png('/v1/zones/ledger/chunks/0/0.png')).width, 1024);
  assert.equal((await server.get('/v1/zones/ledger/history')).status, 200);
  assert.equal((await server.get('/readyz')).status, 503);
  assert.equal(await server.metric('isobake_store_up'), 0);

  limitFiles('unlimited');
  await until(async () => (await server.get('/readyz')).status === 200);
  assert.equal(await ledger.write(server), 200);
  await server.kill();
  await ledger.audit(await server.start());
});

test('what an edit writes does not grow with the zone', async (t) => {
  const server = await startServer([], { t });
  const logSize = () => fs.statSync(`${databaseIn(server.data)}-wal`).size;
  const random = seeded(1);
  const costs = [];
  for (const side of [16, 512]) {
    const cells = Uint8Array.from({ length: side * side }, () => random(8));
    const headers = { 'content-type': 'application/octet-stream' };
    await server.putZone(`z${side}?width=${side}&height=${side}`, cells, { headers });
    const before = logSize();
    for (let i = 0; i < 20; i++) await server.edit(`z${side}`, { x: 3, y: 3, tile: 8 - (i % 2) });
    costs.push(logSize() - before);
  }
  assert.ok(costs[0] > 0 && costs[1] < 1.5 * costs[0], `bytes written: ${costs}`);
});

test('a second daemon on the same folder is refused', async (t) => {
  const server = await startServer(['--demo'], { t });
  const { status, stderr } = await serve(server.data);
  assert.equal(status, 1);
  assert.ok(stderr.includes(`${server.data} is in use by another isobake`), stderr);
  assert.equal((await server.edit('demo', { x: 0, y: 0, tile: 'lava' })).revision, 2);
});

function overwrite(data, position, bytes) {
  const file = fs.openSync(databaseIn(data), 'r+');
  fs.writeSync(file, bytes, 0, bytes.length, position);
  fs.closeSync(file);
}

/** All but SQLite's index of its log, which any reader rebuilds, and the reserve's zeros. */
function filesIn(data) {
  const names = fs.readdirSync(data).filter((name) => !name.endsWith('-shm'));
  const read = (name) => (name.endsWith('.reserve') ? '' : fs.readFileSync(path.join(data, name)));
  return Object.fromEntries(names.map((name) => [name, read(name)]));
}

test('a database that cannot be used is refused by name, and left untouched', async (t) => {
  const server = await startServer(['--demo']);
  await server.restart();
  await server.edit('demo', { x: 0, y: 0, tile: 'lava' });
  await server.kill();
  const crashed = scratch(filesIn(server.data));
  await (await server.start()).stop();
  sqlite(server.data, 'PRAGMA wal_checkpoint');

  const flipCell = (data) => {
    const at = fs.readFileSync(databaseIn(data)).indexOf('\x07dungeon');
    overwrite(data, at + 40, Buffer.from('oops'));
  };
  const cases = [
    [
      'a newer schema',
      (data) => sqlite(data, 'PRAGMA user_version = 99'),
      /version 99, from a newer/,
    ],
    ["another program's", (data) => sqlite(data, 'PRAGMA application_id = 1'), /not isobake's/],
    ['not a database', (data) => fs.writeFileSync(databaseIn(data), 'x'.repeat(999)), /damaged/],
    ['cut short', (data) => fs.truncateSync(databaseIn(data), 3 * 4096), /damaged/],
    ['a ruined page', (data) => overwrite(data, 2 * 4096, Buffer.alloc(4096, 0xff)), /damaged/],
    ['changed cells', flipCell, /damaged \(revision 1 of zone "demo"/],
    ['emptied', (data) => fs.truncateSync(databaseIn(data)), /is empty \(0 bytes\)/],
    ['removed', (data) => fs.rmSync(databaseIn(data)), /is missing/],
    ['emptied after a crash', (data) => fs.truncateSync(databaseIn(data)), /damaged/, crashed],
    ['ruined after a crash', (data) => overwrite(data, 0, Buffer.alloc(99, 1)), /damaged/, crashed],
  ];
  for (const [name, spoil, message, original = server.data] of cases) {
    await t.test(name, async () => {
      const data = scratch(filesIn(original));
      spoil(data);
      const before = filesIn(data);
      const { status, stderr } = await serve(data);
      assert.equal(status, 1);
      assert.match(stderr, message);
      assert.ok(stderr.includes(databaseIn(data)), stderr);
      assert.deepEqual(filesIn(data), before);
    });
  }
});
