// The designers' page: the play view.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { status } from './support/browser.js';
import { assertAccessible, Designer, untilText } from './support/page.js';
import { GROUND_FIRST, push, rows } from './support/review.js';
import { decodePng, startServer, until } from './support/server.js';
import { crop } from './support/tiled.js';

const server = await startServer();
after(() => server.stop());
await server.putZone('hall', { width: 120, height: 90, fill: 'floor' });

/** The box, from the screen's middle, of the pixels that differ from view.png; null if none. */
async function characterBox(page, camera, width, height) {
  const view = new URLSearchParams({ ...camera, width, height });
  const expected = await server.png(`/v1/zones/hall/view.png?${view}`);
  const url = await page.locator('#screen').evaluate((canvas) => canvas.toDataURL());
  const screen = crop(decodePng(Buffer.from(url.split(',')[1], 'base64')), 0, 0, width, height);
  let box = null;
  for (let i = 0; i < width * height; i++) {
    if (screen.data.readUInt32LE(4 * i) === expected.data.readUInt32LE(4 * i)) continue;
    const [x, y] = [(i % width) - width / 2, Math.floor(i / width) - height / 2];
    box = { top: box?.top ?? y, bottom: y, reach: Math.max(box?.reach ?? 0, Math.abs(x)) };
  }
  return box;
}

test('a character stands in the picture, behind a wall, from every source', async (t) => {
  const camera = { x: 40, y: 40 };
  const { page } = await Designer.open(t, server, 'hall', { camera });
  const shows = (width, height, feet) =>
    until(async () => {
      const box = await characterBox(page, camera, width, height);
      return box?.reach < 16 && box.top > -48 && box.top < -30 && feet(box.bottom);
    }, 'the screen to be view.png and a character');
  await page.keyboard.press('p');
  await shows(390, 844, (bottom) => bottom > 2);
  const { chunks } = await server.json('/v1/zones/hall/view?x=40&y=40&width=390&height=844');
  await untilText(page, '#play-blits', new RegExp(`^${chunks.length}$`));
  await assertAccessible(page);

  await page.keyboard.press('r');
  await server.edit('hall', [{ x: 41, y: 40, h: 2, tile: 'wall' }, { x: 40, y: 41, tile: 'wall' }]);
  for (const source of ['chunks', 'squares', 'atlas']) {
    await page.getByLabel('Source').selectOption({ label: source });
    await shows(880, 420, (bottom) => bottom < 0);
  }
  const row = (source) => `${source}\\s\\d+ KiB\\s\\d+\\s[\\d.]+ MiB`;
  await untilText(
    page,
    '#play-figures',
    new RegExp(['chunks', 'squares', 'atlas'].map(row).join('\\s')),
  );
});

test('walls stop the character if the designer wants, and doors do not', async (t) => {
  await server.edit('hall', [
    { x: 21, y: 0, h: 90, tile: 'door' },
    { x: 23, y: 0, h: 90, tile: 'wall' },
  ]);
  const { page } = await Designer.open(t, server, 'hall', { camera: { x: 20, y: 60 } });
  await page.keyboard.down('p');
  await page.keyboard.down('p'); // held, it repeats
  await page.getByLabel('Stopped by').selectOption('tall tiles');
  await untilText(page, '#play-blits', /^[1-9]/);
  await page.locator('#screen').focus();
  await page.keyboard.down('d');
  await untilText(page, '#play-camera', /^22\.[3-5], 5[0-5]\.\d$/); // it slides along the wall
  await page.getByLabel('Stopped by').selectOption('nothing');
  await untilText(page, '#play-camera', /^2[4-9]\./);
  assert.ok(await page.locator('#flash').isChecked(), "D is not the map's shortcut here");
  await untilText(page, '#stat-cache', /^[\d.]+ KiB of \d+ MiB$/);
  await untilText(page, '#stat-bake', /^\d+\.\d\d ms$/);
});

test('the layer that stops the character is followed when its map is saved again', async (t) => {
  const [ground, rugs] = [rows('ground', '111 111'), rows('rugs', '000 000')];
  const walls = rows('walls', '010 010');
  await push(server, 'saved', [GROUND_FIRST, ground, rugs, walls]);
  const { page } = await Designer.open(t, server, 'saved', { camera: { x: 0, y: 1 } });
  await page.keyboard.press('p');
  await page.getByLabel('Stopped by').selectOption('any tile on walls');
  await page.locator('#screen').focus();

  let letThrough;
  const slowLink = new Promise((resolve) => (letThrough = resolve));
  await page.route(/atlas\.json/, (route) => slowLink.then(() => route.continue()));
  await push(server, 'saved', [GROUND_FIRST, ground, walls]);
  await page.locator('#play-walls option:checked[value="1"]').waitFor({ state: 'attached' });
  await page.keyboard.down('d');
  await untilText(page, '#play-problem', /^Waiting to learn where the walls are/);
  await untilText(page, '#play-camera', /^0\.0, 1\.0$/);
  letThrough();
  await untilText(page, '#play-camera', /^0\.[3-5], -0\.[3-5]$/); // in the wall's corner
  await push(server, 'saved', [GROUND_FIRST, ground]);
  await untilText(page, '#play-camera', /^2\./);
});

test('the screen says why it is empty, for as long as it is', async (t) => {
  const options = { expectedErrors: [status(503)] };
  const { page } = await Designer.open(t, server, 'hall', options);
  const contentType = 'application/problem+json';
  const json = { detail: 'too many bakes are waiting' };
  await page.route(/\/chunks\//, (route) => route.fulfill({ status: 503, contentType, json }));
  await page.keyboard.press('p');
  await untilText(page, '#play-problem:visible', /could not be loaded: too many bakes/);
  await page.route(/\/chunks\//, (route) => route.fulfill({ status: 503, body: '<h1>503</h1>' }));
  const busy = /^The map could not be loaded: the server replied with 503; it is busy or away\.$/;
  await untilText(page, '#play-problem:visible', busy);
  await page.unrouteAll();
  await page.locator('#play-problem').waitFor({ state: 'hidden' });
  await server.kill();
  assert.doesNotMatch(await untilText(page, '#play-problem', /cannot be reached/), /origin/);
});
