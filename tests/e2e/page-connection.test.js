// The designers' page: tokens, a server that goes away, and a proxy's path prefix.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { test } from 'node:test';
import { openPage, status } from './support/browser.js';
import { Designer, submit, untilText, untilTiles } from './support/page.js';
import { scratchFile, startServer, until } from './support/server.js';

const FLOOR = { width: 40, height: 40, fill: 'floor' };
const TOKEN = '0123456789abcdef0123456789abcdef';
const AUTHOR = '<b>level-team</b>';

function startGuarded(t, ...flags) {
  const file = scratchFile('tokens', `${AUTHOR} ${TOKEN}\n`);
  return startServer(['--token-file', file, ...flags], { t, token: TOKEN });
}

async function enterToken(page, token) {
  await page.locator('[name=token]').fill(token);
  await submit(page);
}

test('while the server is gone strokes wait, counted, and are saved when it is back', async (t) => {
  const server = await startServer([], { t });
  await server.putZone('hall', FLOOR);
  const designer = await Designer.open(t, server, 'hall');
  const { page } = designer;
  await designer.press('2');
  await designer.drag([16, 16]);
  await untilText(page, '#history li:first-child', /1 tile\b/);

  await server.kill();
  await untilText(page, '#trouble:visible', /connection to the server is lost/);
  for (const x of [17, 18, 19]) await designer.drag([x, 16]);
  await untilText(page, '#unsaved', /^3 unsaved changes$/);
  await designer.press('Control+z');
  await untilText(page, '#unsaved', /^2 unsaved changes$/);
  const asked = page.waitForEvent('dialog');
  await page.close({ runBeforeUnload: true });
  await (await asked).dismiss();

  await server.start(['--chunk-size', '8']);
  await server.edit('hall', { x: 15, y: 16, tile: 'lava' });
  await page.locator('#trouble').waitFor({ state: 'hidden' });
  await untilTiles(server, 'hall', [15, 16], ['52221']);
  await designer.saved();
  await designer.seesServersPicture();
  await designer.press('Control+z', 'Control+z', 'Control+z');
  await untilTiles(server, 'hall', [15, 16], ['51111']);
  await designer.seesServersPicture();
  assert.equal(await page.locator('.notice').count(), 0);
  await designer.hover([16, 16]);
  await untilText(page, '#readout-chunk', /^2, 2$/);
});

test('a stream that has gone silent is noticed, with or without new revisions', async (t) => {
  const server = await startServer([], { t });
  await server.putZone('hall', FLOOR);
  const page = await openPage(t);
  await page.clock.install();
  const streams = [];
  await page.route(/\/events/, (route) => streams.push(route));
  await page.goto(`${server.url}/#zone=hall`);
  await until(() => streams.length === 1);
  await page.clock.fastForward(26_000);
  await until(() => streams.length === 2);
  await server.edit('hall', { x: 1, y: 1, tile: 'lava' });
  await untilText(page, '#zone-facts', /revision 2$/);
});

test('a stroke is conditional on the revision that is shown, not on the newest', async (t) => {
  const server = await startServer([], { t });
  await server.putZone('hall', FLOOR);
  const designer = await Designer.open(t, server, 'hall');
  const { page } = designer;
  await page.route(/\/events|\/v1\/zones$/, () => {});
  await page.reload();
  await designer.ready();
  await server.edit('hall', { x: 16, y: 14, h: 5, tile: 'water' });
  await designer.press('2');
  await designer.drag([14, 16], [18, 16]);
  await untilText(page, '.notice', /skipped 1 tile/);
  await untilTiles(server, 'hall', [14, 16], ['22422']);
});

test('windows leave the browser connections to save with, even while they play', async (t) => {
  const server = await startServer([], { t });
  await server.putZone('hall', { ...FLOOR, width: 20, height: 20 });
  const designer = await Designer.open(t, server, 'hall');
  const others = [];
  for (let i = 0; i < 3; i++) {
    others.push(await designer.page.context().newPage());
    await others[i].goto(designer.page.url());
    await untilText(others[i], '#chosen-tile', /floor/);
  }
  await others[0].keyboard.press('p');
  await untilText(others[0], '#play-blits', /^[1-9]/);
  await until(async () => (await server.json('/v1/stats')).subscribers === 3);
  await designer.press('2');
  await designer.drag([16, 16]);
  for (const page of others) await untilText(page, '#zone-facts', /revision 2$/);
  await until(async () => (await server.json('/v1/stats')).subscribers === 3);
});

test('a hidden tab gives its connection back, and catches up when it is shown', async (t) => {
  const server = await startServer([], { t });
  await server.putZone('hall', FLOOR);
  const designer = await Designer.open(t, server, 'hall');
  const subscribers = (count) =>
    until(async () => (await server.json('/v1/stats')).subscribers === count);
  const setHidden = (hidden) =>
    designer.page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, hidden);
  await subscribers(1);
  await setHidden(true);
  await subscribers(0);
  await server.edit('hall', { x: 16, y: 16, tile: 'lava' });
  await setHidden(false);
  await designer.seesServersPicture();
  await subscribers(1);
});

test('painting needs the token, which stays out of URLs while reads are open', async (t) => {
  const server = await startGuarded(t);
  await server.putZone('hall', FLOOR);
  const designer = await Designer.open(t, server, 'hall', { expectedErrors: [status(507)] });
  const { page } = designer;
  const urls = [];
  page.on('request', (request) => urls.push(request.url()));
  await untilText(page, '#identity', /^Read only$/);
  const viewport = page.viewportSize();
  await page.setViewportSize({ width: 360, height: 720 });
  await untilText(page, '.title', /Read only/);
  await page.setViewportSize(viewport);
  await designer.press('2');
  await designer.drag([15, 16]);
  const writing = '#toolbar, #undo, #upload, #create, #delete, #duplicate, #resize, #start-draft';
  assert.equal(await page.locator(`:is(${writing}):visible`).count(), 0);

  await page.locator('#token').click();
  await enterToken(page, 'wrong');
  await untilText(page, 'dialog[open] .problem', /That did not work: .*token/);
  await enterToken(page, ` ${TOKEN} `);
  await untilText(page, '#identity', new RegExp(`^${AUTHOR}$`));
  await page.reload();
  await page.getByTitle('wall (code 2)').click();
  await designer.drag([16, 16]);
  await untilTiles(server, 'hall', [15, 16], ['12']);
  await untilText(page, '#history li:first-child', new RegExp(`1 tile · ${AUTHOR}`));

  // A refusal is counted while it lasts, and goes when it is over.
  const json = { detail: 'the disk is full' };
  await page.route('**/tiles', (route) => route.fulfill({ status: 507, json }), { times: 2 });
  await designer.drag([17, 16]);
  await designer.drag([18, 16]);
  await untilText(page, '.notice p', /^The stroke was not saved: the disk is full. \(2 times\)$/);
  await designer.press('Control+z');
  await untilTiles(server, 'hall', [15, 16], ['1111']);
  await designer.drag([17, 16]);
  await page.locator('.notice').waitFor({ state: 'detached' });
  assert.ok(urls.some((url) => url.includes('/events')));
  assert.deepEqual(urls.filter((url) => url.includes(TOKEN)), []);
});

test('private maps open with the token, and close when it is forgotten', async (t) => {
  const server = await startGuarded(t, '--private-reads');
  await server.putZone('secret', FLOOR);
  const page = await openPage(t, server.url, { expectedErrors: [status(401)] });
  await untilText(page, '#empty', /private/);
  await enterToken(page, TOKEN);
  await page.locator('.leaflet-tile-loaded').first().waitFor();
  await page.locator('#zones img[src^="data:image/png"]').waitFor();
  await server.edit('secret', { x: 1, y: 1, w: 7, tile: 'lava' });
  await untilText(page, '#history li:first-child', /7 tiles/);

  await page.locator('#token').click();
  await enterToken(page, '');
  await untilText(page, '#empty:visible', /private/);
  await page.locator('.leaflet-tile').first().waitFor({ state: 'detached' });
});

test('behind a path prefix, the page asks for nothing outside it', async (t) => {
  const server = await startServer([], { t });
  await server.putZone('hall', FLOOR);
  const proxy = http.createServer((request, reply) => {
    const { method, headers, url } = request;
    if (!url.startsWith('/tools/maps/')) return reply.writeHead(404).end();
    const target = server.url + url.slice('/tools/maps'.length);
    const onward = http.request(target, { method, headers }, (answer) => {
      reply.writeHead(answer.statusCode, answer.headers);
      answer.pipe(reply);
    });
    request.pipe(onward).on('error', () => reply.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${proxy.address().port}/tools/maps`;
  const { page, ...designer } = await Designer.open(t, { url }, 'hall');
  t.after(() => {
    proxy.close();
    proxy.closeAllConnections();
  });

  await page.locator('.swatch img[src^="data:image/png"]').first().waitFor();
  await page.keyboard.press('2');
  await page.mouse.click(designer.middle.x, designer.middle.y);
  await untilText(page, '#history li:first-child', /1 tile\b/);
  await page.keyboard.press('p');
  await untilText(page, '#play-blits', /^[1-9]/);
});

test('the page runs under a policy that allows no inline or foreign code', async (t) => {
  const server = await startServer([], { t });
  await server.putZone('hall', FLOOR);
  const { headers } = await server.get('/');
  assert.match(headers['content-security-policy'], /^default-src 'self'(;|$)/);
  assert.doesNotMatch(headers['content-security-policy'], /unsafe/);
  const page = await openPage(t, `${server.url}/#zone=<i>x</i>`, { expectedErrors: [status(400)] });
  await untilText(page, '#empty', /no zone called “<i>x<\/i>”/);
});
