// What has changed between revisions, as data, as a picture and in the history; and taking it back.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, floor, times } from './support/api.js';
import {
  at,
  cells,
  grid,
  GROUND_FIRST,
  posted,
  push,
  rows,
  THINGS_FIRST,
} from './support/review.js';
import { seeded, startServer } from './support/server.js';
import { chunkedLayer, pixel, tag } from './support/tiled.js';

const server = await startServer();
after(() => server.stop());

const diff = (zone, query = '') => server.json(at(zone, `/diff${query}`));
const takeBack = (zone, revision, more) =>
  posted(server, at(zone, '/take-back'), { revision, ...more });
const newestRow = async (zone) => (await server.json(at(zone, '/history'))).revisions[0];

test('a diff lists the changed cells in pages, and a history row says where they are', async () => {
  await server.putZone('a', floor(40, 30));
  await server.edit('a', { x: 14, y: 20, w: 4, tile: 2 });
  await server.edit('a', { x: 39, y: 3, tile: 4 });
  const { layers, area } = await newestRow('a');
  assert.deepEqual([layers, area], [['ground'], { x: 39, y: 3, w: 1, h: 1 }]);
  const last = { layer: 'ground', index: 0, x: 39, y: 3, from: 1, to: 4 };
  assert.deepEqual((await diff('a')).cells, [last]);

  const whole = await diff('a', '?from=1');
  assert.deepEqual([whole.changed, whole.area], [5, { x: 14, y: 3, w: 26, h: 18 }]);
  const first = await diff('a', '?from=1&limit=3');
  const second = await diff('a', `?from=1&limit=3&offset=${first.next}`);
  assert.deepEqual([[...first.cells, ...second.cells], second.next], [whole.cells, null]);
  assert.deepEqual((await diff('a', '?from=3&to=2')).cells, [{ ...last, from: 4, to: 1 }]);
  assert.equal((await diff('a', '?to=1')).same, true);

  assertProblem(await server.get(at('a', '/diff?from=4')), 404, /^from: .*holds 1 to 3/);
  assertProblem(await server.get(at('a', '/diff?from=base')), 422, /not a draft/);
  assertProblem(await server.get(at('a', '/diff?from_zone=nowhere')), 404, /"nowhere"/);
});

test('every revision comes back as it was, by undoing deltas or from a state', async (t) => {
  const own = await startServer([], { t });
  const below = seeded(5);
  const seen = [];
  for (let revision = 1; revision <= 40; revision++) {
    const fill = { width: 18, height: 3, fill: revision % 7 };
    const stroke = { x: below(10), y: below(3), w: 1 + below(8), tile: 1 + below(7) };
    const made = await (revision % 13 === 1 ? own.putZone('z', fill) : own.edit('z', stroke));
    seen[made.revision] = (await cells(own, 'z')).replaceAll(' ', '');
  }
  await own.restart();
  for (let i = 0; i < 60; i++) {
    const [from, to] = times(2, () => 1 + below(seen.length - 1));
    const text = [...seen[from]];
    for (const cell of (await own.json(at('z', `/diff?from=${from}&to=${to}`))).cells) {
      assert.equal(Number(text[18 * cell.y + cell.x]), cell.from);
      text[18 * cell.y + cell.x] = cell.to;
    }
    assert.equal(text.join(''), seen[to], `${from} to ${to}`);
  }
});

test("a zone that is made again has none of the old one's past", async () => {
  await server.putZone('reborn', grid('11'));
  await server.edit('reborn', { x: 0, y: 0, tile: 2 });
  await diff('reborn');
  await server.delete(at('reborn'));
  assert.equal((await server.putZone('reborn', grid('33'))).created, 4);
  assertProblem(await server.get(at('reborn', '/diff?from=1')), 404);
  assertProblem(await server.post(at('reborn', '/take-back'), { revision: 2 }), 422);
  assertProblem(await server.post(at('reborn', '/take-back'), { revision: 4 }), 422, /before it/);
});

test('reordering tilesets or layers, or growing an infinite map, changes no cell', async () => {
  await push(server, 'm', [GROUND_FIRST, rows('floor', '123 400'), rows('top', '500 007')]);
  await push(server, 'm', [THINGS_FIRST, rows('floor', '456 700'), rows('top', '100 003')]);
  assert.equal((await diff('m')).same, true);
  await push(server, 'm', [THINGS_FIRST, rows('top', '100 002'), rows('floor', '456 700')]);
  const reordered = await diff('m');
  assert.deepEqual(reordered.cells, [{ layer: 'top', index: 0, x: 2, y: 1, from: 3, to: 2 }]);
  assert.deepEqual(reordered.layers[0].fields, ['order']);

  const chunks = (...corners) =>
    chunkedLayer({}, corners, (x, y) => (x === 2 || x === -9) && y === 1 && 1);
  await push(server, 'far', [GROUND_FIRST, chunks([0, 0])], { infinite: 1 });
  const { origin } = (
    await push(server, 'far', [GROUND_FIRST, chunks([0, 0], [-16, 0])], { infinite: 1 })
  ).json;
  const grown = await diff('far');
  assert.deepEqual(
    grown.cells.map(({ x, y }) => [x + origin.x, y + origin.y]),
    [[-9, 1]],
  );
  assert.notEqual(grown.size, null);
});

test('layers of one name are not crossed as others come and go', async () => {
  const [house, shed] = [rows('walls', '111 000'), rows('walls', '000 022')];
  await push(server, 'twins', [GROUND_FIRST, house, shed]);
  await push(server, 'twins', [GROUND_FIRST, rows('new', '000 000'), house, shed]);
  assert.equal((await diff('twins')).changed, 0);
  await server.edit('twins', { layer: 2, x: 0, y: 1, tile: 3 });
  await push(server, 'twins?merge=1', [GROUND_FIRST, shed]);
  assert.equal(await cells(server, 'twins'), '000 322');
});

test('a diff tells of objects, properties, layers and art', async () => {
  const property = (value) =>
    tag('properties', {}, tag('property', { name: 'hp', type: 'int', value }));
  const object = (id, x, ...more) =>
    tag('object', { id, name: `o${id}`, x, y: 8, width: 8, height: 8 }, ...more);
  const group = (...objects) => tag('objectgroup', { name: 'marks' }, ...objects);
  const floorRows = rows('floor', '111 111');
  await push(server, 'o', [
    GROUND_FIRST,
    floorRows,
    rows('old', '005 000'),
    group(object(1, 0), object(2, 0, property(3)), object(3, 0)),
  ]);
  await push(server, 'o', [
    property(1),
    GROUND_FIRST[0],
    floorRows,
    group(object(1, 64), object(2, 0, property(4)), object(4, 0)),
  ]);

  const found = await diff('o');
  assert.deepEqual(
    found.objects.map(({ id, change }) => `${id} ${change}`),
    ['1 moved', '2 changed', '4 added', '3 removed'],
  );
  assert.deepEqual([found.objects[0].from.x, found.objects[0].tile.x], [0, 2]);
  assert.deepEqual(found.objects[1].properties, { hp: { from: 3, to: 4 } });
  assert.deepEqual(found.properties, [{ layer: null, properties: { hp: { from: null, to: 1 } } }]);
  assert.deepEqual(found.art, [{ change: 'removed', kind: 'tileset', name: 'things' }]);
  assert.deepEqual(found.cells, [{ layer: 'old', index: null, x: 2, y: 0, from: 5, to: 0 }]);
  assert.deepEqual((await newestRow('o')).also, ['layers', 'objects', 'art', 'properties']);
});

test('the picture shows both revisions around the change, and outlines it', async () => {
  await server.putZone('p', floor(200, 200));
  const picture = async (query) => server.png(at('p', `/diff.png?${query}`));
  const view = () => server.png(at('p', '/view.png?x=100&y=100&width=2&height=2'));
  const was = pixel(await view(), 1, 1);
  await server.edit('p', { x: 100, y: 100, tile: 'water' });
  const is = pixel(await view(), 1, 1);

  const { headers } = await server.get(at('p', '/diff.png'));
  const [left, top, width, height] = headers['isobake-scene'].split(',').map(Number);
  assert.ok(width < 400 && height < 250);
  assert.match((await server.get(at('p', '/diff.png'))).headers['cache-status'], /hit/);
  const both = await picture('');
  const [x, y] = [0 - left, 3200 - top];
  assert.deepEqual([pixel(both, x, y), pixel(both, both.width - width + x, y)], [was, is]);

  const outline = [x, y - 18];
  assert.deepEqual(pixel(await picture('side=after'), ...outline), [64, 255, 128, 255]);
  assert.deepEqual(pixel(await picture('side=before'), ...outline), [255, 72, 88, 255]);
  assert.notDeepEqual(pixel(await picture('side=after&marks=0'), ...outline), [64, 255, 128, 255]);
  assert.equal((await picture('side=after&width=50')).width, 50);
  assertProblem(await server.get(at('p', '/diff.png?side=left')), 422, /before or after/);
});

test('taking a revision back keeps the later ones, and reports what it leaves alone', async () => {
  await server.putZone('t', grid('1111'));
  await server.edit('t', { x: 0, y: 0, w: 3, tile: 2 });
  await server.edit('t', { x: 2, y: 0, w: 2, tile: 4 });
  const tried = await takeBack('t', 2, { dry_run: true });
  assert.deepEqual([tried.revision, tried.changed, await cells(server, 't')], [3, 2, '2244']);

  const taken = await takeBack('t', 2);
  assert.deepEqual([taken.revision, await cells(server, 't')], [4, '1144']);
  const left = { layer: 'ground', index: 0, x: 2, y: 0, base: 2, now: 4, before: 1 };
  assert.deepEqual(taken.conflicts, [left]);
  const { action, target } = await newestRow('t');
  assert.deepEqual([action, target], ['take-back', 2]);
  assert.equal((await takeBack('t', 2)).revision, 4);
  await takeBack('t', 4);
  assert.equal(await cells(server, 't'), '2244');
});

test("an undo can spare the cell where a colleague's wall crosses one's own", async () => {
  await server.putZone('w', grid('111 111 111'));
  await server.edit('w', { x: 0, y: 1, w: 3, tile: 2 });
  await server.edit('w', { x: 1, y: 0, h: 3, tile: 2 });
  const undo = await takeBack('w', 2, { spare_repainted: true });
  assert.deepEqual([undo.conflict_count, await cells(server, 'w')], [1, '121 121 121']);
  await takeBack('w', 3);
  await takeBack('w', 2, { spare_repainted: true });
  assert.equal(await cells(server, 'w'), '111 111 111');
});

test('a resize or a push can be taken back under later edits', async () => {
  await server.putZone('r', grid('12 34'));
  await posted(server, at('r', '/resize'), { x: -1, width: 3, height: 1 });
  assert.deepEqual((await server.json(at('r'))).origin, { x: -1, y: 0 });
  await server.edit('r', { x: 2, y: 0, tile: 5 });
  assert.equal(await cells(server, 'r'), '015');
  await takeBack('r', 2);
  assert.equal(await cells(server, 'r'), '15 34');

  await posted(server, at('r', '/resize'), { width: 3, height: 2 });
  await server.edit('r', { x: 2, y: 1, tile: 1 });
  const refused = await server.post(at('r', '/take-back'), { revision: 5 });
  assertProblem(refused, 409, /\(2, 1\).*cannot be kept.*no such place/);

  await push(server, 'q', [GROUND_FIRST, rows('floor', '111 111')]);
  await push(server, 'q', [THINGS_FIRST, rows('floor', '544 444')]);
  await server.edit('q', { x: 2, y: 1, tile: 1 });
  await takeBack('q', 2);
  assert.equal(await cells(server, 'q'), '111 115');
});
