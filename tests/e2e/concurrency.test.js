// Many clients at once: shared bakes, fresh pixels, and a bounded queue.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, floor, growth, head, times, Wire } from './support/api.js';
import { sanitized, startServer, until } from './support/server.js';

const server = await startServer(['--demo']);
after(() => server.stop());

test('100 requests for a cold chunk share one bake', async () => {
  const wires = await Promise.all(times(100, () => Wire.open(server)));
  const bakes = await growth(server, 'isobake_bakes_total', async () => {
    const request = head('GET', '/v1/zones/demo/chunks/3/3.png', 'Connection: close');
    for (const { socket } of wires) socket.write(request);
    await Promise.all(wires.map((wire) => wire.ended()));
  });
  assert.equal(bakes, 1);
  const png = (await server.bytes('/v1/zones/demo/chunks/3/3.png')).toString('latin1');
  for (const { text } of wires) assert.ok(text.endsWith(png));
});

test('a GET after an acknowledged edit is never stale, whatever is being baked', async () => {
  const tiles = ['floor', 'path', 'water', 'lava', 'wall'];
  const chunk = (zone) => server.get(`/v1/zones/${zone}/chunks/0/0.png`);
  const paint = (zone, tile) => server.edit(zone, { x: 8, y: 8, tile });
  const expected = new Map();
  await server.putZone('quiet', floor(16, 16));
  for (const tile of tiles) {
    await paint('quiet', tile);
    expected.set(tile, await chunk('quiet'));
  }
  const bodies = new Map([...expected.values()].map(({ headers, body }) => [headers.etag, body]));
  assert.equal(bodies.size, tiles.length);

  await server.putZone('busy', floor(16, 16));
  let editing = true;
  const readers = times(4, async () => {
    while (editing) {
      await server.post('/v1/zones/busy/dirty', {});
      const { headers, body } = await chunk('busy');
      assert.ok(body.equals(bodies.get(headers.etag)), 'pixels under another version');
    }
  });
  try {
    for (let round = 1; round <= (sanitized ? 30 : 150); round++) {
      const tile = tiles[round % tiles.length];
      await paint('busy', tile);
      assert.ok((await chunk('busy')).body.equals(expected.get(tile).body), `round ${round}`);
    }
  } finally {
    editing = false;
    await Promise.all(readers);
  }
});

// libmicrohttpd's own loop stalls at 128 ready connections, and it accepts only 1,020 by default.
for (const count of [128, 256, 1000, 1100]) {
  test(`${count} keep-alive clients are all served`, async () => {
    const { chunks } = await server.putZone('crowd', { width: 64, height: 64 });
    const wires = await Promise.all(times(count, () => Wire.open(server)));
    for (const round of [1, 2, 3]) {
      wires.forEach(({ socket }, i) => socket.write(head('GET', chunks[i % chunks.length].url)));
      await until(() => wires.every(({ text }) => text.split('IEND').length > round));
    }
    for (const wire of wires) {
      assert.deepEqual([wire.statuses, wire.closed], [[200, 200, 200], false]);
      wire.close();
    }
  });
}

test('a full bake queue refuses misses with 503, and still serves hits', async (t) => {
  const small = await startServer(['--demo', '--workers', 1, '--bake-queue', 1], { t });
  const [warm, cold] = (await small.json('/v1/zones/demo')).chunks;
  await small.bytes(warm.url);
  const frame = small.get('/v1/zones/demo/view?x=60&y=45&width=4096&height=4096');
  const hits = Promise.all(times(20, () => small.get(warm.url)));
  assertProblem(await frame, 503, /bake queue/);
  assert.match((await frame).headers['retry-after'], /^\d+$/);
  for (const { headers } of await hits) assert.equal(headers['cache-status'], 'isobake; hit');

  await until(async () => (await small.metric('isobake_bake_queue_length')) === 0);
  await small.bytes(cold.url);
});
