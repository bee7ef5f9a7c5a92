// Creating, reading, replacing and deleting zones.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, floor, form, places, times, typed } from './support/api.js';
import { startServer } from './support/server.js';

const server = await startServer(['--demo']);
after(() => server.stop());

const RAW = typed('application/octet-stream');

test('the demo zone has the game\'s size and all 48 chunks', async () => {
  const zone = await server.json('/v1/zones/demo');
  assert.deepEqual(
    [zone.name, zone.width, zone.height, zone.biome, zone.chunk_size],
    ['demo', 120, 90, 'dungeon', 16],
  );
  assert.deepEqual([zone.chunk_width, zone.chunk_height], [1024, 512]);
  assert.deepEqual(zone.layers.map(({ name, kind }) => [name, kind]), [['ground', 'tiles']]);
  const own = zone.chunks.filter(({ cx, cy }) => cx >= 0 && cx < 8 && cy >= 0 && cy < 6);
  assert.equal(own.length, 48);
  for (const { cx, cy, version, url } of zone.chunks) {
    assert.match(version, /^[0-9a-f]{32}$/);
    assert.equal(url, `/v1/zones/demo/chunks/${cx}/${cy}.png?v=${version}`);
  }
});

test('PUT creates, replaces, and replies with the manifest', async () => {
  const created = await server.put('/v1/zones/A-z_0.9', floor(20, 10));
  assert.equal(created.status, 201);
  const { warnings, dirty, ...manifest } = created.json;
  assert.deepEqual(manifest, await server.json('/v1/zones/A-z_0.9'));
  assert.deepEqual([warnings, dirty, places(manifest.chunks)], [[], [], ['0,0', '1,0']]);

  const replaced = await server.put('/v1/zones/A-z_0.9', { ...floor(5, 6), biome: 'forest' });
  assert.equal(replaced.status, 200);
  const { zones } = await server.json('/v1/zones');
  assert.deepEqual(
    zones.find(({ name }) => name === 'A-z_0.9'),
    { name: 'A-z_0.9', width: 5, height: 6, biome: 'forest', revision: manifest.revision + 1 },
  );
});

test('If-None-Match: * only creates', async () => {
  const options = { headers: { 'if-none-match': '*' } };
  assert.equal((await server.put('/v1/zones/once', floor(1, 1), options)).status, 201);
  assertProblem(await server.put('/v1/zones/once', floor(2, 2), options), 412, /once/);
  assert.equal((await server.json('/v1/zones/once')).width, 1);
});

test('a copy has the same chunks and a life of its own', async () => {
  const versions = ({ chunks }) => chunks.map(({ version }) => version);
  const demo = await server.json('/v1/zones/demo');
  assert.deepEqual(versions(await server.putZone('twin', { copy: 'demo' })), versions(demo));
  await server.edit('twin', { x: 0, y: 0, w: 120, h: 90, tile: 'lava' });
  assert.deepEqual(await server.json('/v1/zones/demo'), demo);
  assert.match((await server.put('/v1/zones/twin', { copy: 'nowhere' })).json.detail, /nowhere/);
});

test('DELETE removes a zone from every route', async () => {
  await server.putZone('gone', floor(1, 1));
  assert.equal((await server.delete('/v1/zones/gone')).status, 204);
  const camera = '?x=0&y=0&width=9&height=9';
  const tails = ['', '/chunks/0/0.png', '/tiles.bin', `/view${camera}`, '/preview.png', '/events'];
  for (const tail of tails) assertProblem(await server.get(`/v1/zones/gone${tail}`), 404, /gone/);
  assertProblem(await server.post('/v1/zones/gone/tiles', { x: 0, y: 0, tile: 1 }), 404);
  assertProblem(await server.delete('/v1/zones/gone'), 404);
});

test('a grid comes back in each form that PUT takes', async () => {
  const bytes = Buffer.from(times(17 * 33, (i) => (i * i) % 8));
  await server.putZone('raw?width=17&height=33&biome=desert', bytes, RAW);
  const { chunks } = await server.json('/v1/zones/raw');
  assert.deepEqual(await server.bytes('/v1/zones/raw/tiles.bin'), bytes);
  assert.deepEqual((await server.json('/v1/zones/raw/tiles.json')).tiles.flat(), [...bytes]);

  const queries = { bin: '?width=17&height=33&biome=desert', csv: '?biome=desert', json: '' };
  for (const [suffix, query] of Object.entries(queries)) {
    const { body, headers } = await server.get(`/v1/zones/raw/tiles.${suffix}`);
    const again = await server.putZone(`raw${query}`, body, typed(headers['content-type']));
    assert.deepEqual([again.chunks, again.dirty], [chunks, []], suffix);
  }
});

test('a region of a grid carries its revision', async () => {
  const { revision } = await server.putZone('part', { tiles: [[1, 2, 3], [4, 5, 6]] });
  const reply = await server.get('/v1/zones/part/tiles.csv?region=1,0,2,2&layer=Ground');
  assert.equal(reply.text, '2,3\n5,6\n');
  assert.equal(reply.headers['isobake-revision'], String(revision));
  assertProblem(await server.get('/v1/zones/part/tiles.csv?region=2,0,2,2'), 422, /region/);
  assertProblem(await server.get('/v1/zones/part/tiles.csv?layer=sky'), 422, /sky/, /ground/);
});

test('a spreadsheet is read bare or in a form, with its warnings', async () => {
  const sheet = '\ufeffThe crypt;;\r\nWall;"floor";\r\n;4;\r\n\r\n';
  for (const upload of [[sheet, typed('Text/CSV; charset=utf-8')], form({ 'a.csv': sheet })]) {
    const { warnings } = await server.putZone('sheet', ...upload);
    assert.match(warnings.join(), /row 1.*The crypt/);
    assert.equal((await server.get('/v1/zones/sheet/tiles.csv')).text, '2,1\n0,4\n');
  }
});

test('JSON may come as curl -d sends it, or with a byte-order mark', async () => {
  const text = JSON.stringify(floor(3, 2));
  const asForm = typed('application/x-www-form-urlencoded');
  assert.equal((await server.putZone('curl', text, asForm)).width, 3);
  assert.equal((await server.putZone('mark', `\ufeff${text}`, typed('application/json'))).width, 3);
});

test('a refused PUT names the cause and changes nothing', async () => {
  await server.putZone('kept', floor(2, 2));
  const before = await server.json('/v1/zones/kept');
  const refusals = [
    ['', '{"width": 2,', typed('application/json'), 400, /line 1/],
    ['', '', typed('application/json'), 400, /JSON|empty/],
    ['', { ...floor(2, 2), biome: 'moon' }, {}, 422, /moon.*dungeon/],
    ['', { widht: 2, height: 2 }, {}, 422, /widht/],
    ['', { tiles: [[1, 200]] }, {}, 422, /tiles\[0\]\[1\].*200/],
    ['', Buffer.alloc(4), RAW, 422, /width/],
    ['?width=2&height=two', Buffer.alloc(4), RAW, 422, /height.*two/],
    ['?width=2&height=2', Buffer.alloc(3), RAW, 422, /3 bytes/],
    ['', '1,1\n1\n1,1\n', typed('text/csv'), 422, /row 2/],
    ['', '1,1\n1,1\n', {}, 400, /text\/csv/],
    ['', 'GIF89a', typed('image/gif'), 415, /image\/gif/],
    ['', form({ 'a.csv': '1,1' })[0].subarray(0, -14), form({})[1], 400, /form|part/],
    ['', 'x', typed('multipart/form-data'), 400, /boundary/],
  ];
  for (const [query, body, options, status, pattern] of refusals) {
    assertProblem(await server.put(`/v1/zones/kept${query}`, body, options), status, pattern);
  }
  assert.deepEqual(await server.json('/v1/zones/kept'), before);
});

test('a bad name is refused with the rule', async () => {
  for (const name of ['-a', '.a', 'a%20b', '%C3%A9', '%FF', 'a'.repeat(65)]) {
    assertProblem(await server.put(`/v1/zones/${name}`, floor(1, 1)), 400, /1 to 64/);
  }
  await server.putZone('a'.repeat(64), floor(1, 1));
});

test('an unknown path is 404, and a wrong method is 405 with Allow', async () => {
  assertProblem(await server.get('/v1/zones/demo/nothing'), 404);
  const reply = await server.post('/v1/zones/demo', {});
  assertProblem(reply, 405);
  const allowed = reply.headers.allow.split(', ').filter((method) => method !== 'OPTIONS');
  assert.deepEqual(allowed.sort(), ['DELETE', 'GET', 'HEAD', 'PUT']);
});

test('the palette shows each tile of the biome', async () => {
  const { tiles } = await server.json('/v1/zones/demo/palette');
  const picture = (wanted) => server.png(tiles.find(({ name }) => name === wanted).url);
  const [flat, wall] = [await picture('floor'), await picture('wall')];
  assert.deepEqual([flat.height, wall.height], [32, 48]);
  assertProblem(await server.get('/v1/zones/demo/palette/200.png'), 404);
});
