// Holds the client's culling to the table that tests/unit/view_test.c holds the server's to.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { layoutOf, layoutOfZone, overAllCameras, visible } from './support/culling.js';
import { root, seeded, startServer } from './support/server.js';

const table = JSON.parse(fs.readFileSync(path.join(root, 'tests/culling.json'), 'utf8'));

for (const entry of table) {
  test(`the client culls as the table says: ${JSON.stringify(entry.zone)}`, () => {
    const layout = layoutOf(entry);
    for (const { chunks, ...camera } of entry.cases) {
      const found = JSON.stringify(visible(layout, camera));
      assert.equal(found, JSON.stringify(chunks), `${JSON.stringify(camera)} gave ${found}`);
    }
  });
}

test('a camera far from the zone, or a viewport of no size, sees nothing', () => {
  const layout = layoutOf(table[0]);
  assert.deepEqual(visible(layout, { x: 2 ** 26, y: 2 ** 26, width: 390, height: 844 }), []);
  assert.deepEqual(visible(layout, { x: -1e300, y: 5, width: 390, height: 844 }), []);
  assert.deepEqual(visible(layout, { x: 20, y: 20, width: 0, height: 844 }), []);
});

test('a phone gets 8 slots, and each viewport enough for any camera', () => {
  assert.equal(layoutOf(table[0]).cut.slotsFor({ width: 390, height: 844 }), 8);
  assert.equal(layoutOf(table[0]).cut.slotsFor({ width: 880, height: 420 }), 8);
  const random = seeded(4);
  for (const layout of table.slice(0, 2).map(layoutOf)) {
    for (const [width, height] of [[390, 844], [880, 420], [1024, 768], [1920, 1080]]) {
      let most = 0;
      for (let i = 0; i < 5000; i++) {
        const camera = { x: random(12_000) / 100, y: random(9000) / 100, width, height };
        most = Math.max(most, visible(layout, camera).length);
      }
      const slots = layout.cut.slotsFor({ width, height });
      assert.ok(most <= slots && slots <= 1.5 * most, `${width}x${height}: ${most} in ${slots}`);
    }
  }
});

test('it sees the squares that the server does, and never more than its slots', async (t) => {
  const server = await startServer(['--demo'], { t });
  const layout = await layoutOfZone(server, 'demo', 'squares');
  const random = seeded(7);
  for (const [width, height, slots] of [[390, 844, 6], [880, 420, 6], [513, 514, 6], [1, 1, 1]]) {
    assert.equal(layout.cut.slotsFor({ width, height }), slots);
    for (let i = 0; i < 12; i++) {
      const camera = { x: random(8192) / 64 - 4, y: random(6400) / 64 - 4, width, height };
      const query = new URLSearchParams({ ...camera, cut: 'squares' });
      const { chunks } = await server.json(`/v1/zones/demo/view?${query}`);
      const wanted = chunks.map(({ cx, cy, dest_x: x, dest_y: y }) => [cx, cy, x, y]);
      assert.deepEqual(visible(layout, camera), wanted);
      assert.ok(wanted.length <= slots);
    }
  }
  assert.deepEqual(visible(layout, { x: -1e300, y: 5, width: 390, height: 844 }), []);
});

test('with the built-in art, a phone sees 6 chunks or fewer on average', async (t) => {
  const server = await startServer(['--demo'], { t });
  await server.putZone('walled', { width: 120, height: 90, fill: 'wall' });
  for (const name of ['demo', 'walled']) {
    const { mean } = overAllCameras(await layoutOfZone(server, name, 'diamonds'), 390, 844);
    t.diagnostic(`${name}: ${mean.toFixed(3)} chunks a frame`);
    assert.ok(mean <= 6);
  }
});
