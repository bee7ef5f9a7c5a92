// Stored and configured biomes: their sprites, their durability, and what changing one dirties.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { PNG } from 'pngjs';
import { assertProblem, form, growth, places } from './support/api.js';
import { scratch, startServer, until } from './support/server.js';

const server = await startServer();
after(() => server.stop());

const RED = [200, 0, 0, 255];
const BLUE = [0, 0, 200, 255];
const SNOW = { code: 10, name: 'snow', colours: { main: '#e0f0ff' } };
const TOWER = { code: 200, name: 'tower', sprite: 'art/tower.png', ground: 'snow' };

function box(width, height, colour) {
  const data = Buffer.alloc(width * height * 4, Buffer.from(colour));
  return PNG.sync.write({ width, height, data });
}

function files(colour, height = 300) {
  const biome = JSON.stringify({ tiles: [SNOW, TOWER] });
  return { 'ice.json': biome, 'art/tower.png': box(20, height, colour) };
}

/** Three chunks in a row, with a tower in the last that rises into the apron above it. */
async function putTowerZone(daemon, name, biome) {
  await daemon.putZone(name, { width: 48, height: 16, biome, fill: 'snow' });
  await daemon.edit(name, { x: 44, y: 2, tile: 'Tower' });
  return daemon.json(`/v1/zones/${name}`);
}

/** The pixel so far from the centre of the tower's tile. */
async function nearTower(daemon, zone, dx, dy) {
  const view = `/v1/zones/${zone}/view.png?x=44&y=2&width=100&height=600`;
  const { width, data } = await daemon.png(view);
  const at = ((300 + dy) * width + 50 + dx) * 4;
  return [...data.subarray(at, at + 4)];
}

test("the game's one-byte grid is drawn with uploaded sprites", async () => {
  const reply = await server.put('/v1/biomes/ice', ...form(files(RED)));
  assert.equal(reply.status, 201, reply.text);
  assert.deepEqual(reply.json.tiles, [{ code: 0, name: 'void' }, { ...SNOW, elevation: 0 }, TOWER]);

  const grid = Buffer.alloc(48 * 16, SNOW.code);
  grid[2 * 48 + 44] = TOWER.code;
  const headers = { 'content-type': 'application/octet-stream' };
  await server.putZone('raw?width=48&height=16&biome=ice', grid, { headers });
  assert.deepEqual(await nearTower(server, 'raw', 0, 15), RED);
  assert.deepEqual(await nearTower(server, 'raw', -10, 0), RED);
  assert.deepEqual(await nearTower(server, 'raw', 9, -284), RED);
  assert.deepEqual(await nearTower(server, 'raw', 9, -285), [0, 0, 0, 0]);
  assert.deepEqual(await nearTower(server, 'raw', 10, 0), [0xe0, 0xf0, 0xff, 255]);
});

test('a changed sprite dirties just the chunks that it reaches', async () => {
  await server.put('/v1/biomes/changing', ...form(files(RED)));
  const before = await putTowerZone(server, 'towered', 'changing');
  const other = await server.putZone('other', { width: 2, height: 2, fill: 'wall' });
  const fetchAll = () =>
    Promise.all(before.chunks.map(({ url }) => server.bytes(url.split('?')[0])));
  await fetchAll();
  const events = await server.events('towered');

  assert.equal((await server.put('/v1/biomes/changing', ...form(files(BLUE)))).status, 200);
  const { event, data } = await events.next();
  events.close();
  assert.deepEqual([event, data.revision], ['edit', before.revision + 1]);
  assert.deepEqual(places(data.dirty), ['2,-1', '2,0']);
  assert.equal(await growth(server, 'isobake_bakes_total', fetchAll), 2);
  assert.deepEqual(await nearTower(server, 'towered', 0, -200), BLUE);
  assert.equal((await server.json('/v1/zones/other')).revision, other.revision);
  assert.equal((await server.json('/v1/zones/towered/history')).revisions[0].action, 'biome');

  await server.put('/v1/biomes/changing', ...form(files(BLUE)));
  assert.equal((await server.json('/v1/zones/towered')).revision, data.revision);
});

test('art that reaches further or less far sends subscribers back to the manifest', async () => {
  await server.put('/v1/biomes/growing', ...form(files(RED)));
  await putTowerZone(server, 'growing', 'growing');
  const events = await server.events('growing');
  for (const height of [1000, 10]) {
    await server.put('/v1/biomes/growing', ...form(files(RED, height)));
    assert.equal((await events.next()).event, 'reset');
  }
  events.close();
});

test('a refused biome is explained and changes nothing', async () => {
  await server.put('/v1/biomes/kept', ...form(files(RED)));
  const zone = await putTowerZone(server, 'kept', 'kept');
  const biome = await server.json('/v1/biomes/kept');
  const put = (...request) => server.put('/v1/biomes/kept', ...request);

  assertProblem(await put({ tiles: [SNOW] }), 409, /zone "kept".*\(44, 2\).*no tile 200/);
  assertProblem(await put({ tiles: [SNOW, TOWER] }), 422, /tiles\[1\] \(tower\).*art\/tower\.png/);
  assertProblem(await put(...form({ ...files(BLUE), 'art/tower.png': 'GIF89a' })), 415, /tower\.png/);
  assertProblem(await put('{"tiles": ['), 400, /line 1/);
  assertProblem(await server.put('/v1/biomes/a%20b', { tiles: [SNOW] }), 400, /biome name/);
  assertProblem(await server.get('/v1/biomes/moon'), 404, /moon.*dungeon/);
  assert.deepEqual(await server.json('/v1/biomes/kept'), biome);
  assert.deepEqual(await server.json('/v1/zones/kept'), zone);
});

test("a sprite is never read from the daemon's disk", async () => {
  const sprite = path.join(scratch({ 'tower.png': box(1, 1, RED) }), 'tower.png');
  const reply = await server.put('/v1/biomes/disk', { tiles: [{ code: 1, name: 'a', sprite }] });
  assertProblem(reply, 422, /tower\.png/);
});

test('stored biomes outlive kill -9, and stand in for a built-in namesake', async (t) => {
  const own = await startServer([], { t });
  await own.put('/v1/biomes/forest', ...form(files(RED)));
  await putTowerZone(own, 'z', 'forest');
  await own.put('/v1/biomes/forest', ...form(files(BLUE)));
  const zone = await own.json('/v1/zones/z');
  await own.kill();
  await own.start();

  assert.deepEqual(await own.json('/v1/zones/z'), zone);
  assert.deepEqual(await nearTower(own, 'z', 0, -200), BLUE);
  const { biomes } = await own.json('/v1/biomes');
  assert.deepEqual(biomes.at(-1), { name: 'forest', origin: 'stored', tiles: 3 });
});

test('a sprite in the biomes folder is read again on SIGHUP', async (t) => {
  const folder = scratch(files(RED));
  const own = await startServer(['--biomes', folder], { t });
  const { revision } = await putTowerZone(own, 'z', 'ice');
  assert.deepEqual(await nearTower(own, 'z', 0, -200), RED);

  fs.writeFileSync(path.join(folder, 'art/tower.png'), box(20, 300, BLUE));
  process.kill(own.pid, 'SIGHUP');
  await until(async () => (await own.json('/v1/zones/z')).revision > revision);
  assert.deepEqual(await nearTower(own, 'z', 0, -200), BLUE);
});

test('a built-in biome that is fetched and stored again draws the same chunks', async () => {
  const tiles = [[...Array(23).keys()]];
  const versions = async (biome) =>
    (await server.putZone('all', { biome, tiles })).chunks.map(({ version }) => version);
  for (const name of ['desert', 'dungeon', 'forest']) {
    await server.put('/v1/biomes/again', await server.json(`/v1/biomes/${name}`));
    assert.deepEqual(await versions('again'), await versions(name));
  }
});
