// The game's client on a packed folder, with no daemon behind it.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { form } from './support/api.js';
import { openPage, status } from './support/browser.js';
import { Game } from './support/game.js';
import { hostFolder } from './support/host.js';
import { untilText } from './support/page.js';
import { run, scratch, startServer, until } from './support/server.js';
import { project } from './support/tiled.js';

const TOWER = 5;

test('it draws a pack from either source, and fetches a spare tile on demand', async (t) => {
  const site = scratch({ 'index.html': '<!doctype html><title>Game</title>' });
  const map = path.join(scratch(project()), 'map.tmx');
  for (const source of ['squares', 'atlas']) {
    const packed = await run(['pack', map, '-o', path.join(site, source), '--source', source]);
    assert.equal(packed.status, 0, packed.stderr);
  }
  const host = await hostFolder(site);
  // The daemon only says what the frames should look like.
  const server = await startServer([], { t });
  await server.putZone('map', ...form(project()));
  const game = await Game.open(t, host.url, server, { expectedErrors: [status(404)] });

  for (const [folder, asked, used] of [
    ['squares', 'squares', 'squares'],
    ['./squares/', null, 'atlas'],
    [`${host.url}atlas`, 'squares', 'atlas'],
  ]) {
    const settings = { server: folder, zone: 'map', static: true, source: asked };
    assert.equal(await game.init(settings), true);
    assert.equal((await game.lookAt(7, 7)).source, used);
    await game.assertShowsView({ tolerance: 4 });
  }
  assert.ok((await game.requests()).every((line) => line.startsWith('GET /games/')));

  await game.call('setTile', 7, 7, TOWER);
  await server.edit('map', { x: 7, y: 7, tile: TOWER });
  await game.assertShowsView({ tolerance: 4 });
  assert.equal((await game.requests()).length, 2);
  assert.deepEqual(await game.call('getObjects'), []);

  assert.equal(await game.init({ server: 'atlas', zone: 'other', static: true }), false);
  assert.match((await game.errors()).join(), /^the pack has no such zone: .*zones\/other\.json/);
});

test("a pack's page shows the same view of a zone that came only at a second try", async (t) => {
  const site = scratch();
  const packed = await run(['pack', path.join(scratch(project()), 'map.tmx'), '-o', site]);
  assert.equal(packed.status, 0, packed.stderr);
  const host = await hostFolder(site);
  const page = await openPage(t, host.url, { expectedErrors: [status(503)] });
  const picture = async () => {
    await untilText(page, '[role=status]', /tiles$/);
    return page.locator('canvas').evaluate((canvas) => canvas.toDataURL());
  };
  const expected = await picture();

  await page.route(/zones\/map\.json/, (route) => route.fulfill({ status: 503 }), { times: 1 });
  await page.reload();
  await until(async () => (await picture()) === expected, 'the middle of the zone');
});
