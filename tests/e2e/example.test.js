// The example game, played to its second zone from a pack, and the page that a pack comes with.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { openPage } from './support/browser.js';
import { canvasPixels } from './support/game.js';
import { hostFolder } from './support/host.js';
import { binary, root, run, scratch, startServer, until } from './support/server.js';

const SMALL = { viewport: { width: 320, height: 240 } };
const [KEY, DOOR, OPEN_DOOR, WALL] = [103, 97, 98, 90];

// The manual's commands, but for the web server.
const checkout = scratch();
fs.mkdirSync(path.join(checkout, 'build'));
fs.symlinkSync(binary, path.join(checkout, 'build/isobake'));
fs.symlinkSync(path.join(root, 'docs'), path.join(checkout, 'docs'));
const [, commands, served] = fs.readFileSync(path.join(root, 'docs/example.md'), 'utf8')
  .match(/```sh\n([^`]*)python3 -m http.server .*--directory (\S+)/);
execFileSync('bash', ['-e', '-c', commands], { cwd: checkout, stdio: 'pipe' });
const folder = path.join(checkout, served);
execFileSync('chmod', ['-R', 'u+w', folder]); // a release's sources are read-only

/** Runs in the page: a player who holds a finger down, in a game whose frames are 50 ms apart. */
function installPlayer() {
  let now = 0;
  window.requestAnimationFrame = (callback) => setTimeout(() => callback((now += 50)));
  const frame = () => new Promise((resolve) => setTimeout(resolve));
  const press = (clientX, clientY, buttons) =>
    dispatchEvent(new PointerEvent('pointermove', { clientX, clientY, buttons }));

  /** Heads straight for a tile, for at most so many frames. */
  window.headFor = async (x, y, frames = 20) => {
    const { hero } = await import('./game.js');
    const view = { clientWidth: innerWidth, clientHeight: innerHeight };
    while (frames-- > 0 && Math.hypot(hero.wx - x, hero.wy - y) > 0.15) {
      const goal = window.TileMapRenderer.toScreen(x, y, hero, view);
      press(goal.x, goal.y, 1);
      await frame();
    }
    press(0, 0, 0);
    return [Math.round(hero.wx), Math.round(hero.wy)];
  };

  /** Takes the shortest free way to a tile next to (x, y). */
  window.approach = async (x, y) => {
    const { hero, isFree } = await import('./game.js');
    const start = [Math.round(hero.wx), Math.round(hero.wy)];
    const ways = new Map([[String(start), [start]]]);
    for (const way of ways.values()) {
      const [atX, atY] = way.at(-1);
      if (Math.abs(atX - x) + Math.abs(atY - y) === 1) {
        for (const tile of way) await window.headFor(...tile);
        return;
      }
      for (const next of [[atX + 1, atY], [atX - 1, atY], [atX, atY + 1], [atX, atY - 1]]) {
        if (!ways.has(String(next)) && isFree(...next)) ways.set(String(next), [...way, next]);
      }
    }
    throw new Error(`there is no way to (${x}, ${y})`);
  };
}

async function play(t, url) {
  const page = await openPage(t, null, SMALL);
  await page.addInitScript(installPlayer);
  await page.goto(url);
  await page.getByRole('heading', { name: 'Mossbrook' }).waitFor();
  const headFor = (place) => page.evaluate((at) => window.headFor(...at), place);
  return {
    page,
    headFor,
    says: (text) => page.getByText(text).waitFor(),
    tileAt: (place) =>
      page.evaluate((at) => window.TileMapRenderer.getTile(...at, 'things'), place),
    find: (tile) => page.evaluate((wanted) => {
      const all = Array.from({ length: 900 }, (_, i) => [i % 30, Math.floor(i / 30)]);
      return all.find((at) => window.TileMapRenderer.getTile(...at, 'things') === wanted);
    }, tile),
    async walkTo(place) {
      await page.evaluate((at) => window.approach(...at), place);
      return headFor(place);
    },
  };
}

test('the key opens the door, and the stairs lead to the crypt and back', async (t) => {
  const host = await hostFolder(folder);
  const game = await play(t, host.url);
  const door = await game.find(DOOR);
  assert.notDeepEqual(await game.walkTo(door), door);
  await game.says('It is locked');

  await game.walkTo(await game.find(KEY));
  await game.says('key × 1');
  assert.deepEqual(await game.walkTo(door), door);
  assert.equal(await game.tileAt(door), OPEN_DOOR);

  await game.walkTo([20, 5]);
  await game.says('The crypt');
  await game.walkTo([3, 1]);
  await game.says('Mossbrook');
  await until(async () => (await game.tileAt(door)) === OPEN_DOOR);
  assert.equal(await game.find(KEY), undefined);
});

test("with ?live, a designer's wall stops the hero", async (t) => {
  const copy = scratch();
  fs.cpSync(folder, copy, { recursive: true });
  const host = await hostFolder(copy);
  const server = await startServer(['--allow-origin', host.origin], { t });
  const script = path.join(copy, 'game.js');
  fs.writeFileSync(script, String(fs.readFileSync(script)).replace('http://127.0.0.1:8080', server.url));
  assert.equal((await run(['push', path.join(copy, 'maps'), '--server', server.url])).status, 0);

  const game = await play(t, `${host.url}?live`);
  assert.deepEqual(await game.headFor([15, 14]), [15, 14]);
  await server.edit('village', { x: 15, y: 13, tile: WALL, layer: 'things' });
  await until(async () => (await game.tileAt([15, 13])) === WALL);
  assert.deepEqual(await game.headFor([15, 13]), [15, 14]);
});

test("a pack's own page shows each zone, moves, and then asks for nothing", async (t) => {
  const host = await hostFolder(path.join(folder, 'world'));
  const page = await openPage(t, `${host.url}#village`, SMALL);
  const settled = async (size) => {
    await page.getByText(size).waitFor();
    await page.waitForFunction(() => window.TileMapRenderer.getStats().loading === 0);
    return (await canvasPixels(page)).data;
  };
  const village = await settled('30 × 30 tiles');
  assert.ok(village.every((byte, i) => i % 4 < 3 || byte === 255), 'the middle has holes');

  await page.getByLabel('Zone').selectOption('crypt');
  await settled('19 × 14 tiles');
  await page.evaluate(() => window.TileMapRenderer.pause());
  const crypt = await settled('19 × 14 tiles');
  const asked = [...host.requests];
  await page.locator('canvas').press('ArrowDown');
  await until(async () => !(await canvasPixels(page)).data.equals(crypt));
  assert.deepEqual(host.requests, asked);
});
