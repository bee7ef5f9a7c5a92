// Holds the client's culling to the table that tests/unit/view_test.c holds the server's to.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root, seeded, startServer } from './support/server.js';

const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');

const source = read('src/web/client/culling.js') + read('src/web/client/pool.js');
const { SceneView, chunkKey, cull, slotsFor } = new Function(
  `${source} return { SceneView, chunkKey, cull, slotsFor };`,
)();
const table = JSON.parse(read('tests/culling.json'));

function layoutOf({ zone, extent, listed }) {
  const chunks = new Map(listed.map(([cx, cy]) => [chunkKey(cx, cy), { cx, cy }]));
  return { chunkSize: zone.chunk_size, extent, chunks };
}

function visible(layout, { x, y, width, height }) {
  const view = new SceneView();
  view.aim({ wx: x, wy: y }, { clientWidth: width, clientHeight: height });
  const found = [];
  const size = layout.chunkSize;
  return found
    .slice(0, cull(layout, view, found))
    .map((chunk) => [chunk.cx, chunk.cy, view.destX(chunk, size), view.destY(chunk, size)]);
}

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
  assert.equal(slotsFor(390, 844, 16), 8);
  assert.equal(slotsFor(880, 420, 16), 8);
  const random = seeded(4);
  for (const layout of table.slice(0, 2).map(layoutOf)) {
    for (const [width, height] of [[390, 844], [880, 420], [1024, 768], [1920, 1080]]) {
      let most = 0;
      for (let i = 0; i < 5000; i++) {
        const camera = { x: random(12_000) / 100, y: random(9000) / 100, width, height };
        most = Math.max(most, visible(layout, camera).length);
      }
      const slots = slotsFor(width, height, layout.chunkSize);
      assert.ok(most <= slots && slots <= 1.5 * most, `${width}x${height}: ${most} in ${slots}`);
    }
  }
});

test('with the built-in art, a phone sees 6 chunks or fewer on average', async (t) => {
  const server = await startServer(['--demo'], { t });
  await server.putZone('walled', { width: 120, height: 90, fill: 'wall' });
  for (const name of ['demo', 'walled']) {
    const zone = await server.json(`/v1/zones/${name}`);
    const listed = zone.chunks.map(({ cx, cy }) => [cx, cy]);
    const layout = layoutOf({ zone, extent: zone.extent, listed });
    let total = 0;
    for (let y = 0; y < 90; y++) {
      for (let x = 0; x < 120; x++) {
        total += visible(layout, { x, y, width: 390, height: 844 }).length;
      }
    }
    t.diagnostic(`${name}: ${(total / 10_800).toFixed(3)} chunks a frame`);
    assert.ok(total / 10_800 <= 6);
  }
});
