// The designers' page: looking at a zone and its objects.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openPage, status } from './support/browser.js';
import { assertAccessible, Designer, untilText } from './support/page.js';
import { decodePng, startServer, until } from './support/server.js';
import { art, ground, tag, tilesets, tmx, upload } from './support/tiled.js';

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
  await designer.hover([16, 15]);
  await designer.press('ArrowDown');
  await reads(/^Tile 20, 19\s/);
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

  await other.goto(`${server.url}/#zone=hall&x=9&y=9&zoom=0`);
  await other.locator('#grid:not(:checked)').waitFor();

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

test('the map says that it is loading, and why not, until it has loaded', async (t) => {
  const page = await openPage(t, null, { expectedErrors: [status(503)] });
  const json = { detail: 'too many pictures are waiting' };
  await page.route(/\/map\//, (route) => route.fulfill({ status: 503, json }));
  await page.goto(`${server.url}/#zone=hall`);
  await page.locator('#loading').waitFor();
  await untilText(page, '.notice', /could not be drawn: too many pictures are waiting\.$/);
  await page.unrouteAll();
  await page.locator('#loading').waitFor({ state: 'hidden' });
  assert.equal(await page.locator('.notice').count(), 0);
});

test('objects are outlined, named, searched and read, over the background colour', async (t) => {
  const property = (name, type, value) => tag('property', { name, type, value });
  const chest = {
    id: 1,
    name: '&lt;i>chest&lt;/i>',
    type: 'loot',
    x: 96,
    y: 96,
    width: 32,
    height: 32,
  };
  const objects = tag(
    'objectgroup',
    { name: 'things' },
    tag('object', { id: 2, name: 'arena', x: 32, y: 32, width: 192, height: 192 }),
    tag('object', chest, tag('properties', {}, property('gold', 'int', 25))),
    tag('object', { id: 3, name: 'spawn', x: 400, y: 400 }, tag('point')),
  );
  const trap = tag('object', { id: 4, name: 'trap', x: 64, y: 64 }, tag('point'));
  const unseen = tag('objectgroup', { name: 'secrets', visible: 0 }, trap);
  const map = tmx({ backgroundcolor: '#336699' }, tilesets, ground, objects, unseen);
  const { name } = await upload(server, { ...art, 'map.tmx': map });
  const designer = await Designer.open(t, server, name, { camera: { x: 3, y: 3 } });
  const { page } = designer;
  await untilText(page, '.object-name', /^arena\n<i>chest<\/i>/);
  const clip = { ...designer.place([-2, 1]), width: 1, height: 1 };
  assert.deepEqual([...decodePng(await page.screenshot({ clip })).data], [0x33, 0x66, 0x99, 255]);

  await designer.drag([3, 3]);
  await untilText(page, '#object', /^<i>chest<\/i>\s+Class\sloot\s[^]*Tile\s3, 3\s[^]*gold\s25$/);
  await assertAccessible(page);
  await page.getByLabel('Find an object').fill('GOLD 25');
  await untilText(page, '#objects li', /^<i>chest<\/i>\sloot$/);
  await page.getByLabel('Find an object').fill('trap');
  await untilText(page, '#objects li', /^trap\ssecrets, hidden$/);
  await page.getByLabel('Find an object').fill('dragon');
  await untilText(page, '#objects-note:visible', /No object matches/);
  await page.getByLabel('Find an object').fill('spawn');
  await page.locator('#objects button').click();
  await untilText(page, '#object h3', /^spawn$/);
  await page.waitForURL(/&x=12&y=1[12]/);
});
