// Frames: which chunks a camera sees, where they go, and the LRU rule behind them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertProblem, floor } from './support/api.js';
import { sanitized, startServer } from './support/server.js';

const phone = (x, y) => `/v1/zones/demo/view?x=${x}&y=${y}&width=390&height=844`;

test('chunks are placed by the game\'s formula, and are cached afterwards', async (t) => {
  const server = await startServer(['--demo'], { t });
  for (const [x, y] of [[60, 45], [0, 0], [-1.5, 3.25], [16.015625, 16], [119, 89]]) {
    const { chunks } = await server.json(phone(x, y));
    assert.ok(chunks.length > 0);
    for (const { cx, cy, dest_x, dest_y, url } of chunks) {
      const [u, v] = [16 * cx - x, 16 * cy - y];
      assert.equal(dest_x, Math.floor((u - v) * 32 + 390 / 2 - 512 + 0.5));
      assert.equal(dest_y, Math.floor((u + v) * 16 + 844 / 2 - 16 + 0.5));
      assert.equal((await server.get(url)).headers['cache-status'], 'isobake; hit');
    }
  }
  assert.deepEqual((await server.json(phone(5000, -5000))).chunks, []);
});

for (const [size, slots] of [[16, 8], [8, 16], [16, 4]]) {
  test(`with ${slots} slots of size ${size}, a still camera bakes what cannot fit`, async (t) => {
    const flags = ['--demo', '--chunk-size', size, '--cache-slots', slots];
    const server = await startServer(flags, { t });
    for (let step = 0; step <= 20; step += sanitized ? 7 : 1) {
      const target = phone(10 + 4 * step, 10 + 2.5 * step);
      await server.json(target);
      for (const { baked, chunks } of [await server.json(target), await server.json(target)]) {
        assert.equal(baked, slots === 4 ? Math.max(0, chunks.length - 4) : 0, target);
      }
      assert.ok((await server.metric('isobake_cache_entries')) <= slots);
    }
  });
}

test('a frame bakes again just what an edit dirtied', async (t) => {
  const server = await startServer([], { t });
  await server.putZone('demo', floor(120, 90));
  const cold = await server.json(phone(60, 45));
  assert.equal(cold.baked, cold.chunks.length);
  const edits = [{ x: 60, y: 45, tile: 'lava' }, { x: 0, y: 0, tile: 'lava' }];
  const { revision } = await server.edit('demo', edits);
  const frame = await server.json(phone(60, 45));
  assert.deepEqual([frame.revision, frame.baked], [revision, 1]);
});

test('a miss evicts the chunk that was used longest ago', async (t) => {
  const server = await startServer(['--demo', '--cache-slots', 2], { t });
  let outcomes = '';
  for (const cx of [0, 1, 0, 2, 0, 1]) {
    const { headers } = await server.get(`/v1/zones/demo/chunks/${cx}/0.png`);
    outcomes += headers['cache-status'].endsWith('hit') ? 'H' : 'm';
  }
  assert.equal(outcomes, 'mmHmHm');
  assert.equal(await server.metric('isobake_cache_evictions_total'), 2);
});

test('the cache stays within its byte limit', async (t) => {
  const server = await startServer(['--demo', '--cache-bytes', '128K'], { t });
  for (const { url } of (await server.json('/v1/zones/demo')).chunks) {
    await server.bytes(url);
    assert.ok((await server.metric('isobake_cache_bytes')) <= 128 << 10);
  }
  assert.ok((await server.metric('isobake_cache_evictions_total')) > 0);
});

test('a bad camera is refused by its field', async (t) => {
  const server = await startServer(['--demo'], { t });
  const refusals = [
    ['y=0&width=9&height=9', /x is missing/],
    ['x=nan&y=0&width=9&height=9', /x.*nan/],
    ['x=0&y=1e300&width=9&height=9', /y.*1e300/],
    ['x=1,5&y=0&width=9&height=9', /x.*1,5/],
    ['x=&y=0&width=9&height=9', /x/],
    ['x=0&y=0&width=0&height=9', /width.*0/],
    ['x=0&y=0&width=9.5&height=9', /width.*9\.5/],
    ['x=0&y=0&width=9&height=4097', /height.*4097.*4096/],
  ];
  for (const route of ['view', 'view.png']) {
    for (const [query, pattern] of refusals) {
      assertProblem(await server.get(`/v1/zones/demo/${route}?${query}`), 422, pattern);
    }
  }
  await server.json('/v1/zones/demo/view?x=60&y=45&width=4096&height=4096');
});
