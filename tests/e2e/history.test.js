// Revisions: listing them, going back to them, and how many are kept.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { test } from 'node:test';
import { putIce, putTiledMap } from './support/contents.js';
import { scratchFile, startServer, until } from './support/server.js';

const Z = '/v1/zones/z';
const cells = async (server) => [...(await server.bytes(`${Z}/tiles.bin`))];
const history = async (server, query = '') => (await server.json(`${Z}/history${query}`)).revisions;
const revert = (server, revision, more) => server.post(`${Z}/revert`, { revision, ...more });

test('history gives who changed how much and when, newest first and in pages', async (t) => {
  const [ada, bo] = ['a'.repeat(32), 'b'.repeat(32)];
  const tokens = scratchFile('tokens', `ada ${ada}\nbo ${bo}\n`);
  const server = await startServer(['--token-file', tokens], { t, token: ada });
  const started = Date.now() - 1000;
  await server.putZone('z', { width: 3, height: 2, fill: 1 });
  await server.post(`${Z}/tiles`, { x: 0, y: 0, w: 2, h: 2, tile: 2 }, { token: bo });
  await server.edit('z', { x: 0, y: 0, tile: 2 }); // changes nothing
  await server.putZone('z', { width: 3, height: 2, fill: 2 });
  await revert(server, 1);

  const all = await history(server);
  assert.deepEqual(
    all.map(({ revision, author, action, changed }) => [revision, author, action, changed]),
    [
      [4, 'ada', 'revert', 6],
      [3, 'ada', 'replace', 2],
      [2, 'bo', 'edit', 4],
      [1, 'ada', 'create', 6],
    ],
  );
  for (const { time } of all)
    assert.ok(Date.parse(time) >= started && Date.parse(time) <= Date.now());

  const first = await server.json(`${Z}/history?limit=3`);
  const second = await server.json(`${Z}/history?limit=3&before=${first.next}`);
  assert.deepEqual([...first.revisions, ...second.revisions], all);
  assert.equal(second.next, null);
});

test('a revert is a new revision with the old cells and versions', async (t) => {
  const server = await startServer([], { t });
  const original = await server.putZone('z', { width: 40, height: 20, fill: 'floor' });
  const { dirty } = await server.edit('z', { x: 20, y: 5, tile: 'lava' });
  const events = await server.events('z');

  assert.equal((await revert(server, 1, { if_revision: 1 })).status, 409);
  const { json } = await revert(server, 1, { if_revision: 2 });
  const restored = original.chunks.filter(({ cx, cy }) => cx === dirty[0].cx && cy === dirty[0].cy);
  assert.deepEqual(json, { revision: 3, changed: 1, dirty: restored });
  assert.deepEqual((await events.next()).data, { revision: 3, dirty: restored });
  assert.deepEqual((await server.json(Z)).chunks, original.chunks);
  assert.deepEqual((await revert(server, 1)).json, { revision: 3, changed: 0, dirty: [] });
  assert.deepEqual((await revert(server, 2)).json.dirty, dirty);
  for (const revision of [0, 5]) assert.equal((await revert(server, revision)).status, 422);
});

test('a revert undoes a PUT of another size, biome or art', async (t) => {
  const server = await startServer([], { t });
  const states = [];
  const note = async () => states.push(await server.json(Z));
  await server.putZone('z', { width: 3, height: 1, tiles: [1, 2, 3] }).then(note);
  await server.putZone('z', { width: 20, height: 20, biome: 'forest', fill: 2 }).then(note);
  await putTiledMap(server, 'z').then(note);
  await server.edit('z', { x: 0, y: 1, tile: 2 }).then(note);
  await putTiledMap(server, 'z', [2, 2, 2, 0]).then(note);

  for (const index of [0, 3, 1, 4, 2]) {
    const { revision } = (await revert(server, states[index].revision)).json;
    assert.deepEqual(await server.json(Z), { ...states[index], revision });
  }
  await server.restart();
  assert.deepEqual(await server.json(Z), { ...states[2], revision: 10 });
});

test('a revert to tiles that the biome has since lost is refused', async (t) => {
  const server = await startServer([], { t });
  await putIce(server);
  await server.putZone('z', { width: 2, height: 1, biome: 'ice', tiles: [0, 1] });
  await server.edit('z', { x: 1, y: 0, tile: 0 });
  assert.equal(
    (await server.put('/v1/biomes/ice', { tiles: [{ code: 0, name: 'void' }] })).status,
    200,
  );
  await server.restart();
  const { status, json } = await revert(server, 1);
  assert.equal(status, 409);
  assert.match(json.detail, /revision 1 does not suit biome "ice"/);
  assert.deepEqual(await cells(server), [0, 0]);
});

test('a revision never goes back, even after a deletion and a restart', async (t) => {
  const server = await startServer([], { t });
  await server.putZone('z', { width: 1, height: 1, fill: 1 });
  await server.edit('z', { x: 0, y: 0, tile: 2 });
  await server.delete(Z);
  await server.restart();
  assert.equal((await server.get(`${Z}/history`)).status, 404);
  assert.equal((await server.putZone('z', { width: 1, height: 1 })).revision, 4);
  for (const revision of [2, 3]) assert.equal((await revert(server, revision)).status, 422);
});

test('old revisions leave the file, and the kept ones can all be restored', async (t) => {
  const server = await startServer(['--history', '10'], { t });
  const states = [undefined];
  await server.putZone('z', { width: 7, height: 1 });
  states.push(await cells(server));
  while (states.length <= 208) {
    await server.edit('z', { x: states.length % 7, y: 0, tile: 1 + (states.length % 5) });
    states.push(await cells(server));
  }
  const count = [path.join(server.data, 'isobake.db'), 'SELECT count(*) FROM isobake_records'];
  await until(() => Number(execFileSync('sqlite3', count)) === 10);

  await server.restart();
  assert.deepEqual(await cells(server), states[208]);
  const kept = (await history(server)).map(({ revision }) => revision).reverse();
  assert.deepEqual(kept, [199, 200, 201, 202, 203, 204, 205, 206, 207, 208]);
  assert.match((await revert(server, 198)).json.detail, /holds 199 to 208/);
  for (const revision of kept) {
    assert.equal((await revert(server, revision)).status, 200);
    assert.deepEqual(await cells(server), states[revision]);
  }
});
