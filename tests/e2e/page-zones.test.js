// The designers' page: making, uploading, saving and deleting zones.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { openPage, status } from './support/browser.js';
import { Designer, submit, untilText, untilTiles } from './support/page.js';
import { decodePng, scratch, startServer } from './support/server.js';

const MARKUP = '<img src=x onerror=alert(1)>';

function solid(...colour) {
  const image = new PNG({ width: 64, height: 32 });
  image.data.fill(Buffer.from([...colour, 255]));
  return PNG.sync.write(image);
}

/** A game's folder with a map, as an editor on Windows may leave it. Layer 0 is "1". */
function gameFolder() {
  const layer = (name, cell, offset = 0) =>
    `<layer name="${name}" width="32" height="32" offsety="${offset}">
      <data encoding="csv">${Array(32 * 32).fill(cell)}</data></layer>`;
  const folder = scratch({
    'game/maps/Old Café.tmx': Buffer.from(`\ufeff<?xml version="1.0"?>
      <map orientation="isometric" width="32" height="32" tilewidth="64" tileheight="32">
        <tileset firstgid="1" source="..\\art\\Set.tsj"/>
        ${layer('1', 1)} ${layer(MARKUP.replace('<', '&lt;'), 0, -32)}
        <objectgroup name="notes"><object id="1" x="9" y="9" width="9" height="9"/></objectgroup>
      </map>`, 'utf16le'),
    'game/art/set.tsj': JSON.stringify({
      tilewidth: 64,
      tileheight: 32,
      tiles: ['green.png', 'R&D.png'].map((image, id) => ({ id, image })),
    }),
    'game/art/green.png': solid(0, 160, 0),
    'game/art/R&D.png': solid(200, 0, 0),
    'game/art/unused.png': solid(0, 0, 0),
    'game/package.json': '{"name": "game"}',
  });
  return path.join(folder, 'game');
}

/** As from the file manager, so that folders arrive as folders. */
async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 300, y: 100, data });
  }
}

async function saved(page) {
  const [download] = await Promise.all([page.waitForEvent('download'), submit(page)]);
  return { name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path()) };
}

test('a zone is created, duplicated, saved and deleted', async (t) => {
  const server = await startServer([], { t });
  const page = await openPage(t, server.url, { expectedErrors: [status(404, 412, 422)] });
  const field = (label) => page.locator('dialog[open]').getByLabel(label);
  const refused = async (pattern) => {
    await submit(page);
    await untilText(page, 'dialog[open] .problem', pattern);
  };
  await untilText(page, '#empty', /no zones yet/);
  await page.locator('#create').click();
  await field('Name').fill('..');
  await refused(/letter or digit first/);
  await field('Name').fill('pond');
  await field('Width').fill('5000');
  await refused(/5000.*2048/);
  await field('Width').fill('3');
  await field('Height').fill('2');
  await field('Fill with').selectOption('water');
  await submit(page);
  await untilText(page, '#zone-name', /^pond$/);
  await page.waitForFunction(() => document.querySelector('#zones img').naturalWidth === 176);

  await page.locator('#duplicate').click();
  await field('Name').fill('pond');
  await refused(/already a zone called pond/);
  await field('Name').fill('tarn');
  await submit(page);
  await untilText(page, '#zone-name', /^tarn$/);

  await page.locator('#download').click();
  await field('Spreadsheet').check();
  assert.deepEqual(await saved(page), { name: 'tarn.csv', bytes: Buffer.from('4,4,4\n4,4,4\n') });
  await page.locator('#save').click();
  const picture = await saved(page);
  assert.equal(picture.name, 'tarn.png');
  assert.deepEqual(decodePng(picture.bytes), await server.png('/v1/zones/tarn/preview.png'));

  await page.locator('#delete').click();
  await submit(page);
  await untilText(page, '#zone-name', /^pond$/);
  assert.equal((await server.get('/v1/zones/tarn')).status, 404);
  await server.delete('/v1/zones/pond');
  await untilText(page, '#empty', /no zones yet/);
});

test('a dropped folder becomes a zone whose layers can be hidden and painted', async (t) => {
  const server = await startServer([], { t });
  const uploader = await openPage(t, server.url);
  await untilText(uploader, '#empty', /no zones yet/);
  await drop(uploader, gameFolder());
  await untilText(uploader, '#upload-summary', /^4 files to send/);
  assert.equal(await uploader.locator('[name=map] option').count(), 1);
  await submit(uploader);
  await untilText(uploader, '.notice', /Uploaded Old-Cafe, with warnings:\n.*shape/);

  const designer = await Designer.open(t, server, 'Old-Cafe');
  const { page } = designer;
  await page.getByRole('button', { name: MARKUP }).click();
  assert.equal(await page.locator('#layers img').count(), 0);
  await page.getByTitle('(code 2)').click();
  await designer.drag([15, 15]); // the layer is drawn one tile's height up
  await untilTiles(server, 'Old-Cafe', [15, 15], ['00', '02'], MARKUP);
  await untilTiles(server, 'Old-Cafe', [15, 15], ['11', '11'], 0);
  await designer.seesServersPicture();

  await page.getByLabel(`Show ${MARKUP}`).uncheck();
  await designer.seesServersPicture({ layers: 0 });
  await page.reload();
  await page.getByLabel('Show 1').waitFor();
  await designer.seesServersPicture({ layers: 0 });
});

test('a map that is saved again keeps the view, the layers and unchanged pictures', async (t) => {
  const server = await startServer([], { t });
  const chunk = ([x, tile]) =>
    `<chunk x="${x}" y="0" width="32" height="32">${Array(32 * 32).fill(tile)}</chunk>`;
  const save = (layers) => {
    const image = (id, ...colour) => `<tile id="${id}"><image format="png">
      <data encoding="base64">${solid(...colour).toString('base64')}</data></image></tile>`;
    const xml = Object.entries(layers).map(([name, chunks]) =>
      `<layer name="${name}"><data encoding="csv">${chunks.map(chunk).join('')}</data></layer>`);
    return server.putZone('isle', `
      <map orientation="isometric" infinite="1" width="9" height="9" tilewidth="64" tileheight="32">
        <tileset firstgid="1" tilewidth="64" tileheight="32">
          ${image(0, 0, 160, 0)} ${image(1, 200, 0, 0)}
        </tileset>${xml.join('')}
      </map>`, { headers: { 'content-type': 'application/xml' } });
  };
  await save({ sea: [[0, 1]], land: [[0, 0]] });
  const designer = await Designer.open(t, server, 'isle');
  const { page } = designer;
  await designer.seesServersPicture();

  const urls = [];
  page.on('request', (request) => urls.push(request.url()));
  await save({ sea: [[0, 1]], land: [[0, 0]] });
  await untilText(page, '#history li:first-child', /Replaced/);
  assert.deepEqual(urls.filter((url) => url.includes('/map/')), []);

  const flashed = page.locator('.chunk-flash').waitFor({ state: 'attached' });
  await save({ sea: [[0, 2]], land: [[0, 0]] });
  await flashed;
  await designer.seesServersPicture();

  await page.getByRole('button', { name: 'land' }).click();
  await page.getByLabel('Show sea').uncheck();
  await save({ bed: [[-32, 1]], sea: [[0, 2]], land: [[0, 0]] });
  await page.waitForURL(/&x=48&y=16&zoom=0&layers=0,2$/);
  await untilText(page, '#layers [aria-pressed=true]', /^land$/);
});

test('a missing file can be added, and replacing a zone takes a tick', async (t) => {
  const server = await startServer([], { t });
  await server.putZone('Old-Cafe', { width: 2, height: 2 });
  const page = await openPage(t, server.url, { expectedErrors: [status(412, 422)] });
  await untilText(page, '#zone-facts', /^2 × 2/);
  const game = gameFolder();
  const files = ['maps/Old Café.tmx', 'art/set.tsj', 'art/green.png'];
  await page.locator('#upload').click();
  await page.locator('#upload-files').setInputFiles(files.map((file) => path.join(game, file)));
  await untilText(page, '#upload-summary', /^3 files/);
  await submit(page);
  await untilText(page, 'dialog[open] .problem', /R&D\.png.*not among the files/);
  await drop(page, path.join(game, 'art/R&D.png'));
  await untilText(page, '#upload-summary', /^4 files/);
  await submit(page);
  await untilText(page, 'dialog[open] .problem', /already a zone called Old-Cafe/);
  await page.getByLabel('Replace the zone').check();
  await submit(page);
  await untilText(page, '#zone-facts', /^32 × 32/);
  await untilText(page, '#layers', /^1$/m);
});

test('a spreadsheet and a raw grid are uploaded with their biome', async (t) => {
  const server = await startServer([], { t });
  const page = await openPage(t, server.url);
  await untilText(page, '#empty', /no zones yet/);
  const folder = scratch({ 'a.CSV': '\ufeffWall;floor\r\n4;5\r\n', 'b.bin': Buffer.of(1, 2, 3) });
  const dialog = page.locator('#upload-dialog');
  await drop(page, path.join(folder, 'a.CSV'));
  await dialog.getByLabel('Biome').selectOption('forest');
  await submit(page);
  await untilText(page, '#zones', /^a\s2 × 2\sforest$/);
  await untilTiles(server, 'a', [0, 0], ['21', '45']);

  await untilText(page, '.notice', /Uploaded a/);
  await drop(page, path.join(folder, 'b.bin'));
  await dialog.getByLabel('Width').fill('3');
  await dialog.getByLabel('Height').fill('1');
  await submit(page);
  await untilText(page, '#zone-name', /^b$/);
  await untilTiles(server, 'b', [0, 0], ['123']);
});
