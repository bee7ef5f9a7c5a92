// The designers' page: strokes, and undoing them.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { status } from './support/browser.js';
import { Designer, revisionOf, untilText, untilTiles } from './support/page.js';
import { startServer, until } from './support/server.js';

const server = await startServer();
after(() => server.stop());

async function openFloor(t, zone, options) {
  await server.putZone(zone, { width: 40, height: 40, fill: 'floor' });
  return Designer.open(t, server, zone, options);
}

test('a stroke in one page is one revision, and appears in another', async (t) => {
  const painter = await openFloor(t, 'shared');
  const watcher = await Designer.open(t, server, 'shared');
  await watcher.seesServersPicture();
  const before = await revisionOf(server, 'shared');
  const flashed = watcher.page.locator('.chunk-flash').waitFor({ state: 'attached' });

  await painter.page.getByTitle('wall (code 2)').click();
  await painter.drag([14, 15], [17, 15], [17, 17]);
  await untilTiles(server, 'shared', [13, 15], ['122221', '111121', '111121', '111111']);
  assert.equal(await revisionOf(server, 'shared'), before + 1);
  await flashed;
  await watcher.seesServersPicture();
  await painter.seesServersPicture();
  await untilText(watcher.page, '#history li:first-child', /6 tiles/);
});

test('a stroke goes out at once, and its sketch stays until the picture has it', async (t) => {
  const designer = await openFloor(t, 'slow');
  const { page } = designer;
  await designer.press('2');
  await designer.hover([16, 16]);
  await untilText(page, '#readout-cell', /^floor$/);
  const held = [];
  await page.route(/tiles\.json|\/map\//, (route) => held.push(route));
  await page.clock.install();
  await designer.drag([16, 16], [17, 16]);
  await untilText(page, '#history li:first-child', /2 tiles/);
  await page.mouse.move(0, 0);
  await page.clock.runFor(1000);
  const sketched = page.locator('.leaflet-sprites-pane img');
  assert.equal(await sketched.count(), 2);

  await page.unrouteAll();
  await Promise.allSettled(held.map((route) => route.continue()));
  await designer.seesServersPicture();
  assert.equal(await sketched.count(), 0);
});

test('rectangle, flood fill and picker work from the keyboard', async (t) => {
  const designer = await openFloor(t, 'tools');
  const holds = (...rows) => untilTiles(server, 'tools', [14, 14], rows);
  await designer.press('r', '2');
  await designer.drag([18, 17], [14, 14]);
  await designer.press('3');
  await designer.drag([15, 15], [17, 16]);
  await holds('222221', '233321', '233321', '222221');

  await server.edit('tools', { x: 18, y: 17, tile: 'path' }); // touches only by a corner
  await designer.press('f', '4');
  await designer.drag([16, 15]);
  await holds('222221', '244421', '244421', '222231');

  await designer.press('i');
  await designer.drag([18, 17]);
  await untilText(designer.page, '#chosen-tile', /^path$/);
  await designer.hover([19, 15]);
  await designer.page.mouse.down();
  await designer.press('Escape');
  await designer.page.mouse.up();
  await designer.drag([19, 14]);
  await holds('222223', '244421', '244421', '222231');

  await designer.page.keyboard.down('Space');
  await designer.drag([16, 16], [17, 16], [18, 16]);
  await designer.page.keyboard.up('Space');
  await designer.page.waitForURL((url) => !url.hash.includes('x=16&'));
  await holds('222223', '244421', '244421', '222231');
});

test("undo and redo leave other people's edits alone", async (t) => {
  const designer = await openFloor(t, 'undo', { expectedErrors: [status(404)] });
  const holds = (row) => untilTiles(server, 'undo', [14, 16], [row]);
  await server.edit('undo', { x: 15, y: 16, tile: 'path' });
  await designer.press('2');

  // An undo that overtakes its stroke waits for it.
  const before = await revisionOf(server, 'undo');
  const held = new Promise((resolve) => designer.page.route('**/tiles', resolve, { times: 1 }));
  await designer.drag([18, 16]);
  await designer.press('Control+z');
  await (await held).continue();
  await until(async () => (await revisionOf(server, 'undo')) === before + 2);
  await holds('131111');

  await designer.drag([14, 16], [18, 16]);
  await holds('222221');
  await server.edit('undo', [16, 19].map((x) => ({ x, y: 16, tile: 'lava' })));
  await server.edit('undo', { x: 18, y: 16, tile: 'floor' }); // as it was, so redo leaves it

  await designer.press('Control+z');
  await holds('135115');
  await untilText(designer.page, '.notice', /Left 1 tile alone/);
  await server.edit('undo', { x: 14, y: 16, tile: 'water' });
  await designer.press('Control+Shift+z');
  await holds('425215');
  await designer.page.locator('#redo:disabled').waitFor();

  // A colleague's wall crosses this one, where it finds wall already.
  await designer.drag([14, 19], [18, 19]);
  await untilTiles(server, 'undo', [14, 19], ['22222']);
  await server.edit('undo', { x: 16, y: 18, h: 3, tile: 'wall' });
  await designer.press('Control+z');
  await untilTiles(server, 'undo', [14, 18], ['11211', '11211', '11211']);
  await untilText(designer.page, '.notice', /Left 1 tile alone/);

  await designer.drag([14, 14]);
  await untilTiles(server, 'undo', [14, 14], ['2']);
  await server.delete('/v1/zones/undo');
  await untilText(designer.page, '#connection', /^Connected$/);
  assert.equal(await designer.page.locator('.notice').count(), 0);
  await server.putZone('undo', { width: 40, height: 40, fill: 'wall' });
  await untilText(designer.page, '#history', /^\d+\sCreated/);
  assert.ok(await designer.page.locator('#undo').isDisabled(), 'this is another zone');
});

test('a stroke of more patches than a batch may hold is still one revision', async (t) => {
  const side = 160;
  const checks = Array.from({ length: side ** 2 }, (_, i) => 3 + ((i + Math.floor(i / side)) % 2));
  await server.putZone('large', { width: side, height: side, tiles: checks });
  const designer = await Designer.open(t, server, 'large');
  await designer.press('r', '1');

  // From above the zone's top corner to below its bottom one.
  await designer.page.goto(`${server.url}/#zone=large&x=79.5&y=79.5&zoom=-4`);
  await untilText(designer.page, '#zoom-actual', /^6.3%$/);
  await designer.inOneStep(() => designer.drag([10, 10], [22, 22]));
  await untilTiles(server, 'large', [0, 0], Array(side).fill('1'.repeat(side)));
});

test('a stroke that meets an unseen edit skips it, says so, and can insist', async (t) => {
  const designer = await openFloor(t, 'race', { expectedErrors: [status(409)] });
  const { page } = designer;
  await designer.press('2');
  const held = new Promise((resolve) => page.route('**/tiles', resolve, { times: 1 }));
  await designer.drag([14, 16], [18, 16]);
  const stroke = await held;
  await server.edit('race', { x: 16, y: 16, tile: 'water' });
  await stroke.continue();
  await untilText(page, '.notice', /skipped 1 tile that someone else/);
  await untilTiles(server, 'race', [14, 16], ['22422']);
  await page.getByRole('button', { name: 'Paint over' }).click();
  await untilTiles(server, 'race', [14, 16], ['22222']);

  // After a resize, the same numbers would name other tiles.
  const late = new Promise((resolve) => page.route('**/tiles', resolve, { times: 1 }));
  await designer.drag([16, 18]);
  const overtaken = await late;
  await server.post('/v1/zones/race/resize', { x: -1, width: 41, height: 40 });
  await overtaken.continue();
  await untilText(page, '.notice', /stroke was not saved: .*resized/);
  await untilTiles(server, 'race', [15, 18], ['111']);
});

test('a write whose reply is lost is settled, and is made once', async (t) => {
  const designer = await openFloor(t, 'lost', { expectedErrors: [/ERR_FAILED/] });
  const { page } = designer;
  const first = await revisionOf(server, 'lost');
  for (const pattern of ['**/tiles', '**/take-back']) {
    await page.route(pattern, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  }
  await designer.press('2');
  await designer.drag([16, 16]);
  await untilTiles(server, 'lost', [16, 16], ['2']);
  await designer.press('Control+z');
  await designer.saved();
  await untilTiles(server, 'lost', [16, 16], ['1']);
  assert.equal(await revisionOf(server, 'lost'), first + 2);
  assert.equal(await page.locator('.notice').count(), 0);
  await designer.press('Control+y');
  await untilTiles(server, 'lost', [16, 16], ['2']);
});

test('a stroke that follows a slow pick paints what was picked', async (t) => {
  const designer = await openFloor(t, 'picked');
  const { page } = designer;
  await server.edit('picked', { x: 15, y: 15, tile: 'lava' });
  await untilText(page, '#history', /1 tile/);
  let release;
  const gate = new Promise((resolve) => (release = resolve));
  await page.route(/tiles\.json/, (route) => gate.then(() => route.continue()));
  await designer.press('2');
  await page.keyboard.down('Alt');
  await designer.drag([15, 15]);
  await page.keyboard.up('Alt');
  await designer.drag([17, 15]);
  release();
  await untilTiles(server, 'picked', [15, 15], ['515']);
});
