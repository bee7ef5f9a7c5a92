// The game's client in Chromium: its pixels, and what it holds in memory.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { openPage, status } from './support/browser.js';
import { allocatedBy } from './support/chromium.js';
import { Game, assertCanvasShows, mixedTiles, serveSite } from './support/game.js';
import { root, startServer, until } from './support/server.js';

const LEVEL = { width: 120, height: 90, tiles: mixedTiles(120, 90) };

const site = await serveSite();
const servers = {};
before(async () => {
  for (const size of [16, 8]) {
    servers[size] = await startServer(['--chunk-size', size, '--allow-origin', site]);
    await servers[size].putZone('level', LEVEL);
  }
});
after(() => Promise.all(Object.values(servers).map((server) => server.stop())));

async function play(t, { size = 16, ...options } = {}) {
  const game = await Game.open(t, site, servers[size], options);
  assert.equal(await game.init({ zone: 'level' }, LEVEL), true);
  return game;
}

for (const size of [16, 8]) {
  test(`the canvas equals view.png, with chunks of ${size} tiles`, async (t) => {
    const game = await play(t, { size });
    for (const [x, y] of [[0, 0], [15.5, 15.5], [63.27, 41.9], [119, 0], [119.5, 89.25]]) {
      const { visible } = await game.lookAt(x, y);
      await game.assertShowsView();
      const view = `/v1/zones/level/view?x=${x}&y=${y}&width=390&height=844`;
      assert.equal(visible, (await game.server.json(view)).chunks.length);
    }
  });
}

test('a walk stays within 8 slots and 16.02 MB, and finds its chunks prefetched', async (t) => {
  const game = await play(t);
  await game.lookAt(10, 10);
  const walk = await game.run(async (game) => {
    const walk = { bitmaps: 0, megabytes: 0, late: 0 };
    for (let step = 1; step <= 200; step++) {
      game.camera = { wx: 10 + (80 * step) / 200, wy: 10 + (50 * step) / 200 };
      const { visible, blits } = game.frame();
      walk.late += visible - blits;
      await game.settle();
      walk.bitmaps = Math.max(walk.bitmaps, game.openBitmaps());
      walk.megabytes = Math.max(walk.megabytes, game.renderer.getMemoryUsage().totalMB);
    }
    return { ...walk, ...game.renderer.getStats() };
  });
  assert.equal(walk.bitmaps, 8);
  assert.equal(walk.megabytes, 16 + (120 * 90) / 2 ** 20);
  assert.ok(walk.evictions > 10);
  assert.ok(walk.late <= 2, `${walk.late} chunks came into view before they were loaded`);
  await game.assertShowsView();

  await game.run((game) => game.renderer.dispose());
  assert.equal(await game.run((game) => game.openBitmaps()), 0);
});

test('50 still frames fetch and decode nothing, even with too few slots', async (t) => {
  const game = await Game.open(t, site, servers[16]);
  for (const slots of [null, 3]) {
    await game.init({ zone: 'level', slots });
    const { visible } = await game.lookAt(48, 40);
    await game.requests();
    const still = await game.run(async (game) => {
      const still = { decodes: -game.seen.decodes, blits: 0 };
      for (let frame = 0; frame < 50; frame++) {
        still.blits += game.frame().blits;
        game.ctx.reset();
        await new Promise((resolve) => setTimeout(resolve));
      }
      still.decodes += game.seen.decodes;
      return still;
    });
    assert.ok(visible > 3);
    assert.deepEqual(still, { decodes: 0, blits: 50 * visible });
    assert.deepEqual(await game.requests(), []);
  }
});

test('a miss evicts the least recently used chunk', async (t) => {
  const game = await Game.open(t, site, servers[16]);
  await game.init({ zone: 'level', slots: 2 });
  await game.run((game) => (game.viewport = { clientWidth: 8, clientHeight: 8 }));
  for (const cx of [0, 1, 0, 2, 0, 1]) await game.lookAt(16 * cx + 8, 8);
  const fetched = (await game.requests()).flatMap((line) => line.match(/(?<=chunks\/)\d/) ?? []);
  assert.deepEqual(fetched, ['0', '1', '2', '1']);
});

test('the pool grows and shrinks with the viewport', async (t) => {
  const game = await play(t);
  const resize = (clientWidth, clientHeight) =>
    game.run(async (game, viewport) => {
      game.viewport = viewport;
      await game.settle();
      return game.openBitmaps();
    }, { clientWidth, clientHeight });
  await game.lookAt(60, 45);
  assert.ok((await resize(1920, 1080)) >= 14);
  assert.equal(await resize(880, 420), 8);
  await game.assertShowsView();
});

test('steady frames allocate nothing, from any source', async (t) => {
  const game = await play(t);
  await game.run((game) => {
    // The canvas is left out, since its own bookkeeping is not the client's.
    const transform = new DOMMatrix();
    const ctx = { canvas: { width: 390 }, getTransform: () => transform, drawImage() {} };
    game.drawFrames = function drawFrames(count) {
      for (let i = 0; i < count; i++) game.renderer.render(ctx, game.camera, game.viewport);
    };
  });

  for (const source of ['chunks', 'squares', 'atlas']) {
    await game.init({ zone: 'level', source });
    await game.lookAt(48.3, 40.6);
    // Until the engine has compiled the frame, it boxes the camera's fractions. The test's own
    // calls allocate a little, but the smallest object in each frame would be 12 bytes a frame.
    const frames = 50_000;
    const draw = () => game.run((game, count) => game.drawFrames(count), frames);
    let bytes;
    await until(
      async () => (bytes = await allocatedBy(game.page, draw)) < frames,
      () => `${frames} frames of ${source} without allocation; the last took ${bytes} bytes`,
    );
  }
});

/** Four chunks meet in the middle of each of these views. */
async function assertNoSeams(game) {
  for (const [x, y] of [[47.53, 47.41], [63.1, 31.77]]) {
    await game.lookAt(x, y);
    assert.equal(await game.gaps(), 0);
  }
}

for (const ratio of [1, 2, 2.625, 3]) {
  test(`solid ground has no seams at device pixel ratio ${ratio}`, async (t) => {
    const game = await play(t, { deviceScaleFactor: ratio });
    await assertNoSeams(game);
    const state = await game.run(({ canvas, ctx, renderer }) => ({
      width: canvas.width,
      smoothing: ctx.imageSmoothingEnabled,
      bufferBytes: renderer.getMemoryUsage().bufferBytes,
    }));
    const bufferBytes = Number.isInteger(ratio) ? 0 : 390 * 844 * 4;
    assert.deepEqual(state, { width: Math.round(390 * ratio), smoothing: true, bufferBytes });
  });
}

test('the buffer changes no pixel, and follows a change of scale', async (t) => {
  const game = await Game.open(t, site, servers[16]);
  const bufferBytes = () => game.run((game) => game.renderer.getMemoryUsage().bufferBytes);
  await game.init({ zone: 'level', buffer: 'always' });
  await game.lookAt(20, 20);
  await game.lookAt(0, 0);
  await game.assertShowsView();
  assert.ok((await bufferBytes()) > 0);

  await game.init({ zone: 'level' });
  await game.lookAt(0, 0);
  await game.run((game) => (game.scale = 1.25));
  await assertNoSeams(game);

  await game.init({ zone: 'level', buffer: 'never' });
  await game.lookAt(0, 0);
  assert.equal(await bufferBytes(), 0);
});

test('the module is the same client, and the script adds one global', async (t) => {
  const page = await openPage(t, site);
  const server = servers[16];
  const found = await page.evaluate(async (url) => {
    const names = Object.keys(window);
    const module = await import(`${url}/client.mjs`);
    const [first, second] = [module.default, module.TileMapRenderer.create()];
    first.configure({ server: url, zone: 'level' });
    second.configure({ server: new URL(url), zone: 'level' });
    await Promise.all([first.init(), second.init()]);
    await first.dispose();

    const canvas = document.body.appendChild(document.createElement('canvas'));
    do {
      second.render(canvas.getContext('2d'), { wx: 16, wy: 16 }, canvas);
      await new Promise(requestAnimationFrame);
    } while (second.getStats().blits < second.getStats().visible);
    const added = Object.keys(window).filter((name) => !names.includes(name));
    return { added, same: first === window.TileMapRenderer };
  }, server.url);
  assert.deepEqual(found, { added: ['TileMapRenderer'], same: true });
  await assertCanvasShows(page, server, '/v1/zones/level/view.png?x=16&y=16&width=300&height=150');
});

test('the page in docs/client.md works as written', async (t) => {
  const manual = fs.readFileSync(path.join(root, 'docs/client.md'), 'utf8');
  const [, html] = manual.match(/```html\n(<!doctype[^]*?)```/);
  const example = await serveSite(() => html.replaceAll('http://127.0.0.1:8080', server.url));
  const server = await startServer(['--allow-origin', example], { t });
  const page = await openPage(t, example, { expectedErrors: [status(404)] });
  const shows = async (x, y, revision) => {
    await page.waitForFunction((wanted) => {
      const stats = window.TileMapRenderer.getStats();
      return stats.revision === wanted && stats.blits > 0 && stats.loading === 0;
    }, revision);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await page.waitForFunction(() => window.TileMapRenderer.getStats().loading === 0);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    const view = `/v1/zones/example/view.png?x=${x}&y=${y}&width=390&height=600`;
    await assertCanvasShows(page, server, view);
  };

  await shows(20, 15, 1);
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Space');
  await shows(21, 15, 2);
  assert.equal((await server.bytes('/v1/zones/example/tiles.bin'))[15 * 40 + 21], 2);
});
