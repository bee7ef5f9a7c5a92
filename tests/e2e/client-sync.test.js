// The game's client in Chromium: creating zones, sending tiles, and keeping up with the server.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { status } from './support/browser.js';
import { Game, canvasPixels, mixedTiles, serveSite } from './support/game.js';
import { scratch, scratchFile, startServer, until } from './support/server.js';

const [FLOOR, WALL, WATER, LAVA] = [1, 2, 4, 5];
const TOKEN = 'a-token-for-the-tests';
const MIXED = { width: 40, height: 30, tiles: mixedTiles(40, 30) };
const floor = (width, height) => ({ width, height, tiles: Array(width * height).fill(FLOOR) });

const site = await serveSite();
const cors = ['--allow-origin', site];
const withTokens = [...cors, '--token-file', scratchFile('tokens', `game ${TOKEN}\n`)];
let server;
before(async () => (server = await startServer(cors)));
after(() => server.stop());

/** A zone that init() has yet to create is a 404, which Chromium logs. */
function open(t, on = server, ...errors) {
  return Game.open(t, site, on, { expectedErrors: [status(404), ...errors] });
}

async function tilesOf(zone, on = server) {
  return [...(await on.bytes(`/v1/zones/${zone}/tiles.bin`))];
}

const writes = (requests) => requests.filter((line) => !line.startsWith('GET'));

test('init creates the zone, and replaces one only when configured to', async (t) => {
  const game = await open(t);
  assert.equal(await game.init({ zone: 'made' }, { ...MIXED, biome: 'forest' }), true);
  assert.equal((await server.json('/v1/zones/made')).biome, 'forest');
  assert.deepEqual(await tilesOf('made'), MIXED.tiles);

  await game.init({ zone: 'made' }, floor(40, 30));
  await game.init({ zone: 'made', replace: true, readOnly: true }, floor(40, 30));
  await game.paint([[5, 5, LAVA]]);
  await game.init({ zone: 'made' }, floor(9, 9));
  await game.paint([[5, 5, LAVA]]);
  await game.assertShowsView();
  assert.deepEqual(await tilesOf('made'), MIXED.tiles);
  assert.match((await game.errors()).join(), /^zone "made" is 40x30 but the grid is 9x9, [^,]*$/);

  await game.init({ zone: 'made', replace: true }, floor(9, 9));
  assert.deepEqual(await tilesOf('made'), floor(9, 9).tiles);
});

test('marked tiles go out together, and a bad one does not stop the rest', async (t) => {
  const game = await open(t, server, status(422));
  await game.init({ zone: 'painted' }, floor(150, 150));
  await game.requests();
  const row = Array.from({ length: 100 }, (_, i) => [i % 20, 10, i < 50 ? WATER : WALL]);
  await game.paint(row);
  await game.reaches({ revision: 2 });
  await game.assertShowsView();
  assert.deepEqual(writes(await game.requests()), ['POST /v1/zones/painted/tiles']);
  assert.deepEqual((await tilesOf('painted')).slice(1500, 1521), [...Array(20).fill(WALL), FLOOR]);

  await game.paint([[0, 0, 250], [1, 0, LAVA], [-1, 0, LAVA]]);
  await game.reaches({ unsent: 0 });
  assert.deepEqual((await tilesOf('painted')).slice(0, 2), [FLOOR, LAVA]);
  const [outside, unknown, ...others] = await game.errors();
  assert.equal(outside, 'the 150x150 grid has no tile (-1, 0)');
  assert.match(unknown, /250/);
  assert.deepEqual(others, []);

  // More than a batch may hold, and with no frame to send them.
  await game.run((game, tile) => {
    game.grid.fill(tile);
    game.grid.forEach((_, i) => game.renderer.markChunkDirty(i % 150, Math.floor(i / 150)));
  }, WATER);
  await game.reaches({ unsent: 0 });
  assert.deepEqual(new Set(await tilesOf('painted')), new Set([WATER]));
});

test("a level's last tiles reach it, and not the level that follows", async (t) => {
  const game = await open(t);
  const leave = (zone, replace) =>
    game.run((game, [server, zone, replace]) => {
      game.grid[0] = 5;
      game.renderer.markChunkDirty(0, 0);
      game.grid.fill(4);
      game.renderer.configure({ server, zone, replace });
      return game.renderer.init(game.grid, 2, 1);
    }, [server.url, zone, replace]);
  await game.init({ zone: 'first' }, floor(2, 1));
  await leave('second', false);
  assert.deepEqual(await tilesOf('first'), [LAVA, FLOOR]);
  await leave('second', true);
  assert.deepEqual(await tilesOf('second'), [WATER, WATER]);
});

test('a tile marked before it has attached arrives, or onError says that it did not', async (t) => {
  const game = await open(t);
  const visit = (zone, width) =>
    game.run(async (game, [server, zone, width]) => {
      const grid = Array(width).fill(5);
      const onError = (error) => game.errors.push(error.message);
      game.renderer.configure({ server, zone, onError });
      game.renderer.init(grid, width, 1);
      game.renderer.markChunkDirty(1, 0);
      await game.renderer.dispose();
      return game.errors.splice(0);
    }, [server.url, zone, width]);
  await server.putZone('brief', floor(2, 1));
  assert.deepEqual(await visit('brief', 3), [
    'a marked tile was not sent: zone "brief" is 2x1 but the grid is 3x1',
  ]);
  assert.match((await visit('absent', 2)).join(), /^a marked tile was not sent: .*absent/);
  assert.deepEqual(await visit('brief', 2), []);
  assert.deepEqual(await tilesOf('brief'), [FLOOR, LAVA]);
});

test('it starts over when its stream falls silent, and when the page is shown', async (t) => {
  const game = await open(t);
  await server.putZone('quiet', floor(4, 4));
  await game.page.clock.install();
  const { held } = await game.hold(/events/);
  await game.init({ zone: 'quiet' });
  await until(() => held.length === 1);

  await server.edit('quiet', { x: 1, y: 1, tile: LAVA });
  await game.page.clock.fastForward(26_000);
  await game.reaches({ revision: 2, connected: true });
  await server.edit('quiet', { x: 1, y: 1, tile: WALL });
  await game.run(() => document.dispatchEvent(new Event('visibilitychange')));
  await game.reaches({ revision: 3, connected: true });
});

test('with follow: false it opens no stream, and refresh() catches up', async (t) => {
  const game = await open(t);
  await server.putZone('polled', floor(20, 20));
  const { held } = await game.hold(/events/);
  for (const [source, tile] of [['squares', LAVA], ['atlas', WALL]]) {
    await game.init({ zone: 'polled', source, follow: false });
    await game.lookAt(10, 10);
    const { revision } = await server.edit('polled', { x: 10, y: 10, tile });
    await game.call('refresh');
    await game.reaches({ revision });
    await game.assertShowsView();
  }
  assert.deepEqual(held, []);
});

test("it follows others' edits, aprons, a replacement and a deletion", async (t) => {
  const game = await open(t);
  await game.init({ zone: 'shared' }, floor(40, 30));
  const { visible } = await game.lookAt(1, 1);
  const follows = async ({ revision }) => {
    await game.reaches({ revision });
    await game.assertShowsView();
    return (await game.stats()).visible;
  };
  assert.ok((await follows(await server.edit('shared', { x: 0, y: 0, tile: WALL }))) > visible);
  assert.equal(await follows(await server.edit('shared', { x: 0, y: 0, tile: LAVA })), visible);
  await follows(await server.putZone('shared', { ...MIXED, biome: 'desert' }));

  await server.delete('/v1/zones/shared');
  await until(async () => (await game.errors()).length > 0);
  assert.equal((await game.lookAt(1, 1)).blits, 0);
  assert.equal(await game.run((game) => game.openBitmaps()), 0);
  assert.equal((await server.get('/v1/zones/shared')).status, 404);
  await follows(await server.putZone('shared', MIXED));
});

test('empty chunks are not fetched until something is painted there', async (t) => {
  const game = await open(t);
  await game.init({ zone: 'void' }, { width: 40, height: 30, tiles: Array(1200).fill(0) });
  const { visible, blits, fetches } = await game.lookAt(15, 15);
  assert.deepEqual({ visible, blits, fetches }, { visible: 4, blits: 0, fetches: 0 });
  await game.paint([[15, 15, FLOOR]]);
  await game.reaches({ revision: 2 });
  await game.assertShowsView();
  assert.equal((await game.stats()).fetches, 1);
});

test('the old picture stays until the new one is decoded', async (t) => {
  const game = await open(t);
  await game.init({ zone: 'slow' }, floor(40, 30));
  await game.lookAt(8, 8);
  const old = await canvasPixels(game.page);
  const { held, release } = await game.hold(/chunks/);
  await server.edit('slow', { x: 8, y: 8, tile: LAVA });
  await game.reaches({ revision: 2 });
  assert.equal((await game.run((game) => game.frame())).loading, 1);
  await until(() => held.length === 1);
  assert.ok((await canvasPixels(game.page)).data.equals(old.data));
  release();
  await game.assertShowsView();
  assert.equal(held.length, 1);
});

test('pixels that are newer than their URL are not taken for its version', async (t) => {
  const game = await open(t);
  await game.init({ zone: 'raced' }, floor(16, 16));
  const { held, release } = await game.hold(/chunks/);
  await game.run((game) => game.frame());
  await until(() => held.length === 1);
  await server.edit('raced', { x: 9, y: 9, tile: LAVA });
  release();
  await game.reaches({ loading: 0 });
  await server.edit('raced', { x: 9, y: 9, tile: FLOOR });
  await game.reaches({ revision: 3 });
  await game.assertShowsView();
});

test('a chunk that failed to load is asked for again', async (t) => {
  const game = await open(t, server, status(503));
  await game.init({ zone: 'busy' }, MIXED);
  await game.page.route(/chunks/, (route) => route.fulfill({ status: 503 }), { times: 2 });
  await game.run((game) => game.frame());
  const problem = 'the server replied with 503; it is busy or away';
  await game.reaches({ problem });
  await game.assertShowsView();
  assert.deepEqual(await game.errors(), [problem]);
  assert.equal((await game.stats()).problem, null);
});

test('it recovers from restarts: with edits to send, other settings and lost data', async (t) => {
  const own = await startServer(cors, { t });
  const game = await open(t, own);
  await game.init({ zone: 'kept', replace: true }, floor(40, 30));
  const { blits } = await game.lookAt(10, 10);
  await own.edit('kept', { x: 1, y: 0, tile: WATER });
  await game.reaches({ revision: 2 });
  await game.assertShowsView();

  await own.kill();
  await game.reaches({ connected: false });
  await game.paint([[0, 0, LAVA]]);
  assert.equal((await game.stats()).blits, blits);
  await game.reaches({ problem: `no reply from ${own.url}: it is down, or out of reach` });
  await own.start([...cors, '--chunk-size', 8]);
  await own.edit('kept', { x: 10, y: 10, tile: WALL });
  await game.reaches({ revision: 4, problem: null });
  await game.assertShowsView();
  assert.deepEqual((await tilesOf('kept', own)).slice(0, 3), [LAVA, WATER, FLOOR]);

  own.data = scratch();
  await own.restart(cors);
  await game.reaches({ revision: 1 });
  await game.assertShowsView();
  assert.deepEqual((await tilesOf('kept', own)).slice(0, 3), [LAVA, FLOOR, FLOOR]);
});

test('without write access it attaches, and markChunkDirty revalidates', async (t) => {
  const own = await startServer(withTokens, { t, token: TOKEN });
  const game = await open(t, own);
  await game.page.route(/events/, () => {}); // a stream that never delivers
  assert.equal(await game.init({ zone: 'theirs' }, floor(40, 30)), false);
  await own.putZone('theirs', MIXED);
  await game.reaches({ connected: true, writable: false });
  await game.assertShowsView();

  const { revision } = await own.edit('theirs', { x: 8, y: 8, w: 3, h: 3, tile: LAVA });
  await game.paint(Array(100).fill([10, 10, WALL]));
  await game.reaches({ revision });
  await game.assertShowsView();
  assert.deepEqual(writes(await game.requests()), []);

  await game.init({ zone: 'theirs', token: 'not-the-token' }, floor(40, 30));
  assert.match((await game.errors()).at(-1), /^tiles are not sent: .*token/);
});

test('the token goes with writes, and with reads only when they are private', async (t) => {
  const own = await startServer(withTokens, { t, token: TOKEN });
  const game = await open(t, own, status(401));
  const paints = async (tile, revision, source) => {
    await game.init({ zone: 'guarded', source, token: TOKEN }, floor(40, 30));
    await game.paint([[10, 10, tile]]);
    await game.reaches({ revision });
    await game.assertShowsView();
    return (await game.requests()).some((line) => line.includes(TOKEN));
  };
  assert.equal(await paints(WALL, 2), false);
  await own.restart([...withTokens, '--private-reads']);
  assert.equal(await paints(LAVA, 3), true);
  assert.equal(await paints(WATER, 4, 'atlas'), true);

  assert.equal(await game.init({ zone: 'guarded' }), false);
  assert.match((await game.errors()).at(-1), /token/);
});

test('an origin that the server does not allow is told so, and writes nothing', async (t) => {
  const expectedErrors = [/CORS policy/, /ERR_FAILED/];
  const other = await serveSite();
  const game = await Game.open(t, other, server, { expectedErrors });
  assert.equal(await game.init({ zone: 'foreign' }, MIXED), false);
  assert.ok((await game.errors())[0].endsWith(`--allow-origin lacks ${other}`));
  assert.equal((await server.get('/v1/zones/foreign')).status, 404);

  const stopped = await startServer();
  await stopped.stop();
  assert.equal(await game.init({ server: stopped.url, zone: 'foreign' }), false);
  assert.match((await game.errors()).at(-1), /^no reply from .*: it is down, or out of reach$/);
});

test('a wrong call throws an error that names the cause', async (t) => {
  const { page } = await open(t);
  const good = `server: '${server.url}', zone: 'unmade'`;
  for (const [call, message] of [
    ['init()', /call configure\(.*\) before init/],
    ["configure({zone: 'a'})", /needs a server and a zone/],
    ["configure({server: 'localhost:8080', zone: 'a'})", /"localhost:8080"; it must start with/],
    ["configure({server: '/', zone: 'a/b'})", /zone is "a\/b"; a name is/],
    [`configure({${good}, readonly: true})`, /no setting "readonly"; it takes .*readOnly/],
    [`configure({${good}, replace: 'no'})`, /replace must be a boolean/],
    [`configure({${good}, buffer: 'yes'})`, /buffer is "yes"; it must be/],
    [`configure({${good}, source: 'tiles'})`, /it must be "chunks", "squares" or "atlas"/],
    [`configure({${good}, format: 'jpeg'})`, /format is "jpeg"; it must be "png" or "webp"/],
    [`configure({${good}, overhead: 'roof'})`, /overhead must be a list/],
    ["configure({server: '/', source: 'atlas'}) ?? TileMapRenderer.init()", /needs a grid/],
    ['setTile(0, 0, 1)', /call init\(\) before setTile/],
    ['setTime(-1)', /the time is -1/],
    ['render(game.ctx, game.camera, game.viewport, {})', /actors must be a list/],
    [`configure({${good}, slots: 1.5})`, /slots is 1.5/],
    [`configure({${good}}) ?? TileMapRenderer.init([1, 1, 1], 2, 2)`, /3 tiles; 2x2 needs 4/],
    ['init([1, 1, 256, 1], 2, 2)', /tile \(0, 1\) is 256; a code is 0 to 255/],
    ['init([1], 0.5, 2)', /the grid is 0.5x2/],
    ['render(game.ctx, {x: 1, y: 1}, game.viewport)', /wx and wy are undefined/],
    ['render(game.ctx, game.camera, {width: 9, height: 9})', /needs a clientWidth/],
  ]) {
    await assert.rejects(page.evaluate(`TileMapRenderer.${call}`), message);
  }
});
