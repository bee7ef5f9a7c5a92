// `isobake pack`: the folder that it writes.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after, test } from 'node:test';
import { map, project, tileImage, tileset } from './support/push.js';
import { decodePng, root, run, scratch, scratchFile, startServer } from './support/server.js';

const server = await startServer();
after(() => server.stop());

const files = {
  ...project,
  'maps/well.tmx': map(2),
  'art/ground.tsx': tileset('tiles/grass.png', 'tiles/rock.png', 'tiles/door.png'),
  'art/tiles/door.png': tileImage([200, 100, 0]),
};

async function succeed(cwd, ...args) {
  const { status, stdout, stderr } = await run(args, { cwd });
  assert.equal(status, 0, stderr);
  return stdout;
}

/** {path: bytes} of all the files in or below a folder. */
function contents(folder) {
  const names = fs.readdirSync(folder, { recursive: true }).sort();
  const isFile = (name) => fs.statSync(path.join(folder, name)).isFile();
  return Object.fromEntries(
    names.filter(isFile).map((name) => [name, fs.readFileSync(path.join(folder, name))]),
  );
}

async function pack(cwd, ...args) {
  await succeed(cwd, 'pack', ...args, '-o', 'out');
  return contents(path.join(cwd, 'out'));
}

/** A zone's manifest, and a way to follow the URLs in its files. */
function zoneIn(packed, name) {
  const bytes = (url) => packed[path.join('zones', url)];
  const json = (url) => JSON.parse(bytes(url));
  return { manifest: json(`${name}.json`), bytes, json };
}

test('the same maps give the same bytes, wherever they lie and in any order', async () => {
  const flags = ['--source', 'squares', '--format', 'webp'];
  const first = await pack(scratch(files), 'maps/town.tmx', 'maps/well.tmx', ...flags);
  const elsewhere = scratch(files);
  const reversed = [`${elsewhere}/maps/well.tmx`, 'maps/town.tmx'];
  assert.deepEqual(await pack(elsewhere, ...reversed, ...flags), first);
  assert.deepEqual(await pack(scratch(files), 'maps', ...flags), first);
  assert.deepEqual(Object.keys(first).filter((name) => !/^files\/[\da-f]{32}\.(json|webp)$/.test(name)), [
    'client.d.mts', 'client.d.ts', 'client.js', 'client.mjs', 'index.html', 'pack.json',
    'viewer.js', 'zones/town.json', 'zones/well.json',
  ]);
  assert.deepEqual(first['client.js'], await server.bytes('/client.js'));
});

test("a map's files are those of a daemon that it was pushed to", async () => {
  const cwd = scratch(files);
  await succeed(cwd, 'push', 'maps/town.tmx', '--server', server.url, '--zone', 'town');
  const fromFile = zoneIn(await pack(cwd, 'maps/town.tmx', '--source', 'squares'), 'town');
  const remote = ['--server', server.url, '--zone', 'town', '--source', 'squares'];
  const fromServer = zoneIn(await pack(scratch(), ...remote), 'town');
  assert.deepEqual(Object.keys(fromFile.manifest.files), ['atlas.json', 'objects', 'spare']);
  for (const [key, url] of Object.entries(fromFile.manifest.files)) {
    assert.deepEqual(fromFile.json(url), fromServer.json(fromServer.manifest.files[key]), key);
  }
  assert.deepEqual(fromFile.manifest.chunks, fromServer.manifest.chunks);
  assert.ok(fromFile.manifest.chunks.length > 4);
  for (const { cx, cy, url } of fromFile.manifest.chunks) {
    const served = await server.png(`/v1/zones/town/squares/${cx}/${cy}.png`);
    assert.ok(decodePng(fromFile.bytes(url)).data.equals(served.data));
  }
});

test('a zone that is edited while it is packed comes out as one revision', async (t) => {
  await succeed(scratch(files), 'push', 'maps/town.tmx', '--server', server.url, '--zone', 'busy');
  const flags = ['--zone', 'busy', '--source', 'squares'];
  const calm = await pack(scratch(), '--server', server.url, ...flags);
  let edits = 0;
  const proxy = http.createServer(async (request, reply) => {
    const { status, body } = await server.get(request.url.replace('/below', ''));
    await server.edit('busy', { x: edits++, y: 0, tile: 2 });
    reply.writeHead(status).end(body);
  });
  t.after(() => proxy.close());
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${proxy.address().port}/below`;
  assert.deepEqual(await pack(scratch(), '--server', url, ...flags), calm);
  assert.ok(edits > 5);
});

test('the commands in docs/pack.md run as written', async () => {
  await server.putZone('demo', { tiles: [[1]] });
  const cwd = scratch();
  fs.symlinkSync(path.join(root, 'docs'), path.join(cwd, 'docs'));
  const manual = fs.readFileSync(path.join(root, 'docs/pack.md'), 'utf8');
  const [, script] = manual.match(/```sh\n([^`]*)/);
  for (const line of script.replace('http://127.0.0.1:8080', server.url).trim().split('\n')) {
    await succeed(cwd, ...line.split(' ').slice(1));
  }
  for (const file of ['site/zones/village.json', 'live/zones/demo.json']) {
    assert.ok(fs.existsSync(path.join(cwd, file)), file);
  }
});

test('zones may follow one --zone, or each have their own', async () => {
  for (const name of ['a', 'b', 'c']) await server.putZone(name, { tiles: [[1]] });
  const zones = ['--zone', 'c', 'a', '--zone', 'b', 'a'];
  const packed = await pack(scratch(), '--server', server.url, ...zones);
  assert.deepEqual(JSON.parse(packed['pack.json']).zones, ['a', 'b', 'c']);
});

test('a pack that lies among the maps is not taken for more of them', async () => {
  const cwd = scratch(files);
  assert.deepEqual(await pack(cwd, '.'), await pack(cwd, '.'));
});

test('unused tiles are kept apart, and --used-only leaves them out', async () => {
  const { manifest, json } = zoneIn(await pack(scratch(files), 'maps'), 'town');
  assert.equal(manifest.chunks, undefined);
  assert.deepEqual(Object.keys(json(manifest.files['atlas.json']).looks[0]), ['1', '2']);
  assert.deepEqual(Object.keys(json(manifest.files.spare).looks[0]), ['3']);
  const lean = zoneIn(await pack(scratch(files), 'maps', '--used-only'), 'town');
  assert.equal(lean.manifest.files.spare, undefined);
});

test("a server's zone is packed with what was painted on it, behind a token too", async (t) => {
  const token = 'a-token-that-is-long-enough';
  const tokens = ['--token-file', scratchFile('tokens', token)];
  const guarded = await startServer([...tokens, '--private-reads'], { t, token });
  await guarded.putZone('cave', { tiles: [[1, 1, 1]] });
  await guarded.edit('cave', { x: 1, y: 0, tile: 2 });
  const flags = ['--server', guarded.url, '--zone', 'cave', '--source', 'squares'];
  const packed = await pack(scratch(), ...flags, ...tokens);
  const { manifest, json } = zoneIn(packed, 'cave');
  assert.deepEqual(json(manifest.files['atlas.json']).layers[0].cells, [1, 2, 1]);
  assert.ok(Object.values(packed).every((bytes) => !bytes.includes(token)));
  assert.match((await run(['pack', ...flags, '-o', scratch()])).stderr, /needs a token/);
});

test('--native and --hide reach the maps', async () => {
  const wide = map(8).replace('tilewidth="64" tileheight="32">', 'tilewidth="80" tileheight="40">');
  const cwd = scratch({ ...files, 'maps/town.tmx': wide });
  const { manifest } = zoneIn(await pack(cwd, 'maps', '--native', '--hide', 'ground'), 'town');
  assert.deepEqual([manifest.projection.tile_width, manifest.layers[0].visible], [80, false]);
});

test("packing again replaces the pack, and leaves the user's files alone", async () => {
  const cwd = scratch(files);
  const before = await pack(cwd, 'maps');
  const own = { 'index.html': '<title>My game</title>', 'files/notes.json': '{}' };
  fs.cpSync(scratch(own), path.join(cwd, 'out'), { recursive: true });
  fs.writeFileSync(path.join(cwd, 'maps/town.tmx'), map(9));

  const again = await pack(cwd, 'maps/town.tmx');
  const fresh = await pack(scratch({ ...files, 'maps/town.tmx': map(9) }), 'maps/town.tmx');
  const ownBytes = Object.entries(own).map(([name, text]) => [name, Buffer.from(text)]);
  assert.deepEqual(again, { ...fresh, ...Object.fromEntries(ownBytes) });
  assert.match(String(Object.keys(fresh).filter((name) => !before[name])), /^files\/\w+\.json$/);
});

test('maps of one name gain their folders, and a file named twice counts once', async () => {
  const cwd = scratch({ ...files, 'old/town.tmx': map(1) });
  const packed = await pack(cwd, 'maps', 'old/town.tmx', './maps/well.tmx');
  assert.deepEqual(
    Object.keys(packed).filter((name) => name.startsWith('zones/')),
    ['zones/maps-town.json', 'zones/old-town.json', 'zones/well.json'],
  );
});

test('a folder whose maps are all named already adds nothing', async () => {
  const once = await pack(scratch(files), 'maps');
  assert.deepEqual(await pack(scratch(files), 'maps/town.tmx', 'maps/well.tmx', 'maps'), once);
  const withLayer = scratch({ ...files, 'maps/town-ground.csv': '1,1\n' });
  assert.deepEqual(await pack(withLayer, 'maps', 'maps'), once);
});

test('a failure names its cause, and changes nothing', async () => {
  const stale = map(8).replace('csv">1,', 'csv">99,');
  const bad = { 'bad/x.tmx': '<map', 'bad/stale.tmx': stale, 'maps/town.csv': '1' };
  const cwd = scratch({ ...files, ...bad });
  await pack(cwd, 'maps/well.tmx');
  fs.mkdirSync(path.join(cwd, 'site'));
  fs.writeFileSync(path.join(cwd, 'site/client.js'), 'mine');
  const before = contents(cwd);
  const failures = [
    [['maps/town.tmx', 'bad/x.tmx', '-o', 'out'], 1, /x\.tmx/],
    [['maps/town.tmx', 'bad/x.tmx', '-o', 'new/deep'], 1, /x\.tmx/],
    [['bad/stale.tmx', '--strict', '-o', 'out'], 1, /99/],
    [['maps', 'maps/town.csv', '-o', 'out'], 1, /would both be the zone town/],
    [['--server', server.url, '--zone', 'absent', '-o', 'out'], 1, /absent/],
    [['maps', '-o', 'site'], 1, /client\.js would be overwritten/],
    [['maps', '-o', 'bad/x.tmx'], 1, /is a file/],
    [['maps'], 2, /-o is missing/],
    [['maps', '-o', ''], 2, /-o is missing/],
    [['-o', 'out'], 2, /FILE is missing/],
    [['--server', server.url, '-o', 'out'], 2, /--zone is missing/],
    [['--server', server.url, '--zone', 'a', '--native', '-o', 'out'], 2, /as they were pushed/],
    [['maps', '--source', 'chunks', '-o', 'out'], 2, /atlas or squares/],
    [['maps', '--format', 'jpeg', '-o', 'out'], 2, /png or webp/],
  ];
  for (const [args, expected, message] of failures) {
    const { status, stderr } = await run(['pack', ...args], { cwd });
    assert.equal(status, expected, args.join(' '));
    assert.match(stderr, message);
  }
  assert.deepEqual(contents(cwd), before);
  assert.ok(!fs.existsSync(path.join(cwd, 'new')));
});
