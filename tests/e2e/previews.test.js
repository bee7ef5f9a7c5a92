// Pictures over HTTP: view.png, preview.png and the zoom tiles.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, floor, growth, head, times, Wire } from './support/api.js';
import { assertSame, blit } from './support/pictures.js';
import { decodePng, seeded, startServer, until } from './support/server.js';
import * as tiled from './support/tiled.js';

const server = await startServer(['--demo']);
after(() => server.stop());

const random = seeded(4);
const small = await server.putZone('small', { tiles: times(17, () => times(20, () => random(8))) });
const preview = (query) => server.png(`/v1/zones/small/preview.png?${query}`);

async function withScene(target) {
  const { body, headers } = await server.get(target);
  const [left, top, width, height] = headers['isobake-scene'].split(',').map(Number);
  return { image: decodePng(body), scene: { left, top, width, height } };
}

test('view.png is the view\'s chunks, blitted', async () => {
  const cameras = [[60, 45, 390, 844], [0, 0, 391, 845], [118.3, 88.7, 880, 420], [-90, 0, 9, 9]];
  for (const [x, y, width, height] of cameras) {
    const query = `x=${x}&y=${y}&width=${width}&height=${height}`;
    const { chunks } = await server.json(`/v1/zones/demo/view?${query}`);
    const piece = async ({ url, dest_x, dest_y }) => [await server.png(url), dest_x, dest_y];
    const expected = blit(width, height, await Promise.all(chunks.map(piece)));
    assertSame(await server.png(`/v1/zones/demo/view.png?${query}`), expected, query);
  }
});

test('preview.png is all the chunks, overhang included', async () => {
  const { image, scene } = await withScene('/v1/zones/small/preview.png');
  const pieces = [];
  for (const { cx, cy, url } of small.chunks) {
    const [left, top] = [(cx - cy) * 512 - 512, (cx + cy) * 256 - 16];
    pieces.push([await server.png(url), left - scene.left, top - scene.top]);
  }
  assertSame(image, blit(scene.width, scene.height, pieces));
  const opaque = ({ data }) => data.filter((byte, i) => i % 4 === 3 && byte > 0).length;
  assert.equal(opaque(image), pieces.reduce((sum, [chunk]) => sum + opaque(chunk), 0));
});

test('a region and a zoom tile at full size are pieces of the preview', async () => {
  const whole = await withScene('/v1/zones/small/preview.png');
  for (const tail of ['preview.png?region=4,5,6,3', `map/${small.map.max_zoom}/1/1.png`]) {
    const { image, scene } = await withScene(`/v1/zones/small/${tail}`);
    assert.ok(scene.width < 400);
    const piece = [whole.image, whole.scene.left - scene.left, whole.scene.top - scene.top];
    assertSame(image, blit(scene.width, scene.height, [piece]), tail);
  }
});

test('scale and width set the size', async () => {
  const { width, height } = await preview('');
  const half = await preview('scale=0.5');
  assert.ok(Math.abs(half.width - width / 2) <= 1 && Math.abs(half.height - height / 2) <= 1);
  const narrow = await preview('width=100');
  assert.equal(narrow.width, 100);
  assert.ok(Math.abs(narrow.height - (100 * height) / width) <= 1);
});

test('layers and grid change what is drawn', async () => {
  const plain = await preview('width=300');
  assertSame(await preview('width=300&layers=Ground&grid=0&unknown=1'), plain);
  assertSame(await preview('width=300&layers=0'), plain);
  assert.ok((await preview('width=300&layers=')).data.every((byte) => byte === 0));
  assert.ok(!(await preview('width=300&grid=1')).data.equals(plain.data));
});

test('a bad option is refused by name', async () => {
  const bad = ['scale=0', 'scale=-1', 'scale=nan', 'scale=half', 'width=0', 'width=1.5', 'grid=2'];
  bad.push('scale=1&width=9', 'region=1,2,3', 'region=0,0,0,0', 'region=0,0,21,1');
  bad.push('region=2147483647,0,1,1');
  for (const query of bad) {
    const reply = await server.get(`/v1/zones/small/preview.png?${query}`);
    assertProblem(reply, 422, new RegExp(query.split('=')[0]));
  }
  assertProblem(await server.get('/v1/zones/small/preview.png?layers=0,sky'), 422, /sky/);
  for (const tile of ['0/1/0', '1/0/-1', '99/0/0', '-1/0/0']) {
    assertProblem(await server.get(`/v1/zones/small/map/${tile}.png`), 404);
  }
});

test('a picture past the pixel limit is refused with a scale that fits', async () => {
  await server.putZone('vast', { width: 2048, height: 2048 });
  const reply = await server.get('/v1/zones/vast/preview.png');
  assertProblem(reply, 422, /67108864/);
  const [, scale] = reply.json.detail.match(/scale[= ]([\d.]*\d)/);
  const status = async (tried) => {
    const options = { headers: { 'if-none-match': '*' } };
    return (await server.get(`/v1/zones/vast/preview.png?scale=${tried}`, options)).status;
  };
  assert.deepEqual([await status(scale), await status(scale * 1.1)], [304, 422]);
});

test('a picture keeps its ETag until an edit shows in it', async () => {
  const { map } = await server.putZone('tags', floor(64, 64));
  const targets = {
    'preview.png?width=64': 200,
    'map/0/0/0.png': 200,
    'view.png?x=0&y=0&width=64&height=64': 200,
    'view.png?x=60&y=60&width=64&height=64': 304,
    [`map/${map.max_zoom}/8/7.png`]: 304,
  };
  const get = (tail, headers) => server.get(`/v1/zones/tags/${tail}`, { headers });
  const before = new Map();
  for (const tail of Object.keys(targets)) {
    const { headers, body } = await get(tail);
    assert.equal(headers['cache-control'], 'no-cache');
    assert.equal((await get(tail, { 'if-none-match': headers.etag })).status, 304);
    before.set(tail, { etag: headers.etag, body });
  }
  await server.edit('tags', { x: 0, y: 0, w: 4, h: 4, tile: 'lava' });
  for (const [tail, { etag, body }] of before) {
    assert.equal((await get(tail, { 'if-none-match': etag })).status, targets[tail], tail);
    assert.equal((await get(tail)).body.equals(body), targets[tail] === 304, tail);
  }
});

test('a picture is drawn once for all who ask', async () => {
  const target = '/v1/zones/demo/preview.png?width=77';
  const ask = () => Promise.all(times(10, () => server.bytes(target)));
  assert.equal(await growth(server, 'isobake_pictures_total', () => ask().then(ask)), 1);
});

test('pictures share the byte limit without flushing chunks', async (t) => {
  const own = await startServer(['--demo', '--cache-bytes', '192K'], { t });
  const frame = '/v1/zones/demo/view?x=60&y=45&width=390&height=844';
  await own.json(frame);
  const ofChunks = await own.metric('isobake_cache_bytes');
  for (let drawn = 0, x = 30; drawn < 384 << 10; x++) {
    drawn += (await own.bytes(`/v1/zones/demo/view.png?x=${x}&y=45&width=500&height=500`)).length;
    const held = await own.metric('isobake_cache_bytes');
    assert.ok(held > ofChunks && held <= 192 << 10, `${held} bytes, beside ${ofChunks} of chunks`);
  }
  assert.equal((await own.json(frame)).baked, 0);
});

test('a chunk does not queue behind pictures', async (t) => {
  const own = await startServer(['--demo', '--workers', 1, '--access-log'], { t });
  const tails = [...times(8, (i) => `preview.png?width=${400 + i}`), 'chunks/0/0.png'];
  const wires = await Promise.all(tails.map(() => Wire.open(own)));
  wires.forEach(({ socket }, i) => socket.write(head('GET', `/v1/zones/demo/${tails[i]}`)));
  await own.command.printed(/(\.png[^]*?){9}/);
  assert.ok(own.log.indexOf('chunks/') < own.log.lastIndexOf('preview.png'), own.log);
  for (const wire of wires) await wire.received(/IEND/);
});

test('layers= and layer= take any name', async () => {
  const long = `${'é'.repeat(70)} roofs`;
  const names = ['a', 'b', 'a,b', ' padded ', 'walls, north', long];
  const layers = names.map((name, i) => tiled.layer({ name }, (x, y) => x === i && y === 0 && 1));
  const map = tiled.tmx({}, tiled.tilesets, layers);
  const { path } = await tiled.upload(server, { ...tiled.art, 'map.tmx': map });
  const tag = async (query) => {
    const reply = await server.get(`${path}/preview.png?width=50&${query}`);
    assert.equal(reply.status, 200, `${query}: ${reply.text}`);
    return reply.headers.etag;
  };
  const meanings = {
    'layers=a,b': '0,1',
    'layers=a,+b': '0,1',
    'layers=b%2Ca': '0,1',
    'layers=a%2Cb': '2',
    'layers=a%2Cb,+padded+': '2,3',
    'layers=walls,%20north': '4',
    [`layers=${encodeURIComponent(long)}`]: '5',
    'layer=a,b&layer=%20padded%20&layers=a': '0,2,3',
  };
  for (const [query, indexes] of Object.entries(meanings)) {
    assert.equal(await tag(query), await tag(`layers=${indexes}`), query);
  }
  assertProblem(await server.get(`${path}/preview.png?layers=a,c`), 422, /"c"/);
});

test('large previews hold up no thumbnail, and are dropped when their clients leave', async (t) => {
  const own = await startServer(['--demo', '--workers', 1], { t });
  await own.putZone('vast', floor(512, 512));
  const ask = (i) => Wire.open(own, head('GET', `/v1/zones/vast/preview.webp?width=${6000 + i}`));
  const wires = await Promise.all(times(4, ask));
  for (const zone of ['demo', 'vast']) await own.png(`/v1/zones/${zone}/preview.png?width=200`);
  assert.deepEqual(wires.flatMap(({ statuses }) => statuses), []);

  for (const wire of wires) wire.close();
  const dropped = 'isobake_http_requests_total{route="/v1/zones/{zone}/preview.webp",code="499"}';
  await until(async () => (await own.metrics())[dropped] === 4);
  assert.equal(await own.metric('isobake_pictures_total'), 2);
});
