// POST tiles and POST dirty, under the dirty rule.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, floor, growth, places, times, typed } from './support/api.js';
import { seeded, startServer } from './support/server.js';

const server = await startServer();
after(() => server.stop());

const csv = async (zone) => (await server.get(`/v1/zones/${zone}/tiles.csv`)).text;

test('edits come bare, in batches and as rectangles, by code or by name', async () => {
  const { revision } = await server.putZone('forms', floor(3, 3));
  assert.equal((await server.edit('forms', { x: 0, y: 0, tile: 2 })).revision, revision + 1);
  const reply = await server.edit('forms', [
    { x: 1, y: 1, w: 2, h: 2, tile: 'WATER', layer: 'ground' },
    { x: 2, y: 2, tile: 'Floor', layer: 0 },
    { x: 1, y: 0, w: 2, tile: 'boss_gate' },
  ]);
  assert.deepEqual([reply.revision, reply.changed], [revision + 2, 5]);
  assert.equal(await csv('forms'), '2,7,7\n1,4,4\n1,4,1\n');
});

test('an edit that changes nothing makes no revision', async () => {
  const { revision } = await server.putZone('same', floor(3, 3));
  const undone = [{ x: 0, y: 0, tile: 'wall' }, { x: 0, y: 0, tile: 'floor' }];
  for (const edits of [{ x: 1, y: 1, tile: 'floor' }, undone, []]) {
    assert.deepEqual(await server.edit('same', edits), { revision, changed: 0, dirty: [] });
  }
});

test('if_tile changes only the cells that still hold it', async () => {
  await server.putZone('if', { tiles: [[1, 4, 1]] });
  await server.edit('if', { x: 0, y: 0, w: 3, tile: 'lava', if_tile: 'floor' });
  assert.equal(await csv('if'), '5,4,5\n');
});

test('of writers with the same if_revision, one wins', async () => {
  const { revision } = await server.putZone('race', floor(20, 1));
  const post = (x) =>
    server.post('/v1/zones/race/tiles', { edits: [{ x, y: 0, tile: 2 }], if_revision: revision });
  const losers = (await Promise.all(times(20, post))).filter(({ status }) => status !== 200);
  assert.equal(losers.length, 19);
  for (const reply of losers) assertProblem(reply, 409, new RegExp(`revision ${revision + 1}`));
  assert.equal((await csv('race')).match(/2/g).length, 1);
});

test('a bad edit is named, and its whole batch changes nothing', async () => {
  await server.putZone('kept', floor(10, 5));
  const before = await server.json('/v1/zones/kept');
  const good = { x: 1, y: 1, tile: 'wall' };
  const refusals = [
    [{ tile: 200 }, /edits\[1\]\.tile.*200.*floor/],
    [{ tile: 'flor' }, /flor.*floor/],
    [{ tile: 0x80000001 }, /tile/],
    [{ tile: undefined }, /tile is missing/],
    [{ x: 10 }, /edits\[1\]\.x is 10.*0 to 9/],
    [{ y: -1 }, /edits\[1\]\.y is -1.*0 to 4/],
    [{ x: 1.5 }, /x is 1\.5/],
    [{ x: '1' }, /x is "1"/],
    [{ x: 4294967297 }, /x is 4294967297/],
    [{ w: 10 }, /w is 10.*1 to 9/],
    [{ h: 0 }, /h is 0/],
    [{ w: 2147483647 }, /w is 2147483647/],
    [{ layer: 'sky' }, /sky/],
    [{ layer: 1 }, /layer 1/],
    [{ tlie: 1 }, /tlie/],
  ];
  for (const [fault, pattern] of refusals) {
    const edits = [good, { ...good, ...fault }];
    assertProblem(await server.post('/v1/zones/kept/tiles', { edits }), 422, pattern);
  }
  const broken = [
    ['{"x": 1, "y": 1, "tile": 2', /line 1, column \d+/],
    ['{"x": 1, "x": 2, "y": 1, "tile": 2}', /duplicate/],
    [Buffer.from('{"x": \xe9\xff}', 'latin1'), /line 1/],
    ['['.repeat(100_000), /depth/],
  ];
  for (const [body, pattern] of broken) {
    const reply = await server.post('/v1/zones/kept/tiles', body, typed('application/json'));
    assertProblem(reply, 400, pattern);
  }
  assert.deepEqual(await server.json('/v1/zones/kept'), before);
});

test('flat over flat dirties one chunk, and a wall also those that it rises into', async () => {
  await server.putZone('reach', floor(48, 48));
  const dirty = async (tile) => places((await server.edit('reach', { x: 16, y: 16, tile })).dirty);
  assert.deepEqual(await dirty('water'), ['1,1']);
  assert.deepEqual(await dirty('wall'), ['0,0', '0,1', '1,0', '1,1']);
  assert.deepEqual(await dirty('lava'), ['0,0', '0,1', '1,0', '1,1']);
});

test('every chunk that an edit changes is in dirty, with its new version', async () => {
  await server.putZone('random', floor(33, 17));
  const all = times(12, (i) => `${(i % 4) - 1},${Math.floor(i / 4) - 1}`);
  const get = (place) => server.get(`/v1/zones/random/chunks/${place.replace(',', '/')}.png`);
  const random = seeded(2);
  const nearBorder = (chunks) => Math.max(0, 16 * random(chunks) - random(2));
  let before = await Promise.all(all.map(get));
  for (let round = 0; round < 40; round++) {
    const edit = { x: nearBorder(3), y: nearBorder(2), tile: random(8) };
    const { dirty } = await server.edit('random', edit);
    const now = await Promise.all(all.map(get));
    all.forEach((place, i) => {
      const named = dirty.find(({ cx, cy }) => `${cx},${cy}` === place);
      if (named) assert.equal(now[i].headers.etag, `W/"${named.version}"`);
      else assert.ok(now[i].body.equals(before[i].body), `${place} in round ${round}`);
    });
    before = now;
  }
});

test('100 edits to a chunk cost one bake, and only when it is asked for', async () => {
  const [{ url }] = (await server.putZone('lazy', floor(16, 16))).chunks;
  await server.bytes(url);
  const edit = (i) => server.edit('lazy', { x: i % 10, y: Math.floor(i / 10), tile: 'water' });
  assert.equal(await growth(server, 'isobake_bakes_total', () => Promise.all(times(100, edit))), 0);
  const twice = () => server.bytes(url).then(() => server.bytes(url));
  assert.equal(await growth(server, 'isobake_bakes_total{reason="dirty"}', twice), 1);
});

test('POST dirty has one chunk, or all, baked again', async () => {
  const { chunks } = await server.putZone('marks', floor(32, 16));
  const bakes = () =>
    growth(server, 'isobake_bakes_total', () => Promise.all(chunks.map((c) => server.get(c.url))));
  const mark = (body) => server.post('/v1/zones/marks/dirty', body);
  assert.deepEqual([await bakes(), await bakes()], [2, 0]);
  assert.deepEqual(places((await mark({ x: 16, y: 15 })).json.dirty), ['1,0']);
  assert.deepEqual([await bakes(), await bakes()], [1, 0]);
  assert.deepEqual(places((await mark({})).json.dirty), ['0,0', '1,0']);
  assert.deepEqual([await bakes(), await bakes()], [2, 0]);

  assertProblem(await mark({ x: 32, y: 0 }), 422, /x is 32/);
  assertProblem(await mark({ x: 1 }), 422, /y is missing/);
  assertProblem(await mark({ tx: 1, ty: 1 }), 422, /tx/);
  assert.equal(await bakes(), 0);
});
