// The game's client and the designers' page in Firefox and WebKit: what could differ from Chromium.
import assert from 'node:assert/strict';
import path from 'node:path';
import { after, test } from 'node:test';
import { times } from './support/api.js';
import { hostFolder } from './support/host.js';
import { colourAt, project } from './support/push.js';
import { decodePng, root, run, sanitized, scratch, seeded } from './support/server.js';
import { startServer, until } from './support/server.js';
import { OTHER_BROWSERS, startBrowser } from './support/webdriver.js';

const VIEWPORT = { clientWidth: 390, clientHeight: 300 };
const SOURCES = ['chunks', 'squares', 'atlas'];
const CAMERA = { wx: 15.7, wy: 15.4 }; // where four diamonds meet, and four squares
const [FLOOR, WALL, WATER] = [1, 2, 4];

const folder = scratch({ 'index.html': '<!doctype html><canvas></canvas>' });
const host = await hostFolder(folder);
const server = await startServer(['--allow-origin', host.origin]);
after(() => server.stop());

const village = path.join(root, 'docs/example/maps/village.tmx');
await run(['push', village, '--server', server.url, '--zone', 'village']);
await run(['pack', village, '--source', 'squares', '-o', path.join(folder, 'maps')]);
const random = seeded(1);
await server.putZone('cave', { tiles: times(32, () => times(32, () => 1 + random(5))) });

/** Runs in the page. */
async function installGame(url, viewport, camera) {
  const { default: renderer } = await import(url);
  const canvas = document.querySelector('canvas');
  const ctx = canvas.getContext('2d');
  const image = Object.assign(document.createElement('canvas'), { width: 40, height: 40 });
  Object.assign(image.getContext('2d'), { fillStyle: '#f0f' }).fillRect(0, 0, 40, 40);

  window.renderer = renderer;
  window.attach = (settings, time = 0) => {
    renderer.configure({ ...settings, onError() {} });
    renderer.setTime(time);
    return renderer.init();
  };
  /** A frame that lacks nothing, as a data URL. */
  window.frame = async ({ scale = 1, actor }) => {
    for (;;) {
      canvas.width = Math.floor(viewport.clientWidth * scale);
      canvas.height = Math.floor(viewport.clientHeight * scale);
      ctx.scale(scale, scale);
      renderer.render(ctx, camera, viewport, actor && [{ ...actor, image }]);
      if (renderer.getStats().loading === 0) return canvas.toDataURL();
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
  };
}

async function openGame(browser) {
  await browser.goto(host.url);
  await browser.evaluate(installGame, `${server.url}/client.mjs`, VIEWPORT, CAMERA);
  return {
    async attach(settings) {
      const all = { server: server.url, ...settings };
      assert.equal(await browser.evaluate((given) => window.attach(given), all), true);
    },
    async frame(options = {}) {
      const url = await browser.evaluate((given) => window.frame(given), options);
      return decodePng(Buffer.from(url.split(',')[1], 'base64')).data;
    },
    call: (...args) => browser.evaluate((call, ...rest) => window.renderer[call](...rest), ...args),
  };
}

async function view(zone) {
  const size = `width=${VIEWPORT.clientWidth}&height=${VIEWPORT.clientHeight}`;
  const place = `x=${CAMERA.wx}&y=${CAMERA.wy}`;
  return (await server.png(`/v1/zones/${zone}/view.png?${place}&${size}`)).data;
}

function worstError(a, b) {
  return a.reduce((worst, byte, i) => Math.max(worst, Math.abs(byte - b[i])), 0);
}

function decibels(a, b) {
  const squares = a.reduce((sum, byte, i) => sum + (byte - b[i]) ** 2, 0);
  return 10 * Math.log10((255 ** 2 * 0.75 * a.length) / squares);
}

const CLIENT_CHECKS = {
  async 'every source and format shows view.png'(game) {
    const [cave, painted] = [await view('cave'), await view('village')];
    for (const source of SOURCES) {
      for (const format of ['png', 'webp']) {
        await game.attach({ zone: 'cave', source, format });
        assert.equal(worstError(await game.frame(), cave), 0, `built-in ${source} as ${format}`);
        await game.attach({ zone: 'village', source, format });
        const frame = await game.frame();
        const figures = [worstError(frame, painted), decibels(frame, painted)];
        const isClose = format === 'png' ? figures[0] <= 4 : figures[1] >= 27;
        assert.ok(isClose, `painted ${source} as ${format}: ${figures}`);
      }
    }
  },

  async 'there are no seams at fractional ratios'(game) {
    for (const source of SOURCES) {
      for (const scale of [1.25, 2.625]) {
        await game.attach({ zone: 'cave', source });
        const frame = await game.frame({ scale });
        assert.ok(frame.every((byte, i) => i % 4 < 3 || byte === 255), `${source} at ${scale}`);
      }
    }
  },

  async 'a wall covers an actor who is behind it, and no other'(game) {
    await server.putZone('yard', { tiles: times(32, () => times(32, () => FLOOR)) });
    await server.edit('yard', { x: 16, y: 16, tile: WALL });
    const scene = await view('yard');
    for (const source of SOURCES) {
      await game.attach({ zone: 'yard', source });
      const shown = async (wx, wy) => {
        const frame = await game.frame({ actor: { wx, wy } });
        const changed = times(frame.length / 4, (i) => frame.readUInt32BE(4 * i))
          .filter((pixel, i) => pixel !== scene.readUInt32BE(4 * i));
        assert.deepEqual([...new Set(changed)], [0xff00ffff], source);
        return changed.length;
      };
      assert.equal(await shown(16.6, 16.6), 1600, source);
      assert.ok((await shown(15.5, 15.5)) < 1600, source);
    }
  },

  async "a pack's tiles move, and a player can set one that the map lacks"(game) {
    await game.attach({ server: 'maps', static: true, zone: 'village', source: 'squares' });
    assert.ok(worstError(await game.frame(), await view('village')) <= 4);
    assert.equal((await game.call('getStats')).source, 'squares');
    await game.attach({ server: 'maps', static: true, zone: 'village' });
    const first = await game.frame();
    assert.ok(worstError(first, await view('village')) <= 4);
    await game.call('setTime', 400);
    const later = await game.frame();
    assert.ok(!later.equals(first));
    await game.call('setTile', 16, 15, 'open door', 'things');
    assert.ok(!(await game.frame()).equals(later));
  },

  async 'edits arrive, before and after the server restarts'(game) {
    const follows = async (x) => {
      await server.edit('pool', { x, y: 15, tile: WATER });
      const expected = await view('pool');
      await until(async () => (await game.frame()).equals(expected), `the edit at ${x}`);
    };
    for (const source of ['chunks', 'atlas']) {
      await server.putZone('pool', { tiles: times(32, () => times(32, () => FLOOR)) });
      await game.attach({ zone: 'pool', source });
      await follows(14);
      await server.restart();
      await follows(15);
      await until(async () => (await game.call('getStats')).connected);
      await follows(16);
    }
  },
};

/** Shows a zone at actual size, with tile (16, 16) in the middle of the map. */
async function openPage(browser, zone) {
  await browser.goto(`${server.url}/#zone=${zone}&x=16&y=16&zoom=0`);
  await browser.sees('#chosen-tile', /./);
  return browser;
}

function middleOfMap(browser) {
  return browser.evaluate(() => {
    const { x, y, width, height } = document.querySelector('#map').getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  });
}

/** Waits until `zone` has these tiles from (15, 16) on. */
function holds(zone, tiles) {
  const read = () => server.json(`/v1/zones/${zone}/tiles.json?region=15,16,${tiles.length},1`);
  return until(async () => String((await read()).tiles) === String(tiles), `${tiles} in ${zone}`);
}

async function paintThreeTiles(browser, tile) {
  await browser.click(`.swatch[title*="code ${tile}"]`);
  await browser.click('#tools label:has([value=brush])');
  const { x, y } = await middleOfMap(browser);
  await browser.drag({ x: x - 32, y: y - 16 }, { x, y }, { x: x + 32, y: y + 16 });
}

const submit = (browser) => browser.click('dialog[open] footer :last-child');

const PAGE_CHECKS = {
  async 'a stroke is painted, shown, reviewed and taken back'(browser, zone) {
    await server.putZone(zone, { width: 32, height: 32, fill: FLOOR });
    await paintThreeTiles(await openPage(browser, zone), WATER);
    await holds(zone, [WATER, WATER, WATER, FLOOR]);
    const { data } = await server.png(`/v1/zones/${zone}/view.png?x=16&y=16&width=1&height=1`);
    const middle = await middleOfMap(browser);
    await until(async () => {
      const screen = decodePng(await browser.screenshot());
      const at = 4 * (Math.round(middle.y) * screen.width + Math.round(middle.x));
      return worstError(data, screen.data.subarray(at, at + 4)) < 30;
    }, 'the water on the screen');

    await browser.click('#history [title^="Revision 2:"]');
    await browser.sees('#review-summary', /3 tiles on ground/);
    const drawn = () => [...document.querySelectorAll('#review-pictures img')]
      .filter((image) => image.naturalWidth > 1).length;
    await until(async () => (await browser.evaluate(drawn)) === 2, 'before and after');
    await browser.click('#take-back');
    await submit(browser);
    await holds(zone, [FLOOR, FLOOR, FLOOR]);
  },

  async 'a draft is painted and published'(browser, zone) {
    await server.putZone(zone, { width: 32, height: 32, fill: FLOOR });
    await server.putZone(`${zone}-draft`, { draft_of: zone });
    await paintThreeTiles(await openPage(browser, `${zone}-draft`), WALL);
    await holds(`${zone}-draft`, [WALL, WALL, WALL]);
    await holds(zone, [FLOOR, FLOOR, FLOOR]);
    await browser.click('#draft-publish');
    await submit(browser);
    await holds(zone, [WALL, WALL, WALL]);
  },

  async 'a map is uploaded with its art, and played'(browser, zone) {
    const game = scratch(project);
    const files = Object.keys(project).filter((name) => !name.includes('unused'));
    await (await openPage(browser, 'cave')).click('#upload');
    await browser.type('#upload-files', files.map((name) => path.join(game, name)).join('\n'));
    await browser.sees('#upload-summary', /^4 files/);
    const rename = (name) => (document.querySelector('dialog[open] [name=zone]').value = name);
    await browser.evaluate(rename, zone);
    await submit(browser);
    await browser.sees('#zone-facts', /^32 × 16/);
    assert.deepEqual(await colourAt(server, zone, 8), [90, 90, 90]);
    await browser.click('#play');
    await browser.sees('#play-blits', /[1-9]/);
  },
};

for (const name of Object.keys(OTHER_BROWSERS)) {
  test(name, { skip: sanitized }, async (t) => {
    const browser = await startBrowser(t, name);
    const game = await openGame(browser);
    for (const [title, check] of Object.entries(CLIENT_CHECKS)) {
      await t.test(title, () => check(game));
    }
    for (const [index, [title, check]] of Object.entries(PAGE_CHECKS).entries()) {
      await t.test(title, () => check(browser, `${name}-${index}`));
    }
  });
}
