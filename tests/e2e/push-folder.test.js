// `isobake push FOLDER`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { colourAt, map, project, tileImage } from './support/push.js';
import { Command, run, scratch, startServer, until } from './support/server.js';

const ROCK = [90, 90, 90];

async function zoneNames(server) {
  return (await server.json('/v1/zones')).zones.map(({ name }) => name);
}

test('each map becomes a zone, and a bad one does not stop the rest', async (t) => {
  const server = await startServer([], { t });
  const cwd = scratch({
    ...project,
    'maps/broken.tmx': map(1).slice(0, 300),
    'maps/deep/Old Café.TMX': map(3, '../../art/ground.tsx'),
    'maps/.backup/town.tmx': map(5),
    'maps/prices.csv': 'sword,10',
    'maps/package.json': '{"name": "game"}',
  });
  const { status, stdout, stderr } = await run(['push', '.', '--server', server.url], { cwd });
  assert.equal(status, 1);
  assert.match(stderr, /^\[1\/3\] isobake push: .*broken\.tmx/);
  assert.match(stdout, /^\[2\/3\] pushed .* to Old-Cafe: .*\n\[3\/3\] pushed .* to town: /);
  assert.match(stdout, /\n3 maps: 2 created, 0 changed, 0 unchanged, 1 failed: .*broken\.tmx\n$/);
  assert.deepEqual(await zoneNames(server), ['Old-Cafe', 'town']);
  assert.deepEqual(await colourAt(server, 'Old-Cafe', 3), ROCK);
});

test('maps of one name gain the folders that tell them apart', async (t) => {
  const server = await startServer([], { t });
  const deep = map(3, '../../art/ground.tsx');
  const cwd = scratch({ ...project, 'maps/act 2/town.tmx': deep, 'maps/act 2/well.tmx': deep });
  const push = () => run(['push', '.', '--server', server.url], { cwd });
  assert.equal((await push()).status, 0);
  assert.deepEqual(await zoneNames(server), ['act-2-town', 'town', 'well']);
  assert.deepEqual(await colourAt(server, 'act-2-town', 3), ROCK);
  assert.match((await push()).stdout, /3 unchanged/);
});

test('two maps that no folder tells apart are both refused', async (t) => {
  const server = await startServer([], { t });
  const cwd = scratch({ ...project, 'maps/town.TMX': map(1), 'maps/well.tmx': map(2) });
  const { status, stderr } = await run(['push', '.', '--server', server.url], { cwd });
  assert.equal(status, 1);
  assert.match(stderr, /town\.TMX and .*town\.tmx would both be the zone town/);
  assert.deepEqual(await zoneNames(server), ['well']);
});

test('a folder with no Tiled map gives its grids, and an empty one is an error', async (t) => {
  const server = await startServer([], { t });
  const push = (files) => run(['push', scratch(files), '--server', server.url]);
  const grids = { 'a.csv': '1,2', 'b.json': '{"tiles": [[1]]}', 'package.json': '{"name": "x"}' };
  assert.equal((await push(grids)).status, 0);
  assert.deepEqual(await zoneNames(server), ['a', 'b']);
  assert.match((await push({ 'notes.txt': '' })).stderr, /holds no map/);
});

test('a server that is down is not tried for every map', async (t) => {
  const server = await startServer([], { t });
  await server.kill();
  const folder = scratch({ 'a.csv': '1', 'b.csv': '1', 'c.csv': '1' });
  const { status, stdout } = await run(['push', folder, '--server', server.url]);
  assert.equal(status, 1);
  assert.match(stdout, /1 failed: .*a\.csv; 2 not tried/);
});

test('with --watch, a save pushes just the maps that it changes, and new maps', async (t) => {
  const server = await startServer([], { t });
  const cwd = scratch({ ...project, 'maps/well.tmx': map(2) });
  const command = new Command(['push', 'maps', '--server', server.url, '--watch'], { cwd });
  t.after(() => command.end('SIGINT'));
  const save = (name, content) => fs.writeFileSync(path.join(cwd, name), content);
  await command.printed(/to well/);

  await server.edit('well', { x: 20, y: 8, tile: 2 });
  save('maps/town.tmx', map(9));
  await command.printed(/to town: .*revision 2/);
  save('maps/yard.tmx', map(4));
  await command.printed(/to yard/);
  assert.deepEqual(await colourAt(server, 'well', 20), ROCK);

  save('art/tiles/rock.png', tileImage([1, 2, 3]));
  await until(async () => String(await colourAt(server, 'yard', 4)) === '1,2,3');
  assert.deepEqual(await colourAt(server, 'town', 9), [1, 2, 3]);

  fs.mkdirSync(path.join(cwd, 'maps/east'));
  save('maps/east/town.tmx', map(4, '../../art/ground.tsx'));
  await command.printed(/to east-town/);
});
