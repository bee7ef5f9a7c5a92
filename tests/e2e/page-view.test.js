// The designers' page: looking at a zone, and playing in it.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openPage } from './support/browser.js';
import { Designer, untilText } from './support/page.js';
import { decodePng, startServer, until } from './support/server.js';

const server = await startServer();
after(() => server.stop());
await server.putZone('hall', { width: 120, height: 90, fill: 'floor' });
await server.edit('hall', { x: 16, y: 15, tile: 'lava' });

test('the readout names the diamond under the pointer, its chunk and its tile', async (t) => {
  const designer = await Designer.open(t, server, 'hall');
  const reads = (pattern) => untilText(designer.page, '#readout', pattern);
  await designer.hover([16, 15], -28, 0);
  await reads(/^Tile 16, 15\sChunk 1, 0\slava$/);
  await designer.hover([16, 15], -20, -10);
  await reads(/^Tile 15, 15\sChunk 0, 0\sfloor$/);
  await server.edit('hall', { x: 15, y: 15, tile: 'door' });
  await reads(/door$/);
});

test('the URL restores the view, and nonsense in it shows the whole zone', async (t) => {
  const { page, ...designer } = await Designer.open(t, server, 'hall');
  await page.keyboard.press('g');
  await page.mouse.move(designer.middle.x + 96, designer.middle.y + 48);
  await page.mouse.wheel(0, -200);
  const zoom = await untilText(page, '#zoom-actual', /^(?!100%)/);
  await page.waitForURL(/zoom=(?!0&).*grid=1/);

  // Zooming keeps the tile under the pointer where it is.
  const other = await openPage(t, page.url(), { viewport: page.viewportSize() });
  await untilText(other, '#zoom-actual', new RegExp(`^${zoom}$`));
  await other.mouse.move(designer.middle.x + 96, designer.middle.y + 48);
  await untilText(other, '#readout-tile', /^19, 16$/);
  assert.notEqual(await other.locator('.chunk-grid').getAttribute('d'), 'M0 0');

  await other.goto(`${server.url}/#zone=hall&x=1e99&y=no&zoom=`);
  await untilText(other, '#zoom-actual', /^[5-8]\.\d%$/);
});

test('solid ground has no seams at a fractional zoom on a dense screen', async (t) => {
  await server.putZone('lake', { width: 60, height: 60, fill: 'lava' });
  const options = { viewport: { width: 1100, height: 600 }, deviceScaleFactor: 1.25 };
  const page = await openPage(t, `${server.url}/#zone=lake&x=30&y=30&zoom=-0.25`, options);
  const clip = { x: 300, y: 140, width: 450, height: 360 };
  const over = async (colour) => {
    await page.locator('#map').evaluate((map, to) => (map.style.background = to), colour);
    return decodePng(await page.screenshot({ clip })).data;
  };
  await until(async () => {
    const [dark, light] = [await over('black'), await over('white')];
    return dark.every((value, i) => Math.abs(value - light[i]) <= 4);
  }, 'the background not to show through');
});

test('a changed biome changes the picture and the palette', async (t) => {
  const biome = (name, main) => ({ tiles: [{ code: 1, name, colours: { main } }] });
  assert.equal((await server.put('/v1/biomes/field', biome('grass', '#30a040'))).status, 201);
  await server.putZone('field', { width: 40, height: 40, biome: 'field', fill: 1 });
  const designer = await Designer.open(t, server, 'field');
  await untilText(designer.page, '#history', /Created/);
  await server.put('/v1/biomes/field', biome('snow', '#f0f0ff'));
  await untilText(designer.page, '#palette', /snow/);
  await designer.seesServersPicture();
});

test('the play view runs the client, walks, turns and lets go', async (t) => {
  const { page } = await Designer.open(t, server, 'hall', { camera: { x: 40, y: 40 } });
  await page.keyboard.press('p');
  for (const [width, height] of [[390, 844], [880, 420]]) {
    const view = `x=40&y=40&width=${width}&height=${height}`;
    const { chunks } = await server.json(`/v1/zones/hall/view?${view}`);
    await untilText(page, '#play-blits', new RegExp(`^${chunks.length}$`));
    await untilText(page, '#play-memory', /^1?\d(\.\d+)? MiB$/);
    const expected = await server.png(`/v1/zones/hall/view.png?${view}`);
    await until(async () => {
      const url = await page.locator('#screen').evaluate((canvas) => canvas.toDataURL());
      return decodePng(Buffer.from(url.split(',')[1], 'base64')).data.equals(expected.data);
    }, 'the screen to equal view.png');
    await page.keyboard.press('r');
  }

  await page.keyboard.down('d');
  await untilText(page, '#play-camera', /^4[1-9]\.\d, 3\d\.\d$/);
  await page.keyboard.up('d');
  assert.ok(await page.locator('#flash').isChecked(), "D is not the map's shortcut here");
  await untilText(page, '#stat-cache', /^[\d.]+ KiB of 16 MiB$/);
  await untilText(page, '#stat-bake', /^\d+\.\d\d ms$/);

  await page.keyboard.press('Escape');
  await until(async () => (await server.json('/v1/stats')).subscribers === 1);
});
