// `isobake push`, once.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after, test } from 'node:test';
import { assertProblem, typed } from './support/api.js';
import { colourAt, map, project, tileImage, tileset } from './support/push.js';
import { Command, run, scratch, scratchFile, startServer } from './support/server.js';

const server = await startServer();
after(() => server.stop());

function push(file, zone, ...flags) {
  return run(['push', file, '--server', server.url, '--zone', zone, ...flags]);
}

function pushTown(zone, changes = {}, ...flags) {
  return push(path.join(scratch({ ...project, ...changes }), 'maps/town.tmx'), zone, ...flags);
}

function assertFails({ status, stderr }, expected, pattern) {
  assert.equal(status, expected, stderr);
  assert.match(stderr, pattern);
}

/** The URL of a stand-in for whatever else may answer on a port. */
async function standIn(t, handler) {
  const other = http.createServer(handler).listen(0, '127.0.0.1');
  t.after(() => other.close());
  await once(other, 'listening');
  return `http://127.0.0.1:${other.address().port}`;
}

test('a map goes up with just the files that it uses', async () => {
  const { status, stdout, stderr } = await pushTown('town');
  assert.deepEqual([status, stderr], [0, '']);
  assert.match(stdout, /town\.tmx \(4 files\) to town: 32x16, revision 1, 2 chunks created/);
  assert.deepEqual(await colourAt(server, 'town', 7), [0, 200, 0]);
  assert.deepEqual(await colourAt(server, 'town', 8), [90, 90, 90]);
});

test('a second push dirties only the chunks that changed', async () => {
  await pushTown('again');
  const { chunks } = await server.json('/v1/zones/again');
  for (const { url } of chunks) await server.bytes(url);
  assert.match((await pushTown('again')).stdout, / 0 chunks changed/);

  assert.match((await pushTown('again', { 'maps/town.tmx': map(9) })).stdout, / 1 chunk changed/);
  const recoloured = { 'maps/town.tmx': map(9), 'art/tiles/rock.png': tileImage([9, 9, 9]) };
  assert.match((await pushTown('again', recoloured)).stdout, / 1 chunk changed/);
  assert.deepEqual(await colourAt(server, 'again', 9), [9, 9, 9]);
  const status = async ({ url }) => (await server.get(url)).headers['cache-status'];
  assert.deepEqual(await Promise.all(chunks.map(status)), ['isobake; fwd=stale', 'isobake; hit']);
});

test('paths written on Windows resolve', async () => {
  const { stderr } = await pushTown('windows', {
    'maps/town.tmx': map(8, '..\\Art\\GROUND.TSX'),
    'art/ground.tsx': tileset('.\\Tiles\\Grass.PNG', 'C:\\Users\\me\\game\\art\\tiles\\rock.png'),
  });
  assert.equal(stderr, '');
  assert.deepEqual(await colourAt(server, 'windows', 8), [90, 90, 90]);
});

test('files keep names that a form or a URL would mangle', async () => {
  const odd = 'für "1"; 100%20 & a+b#';
  const inXml = odd.replace('&', '&amp;').replaceAll('"', '&quot;');
  const folder = scratch({
    [`${odd}.tmx`]: map(8, 'ground.tsx'),
    'ground.tsx': tileset('a/x.png', `${inXml}/x.png`),
    'a/x.png': tileImage([1, 1, 1]),
    [`${odd}/x.png`]: tileImage([2, 2, 2]),
  });
  assert.equal((await push(path.join(folder, `${odd}.tmx`), 'odd')).stderr, '');
  assert.deepEqual(await colourAt(server, 'odd', 8), [2, 2, 2]);
});

test('a quote and its escape are different names', async () => {
  const folder = scratch({
    'm%22.tmx': map(8, 'ground.tsx'),
    'ground.tsx': tileset('a&quot;b.png', 'a%22b.png'),
    'a"b.png': tileImage([1, 1, 1]),
    'a%22b.png': tileImage([2, 2, 2]),
  });
  assert.equal((await push(path.join(folder, 'm%22.tmx'), 'quote')).stderr, '');
  assert.deepEqual(await colourAt(server, 'quote', 7), [1, 1, 1]);
  assert.deepEqual(await colourAt(server, 'quote', 8), [2, 2, 2]);
});

test('images of other kinds are gathered too', async () => {
  const input = project['art/tiles/rock.png'];
  const webp = execFileSync('cwebp', ['-quiet', '-lossless', '-o', '-', '--', '-'], { input });
  const changes = { 'art/ground.tsx': tileset('tiles/grass.png', 'r.webp'), 'art/r.webp': webp };
  assert.equal((await pushTown('webp', changes)).stderr, '');
  assert.deepEqual(await colourAt(server, 'webp', 8), [90, 90, 90]);
});

test('a missing file that nothing uses is a warning, and with --strict a refusal', async () => {
  const tiles = tileset('tiles/grass.png', 'tiles/rock.png', 'tiles/lost.png');
  const { status, stderr } = await pushTown('lost', { 'art/ground.tsx': tiles });
  assert.equal(status, 0);
  assert.match(stderr, /warning: .*lost\.png/);
  assertFails(await pushTown('strict', { 'art/ground.tsx': tiles }, '--strict'), 1, /lost\.png/);
  assert.equal((await server.get('/v1/zones/strict')).status, 404);
});

test('--native and --hide reach the server', async () => {
  const town = map(8).replace('"64" tileheight="32"', '"80" tileheight="40"')
    .replace('name="ground"', 'name="a, b &amp; ü"');
  await pushTown('native', { 'maps/town.tmx': town }, '--native', '--hide', 'a, b & ü');
  const { projection, layers } = await server.json('/v1/zones/native');
  assert.deepEqual([projection.tile_width, layers[0].visible], [80, false]);
});

test('grids go up too, and warnings are printed', async () => {
  const sheet = scratchFile('Crypt.CSV', '[Draft]\r\nwall;floor\r\n;4\r\n');
  assert.match((await push(sheet, 'grid', '--biome', 'forest')).stderr, /warning: .*row 1.*Draft/);
  const grid = await server.json('/v1/zones/grid/tiles.json');
  assert.deepEqual(grid, { width: 2, height: 2, biome: 'forest', tiles: [[2, 1], [0, 4]] });
  assert.equal((await push(scratchFile('a.json', JSON.stringify(grid)), 'copy')).status, 0);
  assert.deepEqual(await server.json('/v1/zones/copy/tiles.json'), grid);
});

test('a fault in the files is named, and nothing is made', async () => {
  const missing = { 'art/ground.tsx': tileset('tiles/sand.png') };
  assertFails(await pushTown('bad', missing), 1, /ground\.tsx refers to "tiles\/sand\.png"/);
  assertFails(await pushTown('bad', { 'art/tiles/rock.png': 'text' }), 1, /rock\.png/);
  assertFails(await push(scratchFile('a.csv', '1,1\n1\n1,1\n'), 'bad'), 1, /a\.csv: row 2 /);
  assertFails(await push(scratchFile('a.csv', ''), 'bad'), 1, /a\.csv: the grid is empty/);
  assertFails(await push(scratchFile('a.json', '// mine\n{}'), 'bad'), 1, /a\.json: broken JSON/);
  assertFails(await push(scratchFile('a.tmx', ''), 'bad'), 1, /a\.tmx: the file is empty/);
  assertFails(await push(path.join(scratch(), 'none.tmx'), 'bad'), 1, /none\.tmx/);
  assertFails(await push(scratchFile('a.ZIP', 'PK\0'), 'bad'), 1, /a\.ZIP: the zip file cannot/);
  const huge = scratchFile('huge.csv', '');
  fs.truncateSync(huge, (64 << 20) + 1);
  assertFails(await push(huge, 'bad'), 1, /huge\.csv.*(64 MiB|67108864)/);
  assert.equal((await server.get('/v1/zones/bad')).status, 404);
});

test('the server never looks on its own disk', async () => {
  const source = path.join(scratch(project), 'art/ground.tsx');
  const reply = await server.put('/v1/zones/disk', map(8, source), typed('application/xml'));
  assertProblem(reply, 422, /ground\.tsx.*not among the files/);
});

test('the token comes from a file, and is never printed', async (t) => {
  const tokens = scratchFile('tokens', 'editor the-editors-secret-token\r\n');
  const guarded = await startServer(['--token-file', tokens], { t });
  const command = ['push', scratchFile('a.csv', '1'), '--server', `${guarded.url}/`, '--zone', 'a'];
  assertFails(await run(command), 1, /--token-file/);
  const wrong = await run([...command, '--token-file', scratchFile('t', 'another-secret-token')]);
  assertFails(wrong, 1, /401/);
  assert.doesNotMatch(wrong.stderr, /secret/);
  assert.equal((await run([...command, '--token-file', tokens])).status, 0);
});

test('wrong usage is status 2', async () => {
  assertFails(await run(['push', '--server', server.url, '--zone', 'a']), 2, /FILE/);
  assertFails(await run(['push', 'a.csv', '--zone', 'a']), 2, /--server/);
  assertFails(await run(['push', 'a.csv', '--server', server.url]), 2, /--zone/);
  assertFails(await push('a.csv', 'a/b'), 2, /a\/b/);
  assertFails(await run(['push', 'a.csv', '--server', 'file:///', '--zone', 'a']), 2, /URL/);
});

test('an answer from something else is not taken for success', async (t) => {
  const answers = [[200, {}, /not as isobake does/], [307, { location: server.url }, /redirects/]];
  for (const [status, headers, pattern] of answers) {
    const url = await standIn(t, (request, reply) => {
      request.resume().on('end', () => reply.writeHead(status, headers).end('<html>'));
    });
    const command = ['push', scratchFile('a.csv', '1'), '--server', url, '--zone', 'a'];
    assertFails(await run(command), 1, pattern);
  }
});

test('a long upload shows its progress', async (t) => {
  const url = await standIn(t, async (request, reply) => {
    await command.printed(/uploading: +\d?\d% of 30\.0 MiB/);
    request.resume().on('end', () => reply.end('{"revision": 1}'));
  });
  const file = scratchFile('a.csv', Buffer.alloc(30 << 20, '1'));
  const command = new Command(['push', file, '--server', url, '--zone', 'a']);
  const { status, stderr } = await command.exited;
  assert.equal(status, 0);
  assert.match(stderr, /100% of 30\.0 MiB\n$/);
});
