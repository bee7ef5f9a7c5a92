// The second cut and the second encoding.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, floor, growth, places, times } from './support/api.js';
import { assertSame, blit, decode } from './support/pictures.js';
import { EventStream, seeded, startServer } from './support/server.js';
import * as tiled from './support/tiled.js';

const server = await startServer();
after(() => server.stop());

const random = seeded(11);
await server.putZone('mixed', { tiles: times(17, () => times(20, () => random(8))) });
const painted = await tiled.upload(
  server,
  tiled.project(tiled.layer({ opacity: 0.7 }, () => random(3) === 0 && 5 + random(3))),
);
const Z = '/v1/zones/mixed';
const image = async (target) => decode(await server.bytes(target));
const seen = (picture) => blit(picture.width, picture.height, [[picture, 0, 0]]);

for (const [art, path] of [
  ['built-in', Z],
  ['painted', painted.path],
]) {
  test(`squares of ${art} art add up to the preview bit for bit`, async () => {
    const manifest = await server.json(`${path}?cut=squares`);
    assert.deepEqual(
      [manifest.cut, manifest.chunk_width, manifest.chunk_height],
      ['squares', 512, 512],
    );
    const { headers, body } = await server.get(`${path}/preview.png`);
    const [left, top, width, height] = headers['isobake-scene'].split(',').map(Number);
    const pieces = manifest.chunks.map(async ({ cx, cy, url }) => [
      await image(url),
      512 * cx - left,
      512 * cy - top,
    ]);
    assertSame(blit(width, height, await Promise.all(pieces)), seen(decode(body)));
  });
}

test('a frame of WebP squares is view.png', async () => {
  const camera = 'x=9.3&y=7.6&width=390&height=844';
  const { chunks } = await server.json(`${Z}/view?${camera}&cut=squares&format=webp`);
  assert.ok(chunks.length <= 6);
  const pieces = chunks.map(async ({ url, dest_x, dest_y }) => {
    const { headers, body } = await server.get(url);
    assert.deepEqual(
      [headers['content-type'], headers['cache-status']],
      ['image/webp', 'isobake; hit'],
    );
    assert.match(headers['cache-control'], /immutable/);
    return [decode(body), dest_x, dest_y];
  });
  assertSame(blit(390, 844, await Promise.all(pieces)), await image(`${Z}/view.png?${camera}`));
});

test('WebP is exact for built-in art, and keeps the alpha of painted art', async () => {
  for (const name of ['chunks/0/0.EXT', 'preview.EXT?scale=0.5', 'map/0/0/0.EXT']) {
    const both = (path) =>
      Promise.all(['webp', 'png'].map((ext) => image(`${path}/${name.replace('EXT', ext)}`)));
    assertSame(...(await both(Z)).map(seen), name);
    const [lossy, exact] = (await both(painted.path)).map(({ data }) =>
      data.filter((_, i) => i % 4 === 3),
    );
    assert.ok(lossy.equals(exact), name);
  }
});

test('a tile dirties at most four squares: just those whose pixels change', async () => {
  await server.putZone('plain', floor(40, 40));
  const versions = async () => (await server.json('/v1/zones/plain?cut=squares')).chunks;
  // The first two lie on a corner of four squares.
  const counts = [];
  for (const [x, y] of [
    [16, 16],
    [32, 32],
    [20, 17],
    [24, 8],
    [9, 30],
  ]) {
    const before = new Set((await versions()).map(({ url }) => url));
    const { json } = await server.post('/v1/zones/plain/tiles?cut=squares', { x, y, tile: 'wall' });
    assert.deepEqual(
      json.dirty,
      (await versions()).filter(({ url }) => !before.has(url)),
    );
    counts.push(json.dirty.length);
  }
  assert.deepEqual([Math.min(...counts), Math.max(...counts)], [1, 4]);
});

test('each subscriber hears of an edit in its own cut and format', async () => {
  await server.putZone('heard', floor(20, 20));
  const queries = ['', 'cut=squares', 'format=webp', 'cut=squares&format=webp'];
  const open = (query) => EventStream.open(`${server.url}/v1/zones/heard/events?${query}`);
  const streams = await Promise.all(queries.map(open));
  await server.edit('heard', { x: 6, y: 3, tile: 'lava' });
  for (const [i, stream] of streams.entries()) {
    const { dirty } = (await stream.next()).data;
    const { chunks } = await server.json(`/v1/zones/heard?${queries[i]}`);
    assert.deepEqual(
      dirty,
      chunks.filter(({ cx, cy }) => cx === 0 && cy === 0),
    );
    stream.close();
  }
});

test('a cut that nobody has asked for is not followed', async () => {
  await server.putZone('unasked', floor(20, 20));
  await server.edit('unasked', { x: 6, y: 3, tile: 'lava' });
  const resume = (query) =>
    EventStream.open(`${server.url}/v1/zones/unasked/events?last_event_id=1&${query}`);
  for (const [query, event] of [
    ['', 'edit'],
    ['cut=squares', 'reset'],
  ]) {
    const stream = await resume(query);
    assert.equal((await stream.next()).event, event);
    stream.close();
  }
});

test('squares follow the dirty rule, and the metrics tell cuts and formats apart', async () => {
  await server.putZone('counted', floor(20, 20));
  const series = (name, cut, format) => `isobake_cut_bake_${name}{cut="${cut}",format="${format}"}`;
  const square = () => server.get('/v1/zones/counted/squares/0/0.webp');
  const before = await server.metrics();
  const { headers, body } = await square();
  const now = await server.metrics();
  for (const cut of ['diamonds', 'squares']) {
    for (const format of ['png', 'webp']) {
      const grown = (name) => now[series(name, cut, format)] - before[series(name, cut, format)];
      const expected = cut === 'squares' && format === 'webp' ? [1, body.length] : [0, 0];
      assert.deepEqual([grown('duration_seconds_count'), grown('bytes_total')], expected);
    }
  }

  const { json } = await server.post('/v1/zones/counted/dirty?cut=squares', { x: 6, y: 3 });
  assert.deepEqual(places(json.dirty), ['0,0']);
  const bakes = await growth(server, 'isobake_bakes_total{reason="dirty"}', async () => {
    assert.equal((await square()).headers.etag, headers.etag);
    await square();
  });
  assert.equal(bakes, 1);
});

test('a picture too large for WebP is refused with a size that fits', async () => {
  await server.putZone('long', floor(600, 1));
  const reply = await server.get('/v1/zones/long/preview.webp');
  assertProblem(reply, 422, /16383 a side/);
  const [, width] = reply.json.detail.match(/width=(\d+)/);
  assert.ok(width * (width / 2) <= 24e6 && width > 6800, reply.json.detail);
});

test('a wrong cut, format or square is refused by name', async () => {
  assertProblem(await server.get(`${Z}?cut=hexagons`), 422, /diamonds or squares/);
  assertProblem(await server.get(`${Z}?format=jpeg`), 422, /png or webp/);
  assertProblem(await server.get(`${Z}/squares/9/0.png`), 404, /no square \(9, 0\)/);
});
