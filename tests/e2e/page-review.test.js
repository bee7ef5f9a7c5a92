// The designers' page: history, comparisons and drafts.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openPage, status } from './support/browser.js';
import { assertAccessible, Designer, revisionOf, submit } from './support/page.js';
import { untilText, untilTiles } from './support/page.js';
import { startServer } from './support/server.js';

const server = await startServer();
after(() => server.stop());

const FLOOR = { width: 40, height: 40, fill: 'floor' };

function press(page, name) {
  return page.getByRole('button', { name, exact: true }).click();
}

test('a row says what changed and where, shows both sides, and takes it back', async (t) => {
  await server.putZone('seen', FLOOR);
  await server.edit('seen', { x: 29, y: 5, w: 3, tile: 'lava' });
  await server.edit('seen', { x: 31, y: 5, tile: 'water' });
  const designer = await Designer.open(t, server, 'seen');
  const { page } = designer;
  const row = page.getByTitle('Revision 2:');
  assert.match(await row.innerText(), /^2\s3 tiles\s.*\sground at 29–31, 5$/);

  await row.hover();
  const place = await row.boundingBox();
  await server.edit('seen', { x: 0, y: 0, tile: 'path' });
  await untilText(page, '#history-new', /^1 newer$/);
  assert.deepEqual(await row.boundingBox(), place);

  await row.click();
  await page.waitForURL(/&x=30&y=5&zoom=0&compare=1-2$/);
  await untilText(page, '#review-summary', /^3 tiles on ground, at 29–31, 5$/);
  await page.locator('#review-pictures img[src^="data:image/png"]').nth(1).waitFor();
  await assertAccessible(page);
  await page.locator('.changed').evaluate((outline) => (outline.style.display = 'none'));
  designer.camera = { x: 30, y: 5 };
  const options = { width: 128, height: 64 };
  await designer.seesServersPicture({ revision: 2 }, options);
  await page.getByLabel('Before').check();
  await designer.seesServersPicture({ revision: 1 }, options);
  await designer.press('2');
  await designer.drag([30, 6]);

  const colleague = await openPage(t, page.url());
  await untilText(colleague, '#review-summary', /^3 tiles on ground/);
  assert.ok(await colleague.getByLabel('Before').isChecked());
  assert.equal(await revisionOf(server, 'seen'), 4);

  await press(page, 'Take back this change');
  await submit(page);
  await untilText(page, '.notice', /2 tiles changed. Left 1 tile alone/);
  await untilTiles(server, 'seen', [29, 5], ['114']);
  await untilText(page, '#history li:first-child', /Took back 2/);
  await page.getByTitle('Revision 5:').click();
  await page.locator('#take-back').waitFor();
  assert.ok(await page.locator('#go-back').isHidden());
});

test('going back takes out only edits that were seen, and is what an undo undoes', async (t) => {
  await server.putZone('past', FLOOR);
  for (let x = 0; x < 35; x++) await server.edit('past', { x, y: 16, tile: 'water' });
  const designer = await Designer.open(t, server, 'past', { expectedErrors: [status(409)] });
  const { page } = designer;
  await designer.press('2');
  await designer.drag([15, 17]);
  await untilText(page, '#zone-facts', /revision 37$/);
  await page.locator('#history-more').click();
  await page.getByTitle('Revision 1:').click();
  await press(page, 'Go back to this revision');

  await server.edit('past', { x: 16, y: 17, tile: 'lava' });
  await untilText(page, '#zone-facts', /revision 38$/);
  await submit(page);
  await untilText(page, 'dialog[open] .problem', /Someone has just edited/);
  await submit(page);
  await untilText(page, '.notice', /37 tiles changed/);
  await untilText(page, '#history li:first-child', /Went back to 1/);
  await untilTiles(server, 'past', [15, 16], ['111', '111']);
  await designer.press('Control+z');
  await untilTiles(server, 'past', [15, 16], ['444', '251']);
});

test('revisions that have been folded away are not offered', async (t) => {
  const brief = await startServer(['--history', '3'], { t });
  await brief.putZone('brief', FLOOR);
  const { page } = await Designer.open(t, brief, 'brief', { expectedErrors: [status(404)] });
  for (let x = 0; x < 6; x++) await brief.edit('brief', { x, y: 0, tile: 'lava' });
  await untilText(page, '#history i', /^7\n6\n5$/);
  await page.goto(`${brief.url}/#zone=brief&compare=1-2`);
  await untilText(page, '.notice', /cannot be compared/);
  assert.ok(await page.locator('#review-bar').isHidden());
});

test('a draft is painted, compared, settled on the map, published and discarded', async (t) => {
  await server.putZone('town', FLOOR);
  const designer = await Designer.open(t, server, 'town', { expectedErrors: [status(404)] });
  const { page } = designer;
  await untilText(page, '#connection', /^Live$/);
  await page.locator('#start-draft').click();
  await submit(page);
  await untilText(page, '#draft-bar:visible', /^Draft of town/);
  await untilText(page, '#connection', /^Draft$/);
  await designer.ready();
  await designer.press('2');
  await designer.drag([14, 16], [18, 16]);
  await server.edit('town', [15, 17, 19].map((x) => ({ x, y: 16, tile: 'water' })));

  await press(page, 'Publish');
  await untilText(page, '#conflict-count', /^2 conflicts, 2 to settle/);
  await untilText(
    page,
    '#conflict-text',
    /^At 15, 16 on ground, live has water, and the draft wall/,
  );
  await untilText(page, '#review-summary', /^6 tiles on ground/);
  await untilTiles(server, 'town', [14, 16], ['141414']);
  await press(page, 'Keep live');
  await page.waitForURL(/&x=17&y=16&zoom=0&compare=live$/);
  await press(page, 'Publish');
  await untilText(page, '.notice', /Settle the conflicts first/);
  await page.mouse.click(designer.middle.x, designer.middle.y);
  await untilText(page, '#conflict-count', /all settled$/);
  assert.equal(await page.locator('.notice').count(), 0);
  await assertAccessible(page);

  await press(page, 'Publish');
  await untilText(page, '#confirm-text', /changes 4 tiles of town.*except the 1 tile where you/);
  await submit(page);
  await untilTiles(server, 'town', [14, 16], ['242224']);
  assert.equal(await revisionOf(server, 'town'), 3);

  await press(page, 'Discard');
  await submit(page);
  await untilText(page, '#history li:first-child', /Published town-draft/);
  await untilText(page, '#connection', /^Live$/);
  assert.equal((await server.get('/v1/zones/town-draft')).status, 404);
});
