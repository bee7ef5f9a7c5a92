// A chunk over HTTP: its pixels, its validators and its caching headers.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, floor, growth, places } from './support/api.js';
import { startServer } from './support/server.js';

const server = await startServer();
after(() => server.stop());

const bakes = (action) => growth(server, 'isobake_bakes_total', action);

for (const size of [16, 8]) {
  test(`a chunk of ${size} flat tiles a side is exactly its diamond`, async (t) => {
    const own = await startServer(['--chunk-size', size], { t });
    await own.putZone('a', floor(16, 16));
    const { width, height, data } = await own.png('/v1/zones/a/chunks/0/0.png');
    assert.deepEqual([width, height], [64 * size, 32 * size]);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const owned = Math.abs(2 * x + 1 - width) + 2 * Math.abs(2 * y + 1 - height) < width;
        if (data[4 * (y * width + x) + 3] !== (owned ? 255 : 0)) assert.fail(`pixel ${x}, ${y}`);
      }
    }
  });
}

test('Cache-Status tells a miss, a hit and a dirty chunk apart', async () => {
  await server.putZone('status', floor(16, 16));
  const status = async () =>
    (await server.get('/v1/zones/status/chunks/0/0.png')).headers['cache-status'];
  assert.deepEqual([await status(), await status()], ['isobake; fwd=miss', 'isobake; hit']);
  await server.edit('status', { x: 8, y: 8, tile: 'water' });
  assert.deepEqual([await status(), await status()], ['isobake; fwd=stale', 'isobake; hit']);
  assert.equal((await server.post('/v1/zones/status/dirty?dry_run=1', {})).status, 200);
  assert.equal(await status(), 'isobake; hit');
  await server.post('/v1/zones/status/dirty', {});
  assert.equal(await status(), 'isobake; fwd=stale');
});

test('only the current version may be kept for ever', async () => {
  const [{ url }] = (await server.putZone('keep', floor(16, 16))).chunks;
  const bare = url.split('?')[0];
  const control = async (target) => (await server.get(target)).headers['cache-control'];
  assert.equal(await control(bare), 'no-cache');
  assert.equal(await control(`${url}&unknown=1`), 'public, max-age=31536000, immutable');
  assert.equal(await control(`${bare}?v=nonsense`), 'no-store');

  const { dirty } = await server.edit('keep', { x: 8, y: 8, tile: 'lava' });
  assert.equal(await control(url), 'no-store');
  assert.deepEqual(await server.bytes(url), await server.bytes(dirty[0].url));
});

test('If-None-Match gives 304 without a bake, until an edit', async () => {
  const [{ url, version }] = (await server.putZone('tag', floor(16, 16))).chunks;
  const etag = `W/"${version}"`;
  const ask = (tags) => server.get(url, { headers: { 'if-none-match': tags } });
  const baked = await bakes(async () => {
    for (const tags of [etag, `"${version}"`, `"other", ${etag}`, '*']) {
      const { status, headers, body } = await ask(tags);
      assert.deepEqual([status, headers.etag, body.length], [304, etag, 0], tags);
      assert.match(headers['cache-control'], /immutable/);
    }
  });
  assert.equal(baked, 0);
  assert.equal((await ask('"other"')).headers.etag, etag);

  const { dirty } = await server.edit('tag', { x: 8, y: 8, tile: 'path' });
  const { status, headers } = await ask(etag);
  assert.deepEqual([status, headers.etag], [200, `W/"${dirty[0].version}"`]);
});

test('HEAD gives the headers of GET, and no body', async () => {
  await server.putZone('head', floor(16, 16));
  const tails = ['', '/chunks/0/0.png', '/tiles.csv', '/preview.png', '/history', '/export.zip'];
  for (const target of ['/', '/healthz', ...tails.map((tail) => `/v1/zones/head${tail}`)]) {
    const [short, whole] = [await server.request('HEAD', target), await server.get(target)];
    assert.deepEqual([short.status, short.body.length], [200, 0], target);
    assert.equal(Number(short.headers['content-length']), whole.body.length, target);
    for (const name of ['content-type', 'etag', 'cache-control']) {
      assert.equal(short.headers[name], whole.headers[name], `${name} of ${target}`);
    }
  }
});

test('an apron is always served, and listed once a sprite reaches it', async () => {
  const apron = '/v1/zones/apron/chunks/-1/-1.png';
  const isEmpty = async () => (await server.png(apron)).data.every((byte) => byte === 0);
  const listed = async () => places((await server.json('/v1/zones/apron')).chunks);
  await server.putZone('apron', floor(16, 16));
  assert.deepEqual([await listed(), await isEmpty()], [['0,0'], true]);
  await server.edit('apron', { x: 0, y: 0, tile: 'wall' });
  assert.deepEqual([await listed(), await isEmpty()], [['-1,-1', '-1,0', '0,-1', '0,0'], false]);
});

test('a chunk that no art can reach is 404', async () => {
  await server.putZone('edge', floor(16, 16));
  for (const place of ['2/0', '0/-2', '4294967296/0', '0.5/0', 'a/0', '0/', '0/0/0']) {
    assertProblem(await server.get(`/v1/zones/edge/chunks/${place}.png`), 404);
  }
});

test('a zone that is made again does not get its namesake\'s pixels', async () => {
  const chunk = () => server.bytes('/v1/zones/again/chunks/0/0.png');
  await server.putZone('again', floor(16, 16));
  const first = await chunk();
  await server.delete('/v1/zones/again');
  await server.putZone('again', { width: 16, height: 16, fill: 'lava' });
  assert.notDeepEqual(await chunk(), first);
});
