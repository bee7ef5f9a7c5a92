// The game's client on squares: pixels, memory, and what it does while an image is on its way.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import vm from 'node:vm';
import { Game, PHONE, mixedTiles, shareGame } from './support/game.js';
import { until } from './support/server.js';

const LEVEL = { width: 120, height: 90, tiles: mixedTiles(120, 90) };
const SQUARES = { zone: 'level', source: 'squares' };

const { game, server, site } = await shareGame(PHONE);
await server.putZone('level', LEVEL);

const images = (requests) => requests.flatMap((line) => line.match(/squares\/[^.]+\.\w+/) ?? []);

/** Moves right by that many pixels, 16 at a time, without waiting for anything. */
function stepRight(pixels) {
  return game.run((game, pixels) => {
    for (let i = 0; i < pixels; i += 16) {
      game.camera = { wx: game.camera.wx + 0.25, wy: game.camera.wy - 0.25 };
      game.frame();
    }
  }, pixels);
}

for (const format of ['png', 'webp']) {
  test(`squares as ${format} equal view.png, and follow edits`, async () => {
    await game.init({ ...SQUARES, format });
    for (const [x, y] of [[0, 0], [119.5, 89.25], [63.27, 41.9]]) {
      await game.lookAt(x, y);
      await game.assertShowsView();
    }
    const tile = format === 'png' ? 'crystal' : 'chest';
    await game.reaches({ revision: (await server.edit('level', { x: 63, y: 42, tile })).revision });
    await game.assertShowsView();
    const fetched = images(await game.requests());
    assert.ok(fetched.length > 6 && fetched.every((name) => name.endsWith(format)));
  });
}

test('squares have no seams at any pixel ratio, and need no buffer for that', async () => {
  await game.reset({ clientWidth: 201, clientHeight: 150 });
  for (const source of ['squares', 'atlas']) {
    await game.init({ zone: 'level', source });
    for (const scale of [0.75, 1.25, 1.5, 2, 2.625, 3]) {
      await game.run((game, scale) => (game.scale = scale), scale);
      // Four squares meet at tile (48, 48).
      for (const [x, y] of [[47.53, 47.41], [48.9, 48.17], [48.02, 47.3]]) {
        assert.equal((await game.lookAt(x, y)).blits, 4);
        assert.equal(await game.gaps(), 0, `${source} at ${scale}`);
      }
      assert.equal((await game.call('getMemoryUsage')).bufferBytes, 0);
    }
  }
});

test('a walk holds 6 squares and 8 MB at most, and finds them decoded', async () => {
  await game.init(SQUARES, LEVEL);
  await game.lookAt(10, 10);
  const walk = await game.run(async (game) => {
    const walk = { bitmaps: 0, bytes: 0, encoded: 0, late: 0 };
    for (let step = 1; step <= 200; step++) {
      game.camera = { wx: 10 + (80 * step) / 200, wy: 10 + (50 * step) / 200 };
      walk.late += game.frame().missing;
      await game.settle();
      const { totalBytes, encodedBytes, chunks } = game.renderer.getMemoryUsage();
      walk.bitmaps = Math.max(walk.bitmaps, chunks);
      walk.bytes = Math.max(walk.bytes, totalBytes);
      walk.encoded = Math.max(walk.encoded, encodedBytes);
    }
    return walk;
  });
  assert.equal(walk.bitmaps, 6);
  assert.ok(walk.bytes <= 8_000_000 && walk.encoded > 0);
  assert.ok(walk.late <= 2, `${walk.late} squares came into view before they were decoded`);
  const fetched = images(await game.requests());
  assert.equal(new Set(fetched).size, fetched.length, 'a square was fetched twice');
});

test('what shows is never kept waiting by what lies ahead', async () => {
  await game.init(SQUARES);
  await game.lookAt(48, 48);
  const { held, release } = await game.hold(/squares\/[1-9]/);
  await stepRight(16);
  await until(() => held.length > 0);
  await game.lookAt(20, 70);
  await game.assertShowsView();
  release();
});

test('nothing is fetched ahead while something that shows is on its way', async () => {
  await game.init(SQUARES);
  const { held, release } = await game.hold(/squares\/-1\/2\./);
  await game.run((game) => Object.assign(game, { camera: { wx: 48, wy: 48 } }).frame());
  await game.reaches({ loading: 1 });
  await game.requests();
  await stepRight(64);
  assert.deepEqual(images(await game.requests()), []);
  release();
  await game.assertShowsView();
  assert.equal(held.length, 1);
  assert.notDeepEqual(images(await game.requests()), []);
});

for (const source of ['chunks', 'squares']) {
  test(`a coarse picture stands in for ${source} that have yet to come`, async () => {
    await game.init({ zone: 'level', source });
    const { release } = await game.hold(/\/(chunks|squares)\//);
    await game.run((game) => (game.camera = { wx: 60, wy: 45 }));
    await until(async () => (await game.run((game) => game.frame())) && (await game.gaps()) === 0);
    const { blits, missing, visible, loading } = await game.stats();
    assert.deepEqual({ blits, missing }, { blits: 0, missing: visible });
    assert.ok(loading > 0);
    release();
    await game.assertShowsView();
  });
}

test('on a slow link, the nearest squares around a standing camera are fetched too', async () => {
  await game.init(SQUARES);
  const { release } = await game.hold(/squares/);
  await game.run((game) => (game.camera = { wx: 48, wy: 48 }));
  await until(async () => (await game.run((game) => game.frame())) && (await game.gaps()) === 0);
  await game.run((game) => game.frame());
  release();
  const { visible, fetches, decodes } = await game.lookAt(48, 48);
  assert.deepEqual({ visible, fetches, decodes }, { visible: 4, fetches: 7, decodes: 4 });
});

test('toScreen() and toTile() agree with the picture, and with each other', async () => {
  await game.init(SQUARES);
  const view = [{ wx: 20.25, wy: 11.5 }, PHONE];
  assert.deepEqual(await game.call('toScreen', 20.25, 11.5, ...view), { x: 195, y: 422 });
  assert.deepEqual(await game.call('toScreen', 22, 11, ...view), { x: 267, y: 442 });
  assert.deepEqual(await game.call('toTile', 275, 442, ...view), {
    wx: 22.125,
    wy: 10.875,
    x: 22,
    y: 11,
  });
});

test('it works without OffscreenCanvas', async (t) => {
  const old = await Game.open(t, site, server);
  await old.run(() => delete window.OffscreenCanvas);
  for (const source of ['chunks', 'atlas']) {
    await old.init({ zone: 'level', source, buffer: 'always' });
    await old.assertShowsView();
  }
});

test('under Node, with no DOM, it loads, attaches and gives tiles', async () => {
  const script = String(await server.bytes('/client.js'));
  assert.equal(vm.runInNewContext(`${script} typeof TileMapRenderer.init`), 'function');
  vm.runInThisContext(script);
  const renderer = globalThis.TileMapRenderer;
  assert.deepEqual(renderer.toScreen(1, 0, { wx: 0, wy: 0 }, PHONE), { x: 227, y: 438 });
  renderer.configure({ server: server.url, zone: 'level', source: 'atlas' });
  assert.equal(await renderer.init(), true);
  renderer.setTile(1, 1, 'door');
  assert.deepEqual([renderer.getTile(0, 0), renderer.getTile(1, 1)], [2, 6]);
  renderer.render({}, { wx: 0, wy: 0 }, PHONE);

  renderer.configure({ server: server.url, zone: 'made' });
  await renderer.init([1, 4], 2, 1);
  renderer.render({}, { wx: 0, wy: 0 }, PHONE, 16.6);
  assert.equal(renderer.getStats().loading, 0);
  assert.equal(renderer.getTile(1, 0), 4);
  await renderer.dispose();
});
