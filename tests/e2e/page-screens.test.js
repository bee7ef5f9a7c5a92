// The designers' page on phones and short screens, by touch, and by the keyboard alone.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertAccessible, Designer, revisionOf, untilText, untilTiles } from './support/page.js';
import { startServer } from './support/server.js';

const server = await startServer();
after(() => server.stop());

const PHONE = { viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true };

async function openFloor(t, zone, options) {
  await server.putZone(zone, { width: 40, height: 40, fill: 'floor' });
  return Designer.open(t, server, zone, options);
}

/** Gives a function that says where all the fingers are now; with none, they are lifted. */
async function fingersOn(page) {
  const session = await page.context().newCDPSession(page);
  let down = 0;
  return (...points) => {
    const type =
      points.length === 0 ? 'touchEnd' : points.length > down ? 'touchStart' : 'touchMove';
    down = points.length;
    const touchPoints = points.map((point, id) => ({ ...point, id }));
    return session.send('Input.dispatchTouchEvent', { type, touchPoints });
  };
}

/** The controls that stick out of the screen's sides or are too small for a finger. */
function misfits(page) {
  return page.evaluate(() => {
    const within = document.querySelector('dialog[open]') ?? document;
    const controls = [...within.querySelectorAll('button, select, input, a, .swatch, form')];
    const faults = controls.filter((control) => {
      const { left, right, width, height } = (
        control.closest('label') ?? control
      ).getBoundingClientRect();
      return width > 0 && (left < 0 || right > innerWidth + 0.5 || Math.min(width, height) < 43.5);
    });
    const overflow = document.documentElement.scrollWidth > innerWidth ? ['the page'] : [];
    return [...overflow, ...faults.map((control) => control.outerHTML.slice(0, 80))];
  });
}

test('a second finger drops the stroke and zooms; one paints, and a tap reads', async (t) => {
  const designer = await openFloor(t, 'touched', PHONE);
  const { page, middle } = designer;
  const fingers = await fingersOn(page);
  const tap = (tile) => page.touchscreen.tap(designer.place(tile).x, designer.place(tile).y);
  await tap([17, 15]);
  await untilText(page, '#readout', /^Tile 17, 15\sChunk 1, 0\sfloor$/);

  await page.getByRole('button', { name: 'Palette' }).tap();
  await page.getByTitle('wall (code 2)').tap();
  await page.locator('#tabs').getByRole('button', { name: 'Palette' }).tap();
  await page.getByLabel('Flood fill').tap();
  await fingers({ ...middle, x: middle.x - 30 });
  for (const half of [30, 45, 60]) {
    await fingers({ ...middle, x: middle.x - half }, { ...middle, x: middle.x + half });
  }
  await fingers();
  await untilText(page, '#zoom-actual', /^200%$/);
  await page.waitForURL(/zoom=1$/);

  await page.getByLabel('Brush', { exact: true }).first().tap();
  await page.locator('#zoom-actual').tap();
  await page.waitForURL(/zoom=0$/);
  await fingers(designer.place([15, 16]));
  await fingers(designer.place([17, 16]));
  await fingers();
  await untilTiles(server, 'touched', [14, 16], ['12221']);
  assert.equal(await revisionOf(server, 'touched'), 2);
});

test('everything fits a small phone either way round, and the game fills it', async (t) => {
  const { page } = await openFloor(t, 'small', PHONE);
  await page.getByLabel('Select', { exact: true }).tap();
  await assertAccessible(page);
  for (const viewport of [PHONE.viewport, { width: 720, height: 360 }]) {
    await page.setViewportSize(viewport);
    for (const tab of await page.locator('#tabs button:visible').all()) {
      await tab.dispatchEvent('click');
      assert.ok(await page.locator(`#${await tab.getAttribute('aria-controls')}`).isVisible());
      assert.deepEqual(await misfits(page), []);
    }
    for (const id of ['more', 'create', 'upload', 'download', 'save', 'resize', 'help', 'play']) {
      await page.locator(`#${id}`).dispatchEvent('click');
      assert.deepEqual(await misfits(page), [], id);
      if (id === 'play') {
        assert.deepEqual(await page.locator('#screen').boundingBox(), { x: 0, y: 0, ...viewport });
      }
      await page.keyboard.press('Escape');
    }
  }

  await page.locator('#play').tap();
  const fingers = await fingersOn(page);
  await fingers({ x: 600, y: 180 });
  await untilText(page, '#play-camera', /^(1[7-9]|2\d)\.\d, 1?[0-5]\.\d$/);
  await fingers();
});

test('a short laptop screen has room for history, and opens the server panel', async (t) => {
  const { page } = await openFloor(t, 'laptop', { viewport: { width: 1366, height: 625 } });
  for (let x = 0; x < 12; x++) await server.edit('laptop', { x, y: 0, tile: 'lava' });
  await untilText(page, '#history', /^13\s/);
  const { y, height } = await page.locator('#history li').nth(6).boundingBox();
  assert.ok(y + height <= (await page.locator('#stats').boundingBox()).y, 'seven rows show');
  await page.getByRole('button', { name: 'Server' }).click();
  await untilText(page, '#stat-cache:visible', / of \d+ MiB$/);
  await assertAccessible(page);
});

test('after a click on a tool or a swatch, the arrows pan', async (t) => {
  const { page } = await openFloor(t, 'arrows');
  for (const [control, x] of [
    [page.getByRole('radio', { name: 'Brush' }), 19.75],
    [page.getByTitle('(code 2)'), 23.5],
  ]) {
    await control.click();
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('ArrowRight');
    await page.waitForURL(new RegExp(`&x=${x}&`));
  }
  assert.equal(await page.locator('#tools :checked').getAttribute('value'), 'brush');
  await untilText(page, '#chosen-tile', /^wall$/);
});

test('the keyboard alone inspects and paints with every tool, on any layout', async (t) => {
  const designer = await openFloor(t, 'keys');
  const { page } = designer;
  const holds = (...rows) => untilTiles(server, 'keys', [16, 16], rows);
  const hasFocus = (id) => page.evaluate((it) => document.activeElement.id === it, id);
  while (!(await hasFocus('map'))) await designer.press('Tab');
  const ring = await page
    .locator('#map')
    .evaluate((map) => getComputedStyle(map, '::after').boxShadow);
  assert.notEqual(ring, 'none');
  await designer.press('Enter');
  await untilText(page, '#readout', /^Tile 16, 16\sChunk 1, 1\sfloor$/);

  await designer.press('2', 'Enter', 'ArrowRight', 'ArrowRight');
  await page.keyboard.down('Shift');
  await designer.press('ArrowRight', 'ArrowDown');
  await page.keyboard.up('Shift');
  await holds('2122', '1112');

  // The key of R, on a Russian layout.
  await page.locator('#map').dispatchEvent('keydown', { key: 'к', code: 'KeyR' });
  await designer.press('3', 'ArrowLeft', 'Enter', 'ArrowLeft', 'ArrowDown', 'Enter');
  await holds('2122', '1332', '1331');
  await designer.press('f', '4', 'Enter');
  await holds('2122', '1442', '1441');
  await designer.press('ArrowLeft', 'ArrowUp', 'ArrowUp', 'i', 'Enter', 'l');
  await designer.press('Enter', 'ArrowDown', 'ArrowDown', 'Enter');
  await holds('2122', '2442', '2441');

  while (!(await hasFocus('palette'))) await designer.press('Tab');
  await designer.press('ArrowRight');
  await untilText(page, '#chosen-tile', /^path$/);
  await designer.press('Shift+ArrowDown');
  await untilText(page, '#chosen-tile', /^2 tiles$/);
});
