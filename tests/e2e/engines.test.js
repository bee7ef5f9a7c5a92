// The recipes of docs/engines.md, as written, with the real PixiJS and Phaser.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { openPage } from './support/browser.js';
import { hostFolder } from './support/host.js';
import { decodePng, root, run, scratch, startServer, until } from './support/server.js';

const [WIDTH, HEIGHT] = [640, 480];
const TREE = 85;

const folder = scratch();
const host = await hostFolder(folder);
const server = await startServer(['--allow-origin', host.origin]);
after(() => server.stop());

const manual = fs.readFileSync(path.join(root, 'docs/engines.md'), 'utf8');
for (const [, name, code] of manual.matchAll(/`([\w-]+\.(?:js|html))`.*\n\n```\w+\n([^]*?)```\n/g)) {
  fs.writeFileSync(path.join(folder, name), code.replaceAll('http://127.0.0.1:8080', server.url));
}
for (const file of ['pixi.js/dist/pixi.min.mjs', 'phaser/dist/phaser.esm.min.js']) {
  const installed = path.join(root, 'tests/node_modules', file);
  fs.symlinkSync(installed, path.join(folder, path.basename(file)));
}

/** With no GPU, a frame is dear. So the engines draw only when a test looks. */
function holdFrames() {
  let waiting = [];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.drawFrame = () => {
    const due = waiting;
    waiting = [];
    for (const callback of due) callback(performance.now());
    return document.querySelector('canvas')?.toDataURL();
  };
}

async function open(t, name) {
  const maps = path.join(root, 'docs/example/maps');
  assert.equal((await run(['push', maps, '--server', server.url])).status, 0);
  const page = await openPage(t);
  await page.addInitScript(holdFrames);
  await page.goto(host.url + name);
  return async () => {
    const url = await until(() => page.evaluate('drawFrame()'));
    return decodePng(Buffer.from(url.split(',')[1], 'base64')).data;
  };
}

function countPixels(isCounted) {
  let count = 0;
  for (let at = 0; at < 4 * WIDTH * HEIGHT; at += 4) count += isCounted(at) ? 1 : 0;
  return count;
}

const differ = (a, b) => (at) => [0, 1, 2].some((i) => Math.abs(a[at + i] - b[at + i]) > 4);

/** Waits for a frame in which at most `allowed` pixels differ from the server's view. */
async function shows(look, x, y, allowed) {
  const size = `width=${WIDTH}&height=${HEIGHT}`;
  const view = (await server.png(`/v1/zones/village/view.png?x=${x}&y=${y}&${size}`)).data;
  let wrong;
  return until(async () => {
    const frame = await look();
    wrong = countPixels((at) => view[at + 3] === 255 && differ(frame, view)(at));
    return wrong <= allowed && frame;
  }, () => `a frame like the view; ${wrong} pixels differ`);
}

for (const engine of ['pixi', 'phaser']) {
  test(`${engine} draws the atlas, animated, with a character among the trees`, async (t) => {
    const look = await open(t, `${engine}-atlas.html`);
    // The character and whatever moves may differ.
    const frame = await shows(look, 15, 13, 3000);
    const character = countPixels((at) => frame.readUInt32BE(at) === 0xff00ffff);
    assert.equal(character, 16 * 40);
    await until(async () => countPixels(differ(frame, await look())) > 0, 'the water to move');
  });

  test(`${engine} draws the squares, and follows an edit`, async (t) => {
    const look = await open(t, `${engine}-squares.html`);
    await shows(look, 12.5, 12.5, 0);
    const { changed } = await server.edit('village', { x: 15, y: 14, tile: TREE, layer: 'things' });
    assert.equal(changed, 1);
    await shows(look, 12.5, 12.5, 0);
  });
}
