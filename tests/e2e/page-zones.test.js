// The designers' page: making, uploading, saving and deleting zones.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { openPage, status } from './support/browser.js';
import { assertAccessible, Designer, submit, untilText, untilTiles } from './support/page.js';
import { decodePng, scratch, scratchFile, startServer, until } from './support/server.js';
import { layer, project, upload } from './support/tiled.js';

const MARKUP = '<img src=x onerror=alert(1)>';

function solid(...colour) {
  const image = new PNG({ width: 64, height: 32 });
  image.data.fill(Buffer.from([...colour, 255]));
  return PNG.sync.write(image);
}

function bitmap(red, green, blue) {
  const file = Buffer.alloc(54 + 64 * 32 * 3).fill(Buffer.of(blue, green, red), 54);
  file.write('BM');
  [file.length, 0, 54, 40, 64, 32, 1 + (24 << 16)].forEach((n, i) =>
    file.writeUInt32LE(n, 2 + 4 * i),
  );
  return file;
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
      tiles: ['green.bmp', 'R&D.png'].map((image, id) => ({ id, image })),
    }),
    'game/art/green.bmp': bitmap(0, 160, 0),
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
  await untilText(uploader, '.notice', /Uploaded Old-Cafe/);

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
  const save = (layers, remark = '') => {
    const image = (id, ...colour) => `<tile id="${id}"><image format="png">
      <data encoding="base64">${solid(...colour).toString('base64')}</data></image></tile>`;
    const xml = Object.entries(layers).map(([name, chunks]) =>
      `<layer name="${name}"><data encoding="csv">${chunks.map(chunk).join('')}</data></layer>`);
    return server.putZone('isle', `
      <map orientation="isometric" infinite="1" width="9" height="9" tilewidth="64" tileheight="32">
        <tileset firstgid="1" tilewidth="64" tileheight="32">
          ${image(0, 0, 160, 0)} ${image(1, 200, 0, 0)}
        </tileset>${xml.join('')}<!-- ${remark} -->
      </map>`, { headers: { 'content-type': 'application/xml' } });
  };
  await save({ sea: [[0, 1]], land: [[0, 0]] });
  const designer = await Designer.open(t, server, 'isle');
  const { page } = designer;
  await designer.seesServersPicture();

  const urls = [];
  page.on('request', (request) => urls.push(request.url()));
  await save({ sea: [[0, 1]], land: [[0, 0]] }, 'saved again');
  await untilText(page, '#history li:first-child', /Replaced/);
  assert.deepEqual(urls.filter((url) => url.includes('/map/')), []);

  const flashed = page.locator('.chunk-flash').waitFor({ state: 'attached' });
  await save({ sea: [[0, 2]], land: [[0, 0]] });
  await flashed;
  await designer.seesServersPicture();

  await page.getByRole('button', { name: 'land' }).click();
  const link = page.url();
  await page.getByLabel('Show sea').uncheck();
  await save({ bed: [[-32, 1]], sea: [[0, 2]], land: [[0, 0]] });
  await page.waitForURL(/&x=48&y=16&zoom=0&layers=0,2$/);
  await untilText(page, '#layers [aria-pressed=true]', /^land$/);

  // A link from before it grew shows the same spot. One that names no origin still works.
  await page.goto(link);
  await page.waitForURL(/&x=48&y=16&zoom=0$/);
  await page.goto(`${server.url}/#zone=isle&x=5&y=6&zoom=0`);
  await page.waitForURL(/&origin=-32,0&x=5&y=6&zoom=0$/);
});

test('a missing file can be added, and replacing a zone takes a tick', async (t) => {
  const server = await startServer([], { t });
  await server.putZone('Old-Cafe', { width: 2, height: 2 });
  const page = await openPage(t, server.url, { expectedErrors: [status(412, 422)] });
  await untilText(page, '#zone-facts', /^2 × 2/);
  const game = gameFolder();
  const files = ['maps/Old Café.tmx', 'art/set.tsj', 'art/R&D.png'];
  await page.locator('#upload').click();
  await page.locator('#upload-files').setInputFiles(files.map((file) => path.join(game, file)));
  await untilText(page, '#upload-summary', /^3 files/);
  await submit(page);
  await untilText(page, 'dialog[open] .problem', /green\.bmp.*not among the files/);
  await drop(page, path.join(game, 'art/green.bmp'));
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
  await untilText(page, '#zones', /^a\s2 × 2 · forest$/);
  await untilTiles(server, 'a', [0, 0], ['21', '45']);

  await untilText(page, '.notice', /Uploaded a/);
  await drop(page, path.join(folder, 'b.bin'));
  await dialog.getByLabel('Width').fill('3');
  await dialog.getByLabel('Height').fill('1');
  await submit(page);
  await untilText(page, '#zone-name', /^b$/);
  await untilTiles(server, 'b', [0, 0], ['123']);
});

test('an upload keeps the name that was typed, and that zone keeps its biome', async (t) => {
  const server = await startServer([], { t });
  await server.putZone('glade', { width: 3, height: 3, biome: 'forest' });
  await server.putZone('other', { width: 3, height: 3, fill: 5 });
  const page = await openPage(t, server.url);
  await untilText(page, '#zone-name', /^glade$/);
  await page.locator('#upload').click();
  await page.locator('#upload-dialog [name=zone]').fill('glade');
  await page.getByLabel('Replace the zone').check();
  await page.locator('#upload-files').setInputFiles(scratchFile('other.csv', '1,2\n'));
  await untilText(page, '#upload-summary', /^1 file/);
  await untilText(page, '#upload-outcome', /^Replaces the zone glade \(3 × 3, forest\)/);
  await assertAccessible(page);
  await submit(page);
  await untilText(page, '#zones', /^glade\s2 × 1 · forest\s+other\s3 × 3 · dungeon$/);
});

test('Cancel stops an upload, or says that it came too late', async (t) => {
  const server = await startServer([], { t });
  await server.putZone('big', { width: 3, height: 3 });
  const page = await openPage(t, server.url);
  const network = await page.context().newCDPSession(page);
  const begin = async () => {
    await page.locator('#upload').click();
    await page.getByLabel('Replace the zone').check();
    const rows = `${Array(500).fill(1)}\n`.repeat(500);
    await page.locator('#upload-files').setInputFiles(scratchFile('big.csv', rows));
    await untilText(page, '#upload-outcome', /^Replaces the zone big/);
    await submit(page);
  };
  const throttle = (uploadThroughput, latency) => {
    const conditions = { offline: false, downloadThroughput: -1, uploadThroughput, latency };
    return network.send('Network.emulateNetworkConditions', conditions);
  };
  await untilText(page, '#zone-facts', /^3 × 3/);
  await throttle(50_000, 0);
  await begin();
  await page.waitForFunction(() => document.querySelector('#upload-progress').value > 0);
  await page.keyboard.press('Escape');
  await untilText(page, '.notice', /upload was stopped/);
  assert.equal((await server.json('/v1/zones/big')).width, 3);

  // The list of zones is read before the dialog closes, so holding it keeps the dialog open.
  await throttle(-1, 0);
  const held = [];
  await page.route(/\/v1\/zones\?/, (route) => held.push(route));
  await begin();
  await until(async () => (await server.json('/v1/zones/big')).width === 500);
  await page.locator('#upload-progress:indeterminate').waitFor();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.unrouteAll();
  await Promise.allSettled(held.map((route) => route.continue()));
  await untilText(page, '.notice', /Cancel came too late/);
});

test("an imported zone's layer and its zip file go back as they came", async (t) => {
  const server = await startServer([], { t });
  const { name, path: zone } = await upload(server, project(layer({ name: 'on top' }, () => 6)));
  const page = await openPage(t, server.url);
  const download = async (kind) => {
    await page.locator('#download').click();
    await page.getByLabel(kind).check();
    return saved(page);
  };
  assert.equal((await download('Spreadsheet')).name, `${name}.ground.csv`);
  await page.getByRole('button', { name: 'on top' }).click();
  const sheet = await download('Spreadsheet');
  assert.equal(sheet.name, `${name}.on-top.csv`);
  await drop(page, scratchFile(sheet.name, String(sheet.bytes).replace('6', '7')));
  await page.getByLabel('Replace the zone').check();
  await untilText(page, '#upload-outcome', /^Replaces the layer on top of map\d+\.$/);
  await submit(page);
  await untilTiles(server, name, [0, 0], ['76'], 1);
  await untilTiles(server, name, [4, 4], ['12'], 0);

  await drop(page, scratchFile('again.zip', (await download('Tiled map')).bytes));
  await untilText(page, '#upload-outcome', /^Makes a new zone, again/);
  await submit(page);
  await untilText(page, '#zone-name', /^again$/);
  const picture = (of) => server.png(`${of}/preview.png`);
  assert.deepEqual(await picture('/v1/zones/again'), await picture(zone));
});
