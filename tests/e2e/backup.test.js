// isobake backup and isobake restore on SQLite, and the databases of released versions.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fill, survey } from './support/contents.js';
import { Ledger } from './support/ledger.js';
import { root, run, scratch, scratchFile, startServer } from './support/server.js';

const newPath = (name) => path.join(scratch(), name);

async function succeed(args) {
  const { status, stdout, stderr } = await run(args);
  assert.equal(status, 0, stderr);
  return stdout;
}

async function refuse(args, status, message, options) {
  const result = await run(args, options);
  assert.match(result.stderr, message);
  assert.equal(result.status, status);
}

test('a backup holds everything, in one file', async (t) => {
  const server = await startServer([], { t });
  await fill(server);
  const file = scratchFile('backup.db', 'the last one');
  const said = await succeed(['backup', '--data', server.data, '-o', file]);
  assert.equal(said, `Saved 3 zones and 1 biome (9 revisions) to ${file}\n`);

  const data = newPath('new/data');
  await succeed(['restore', file, '--data', data]);
  assert.deepEqual(fs.readdirSync(path.dirname(file)), ['backup.db']);
  const restored = await startServer([], { t, data });
  assert.deepEqual(await survey(restored), await survey(server));
  assert.equal((await restored.putZone('gone', { width: 1, height: 1 })).revision, 3);
});

test('a backup under load has every edit acknowledged before it, and no half batch', async (t) => {
  const server = await startServer(['--history', '8'], { t });
  const ledger = await Ledger.open(server);
  const [file, data] = [newPath('backup.db'), scratch()];
  const promised = await ledger.during([server], async () => {
    await ledger.progress(100);
    const statuses = [...ledger.statuses];
    await succeed(['backup', '--data', server.data, '-o', file]);
    return statuses;
  });
  assert.deepEqual(new Set(ledger.statuses), new Set([200]));
  await succeed(['restore', file, '--data', data]);
  ledger.statuses = ledger.statuses.map((_, batch) => promised[batch]);
  await ledger.audit(await startServer([], { t, data }));
});

test('a backup that cannot be made changes nothing', async (t) => {
  const server = await startServer(['--demo'], { t });
  const file = scratchFile('backup.db', 'the last one');
  const from = ['backup', '--data', server.data];
  await refuse(from, 2, /-o is missing/);
  await refuse([...from, '--database', 'postgresql://', '-o', file], 2, /not both/);
  await refuse(['backup', '--data', scratch(), '-o', file], 1, /isobake.db: No such file/);
  await refuse([...from, '-o', newPath('absent/backup.db')], 1, /cannot write .*No such file/);
  await refuse([...from, '-o', server.data], 1, /not a regular file/);
  await refuse([...from, '-o', path.join(server.data, 'isobake.db')], 1, /in use/);
  await refuse([...from, '-o', file], 1, /disk is full/, { prefix: ['prlimit', '--fsize=20000'] });
  assert.deepEqual(fs.readdirSync(path.dirname(file)), ['backup.db']);
  assert.equal(fs.readFileSync(file, 'utf8'), 'the last one');
});

test('a restore replaces nothing, and takes no damaged file', async (t) => {
  const server = await startServer(['--demo'], { t });
  const file = newPath('backup.db');
  await succeed(['backup', '--data', server.data, '-o', file]);
  await refuse(['restore', file, '--data', server.data], 1, /in use by another isobake/);
  await server.stop();
  await refuse(['restore', file, '--data', server.data], 1, /isobake.db: it is not empty/);

  const into = ['--data', newPath('data')];
  const bytes = fs.readFileSync(file);
  await refuse(['restore', ...into], 2, /FILE is missing/);
  await refuse(['restore', newPath('absent.db'), ...into], 1, /absent.db: No such file/);
  await refuse(['restore', scratchFile('empty.db', ''), ...into], 1, /holds no isobake store/);
  await refuse(
    ['restore', scratchFile('cut.db', bytes.subarray(0, -4096)), ...into],
    1,
    /cut.db: .*damaged/,
  );
  assert.equal(fs.existsSync(into[1]), false);
  bytes[bytes.indexOf('\x07dungeon') + 40] ^= 1;
  await refuse(
    ['restore', scratchFile('bit.db', bytes), ...into],
    1,
    /bit.db: .*fails its checksum/,
  );
  await succeed(['restore', file, ...into]);
});

test('--skip-damaged saves all that is sound, and names the rest', async (t) => {
  const server = await startServer([], { t });
  for (const zone of ['whole', 'cut']) {
    await server.putZone(zone, { width: 2, height: 1, fill: 1 });
    for (const x of [0, 1]) await server.edit(zone, { x, y: 0, tile: 2 });
  }
  await server.putZone('whole', { width: 3, height: 1, fill: 3 });
  const damage = "UPDATE isobake_records SET payload = x'00' WHERE revision = 2";
  execFileSync('sqlite3', [path.join(server.data, 'isobake.db'), damage]);

  const [file, data] = [newPath('backup.db'), scratch()];
  const args = ['backup', '--data', server.data, '-o', file];
  await refuse(args, 1, /revision 2 of zone "whole" fails its checksum.*--skip-damaged/);
  const { status, stderr } = await run([...args, '--skip-damaged']);
  assert.equal(status, 0);
  assert.deepEqual(stderr.trim().split('\n'), [
    'left out revisions 2 to 3 of zone "cut"; it is saved as it was at revision 1',
    'left out revisions 2 to 3 of zone "whole"; its history goes on at revision 4',
  ]);

  await succeed(['restore', file, '--data', data]);
  const restored = await startServer([], { t, data });
  assert.deepEqual([...(await restored.bytes('/v1/zones/whole/tiles.bin'))], [3, 3, 3]);
  assert.equal((await restored.post('/v1/zones/whole/revert', { revision: 1 })).json.revision, 5);
  assert.equal((await restored.edit('cut', { x: 0, y: 0, tile: 3 })).revision, 2);
});

// Each is the sqlite3 shell's dump of a store that fill() had filled.
test('a database of each schema version is served with all that it holds', async (t) => {
  const fresh = await startServer([], { t });
  await fill(fresh);
  // The oldest stores do not say when a zone was created, which its shape includes, nor what a
  // revision touched.
  const essence = ({ biomes, ...zones }) => [
    biomes,
    ...Object.values(zones).map(({ manifest, history, pixels }) => ({
      manifest: { ...manifest, created: 0, shape: 0 },
      history: history.revisions.map((row) => [row.revision, row.author, row.action, row.changed]),
      pixels,
    })),
  ];
  const expected = essence(await survey(fresh));
  const sqlite = (data, input) =>
    execFileSync('sqlite3', [path.join(data, 'isobake.db')], { input });
  const current = Number(sqlite(fresh.data, 'PRAGMA user_version;'));
  assert.ok(current >= 1);

  for (let version = 1; version <= current; version++) {
    const data = scratch();
    sqlite(data, fs.readFileSync(path.join(root, `tests/e2e/fixtures/store-${version}.sql`)));
    const server = await startServer([], { t, data });
    assert.deepEqual(essence(await survey(server)), expected);
    assert.equal(Number(sqlite(data, 'PRAGMA user_version;')), current);
    await server.post('/v1/zones/plain/revert', { revision: 1 });
    assert.deepEqual([...(await server.bytes('/v1/zones/plain/tiles.bin'))], [1, 3]);
    assert.equal((await server.putZone('gone', { width: 1, height: 1 })).revision, 3);
  }
});
