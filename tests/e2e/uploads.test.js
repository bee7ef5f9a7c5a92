// A PUT over a zone that is there: the same files, tiles painted since, options, and single layers.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, typed } from './support/api.js';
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
import { startServer } from './support/server.js';

const server = await startServer(['--history', '4']);
after(() => server.stop());

const senders = {
  map: (target, text) => push(server, target, [GROUND_FIRST, rows('ground', text)]),
  grid: (target, text) => server.put(at(target), grid(text)),
};

for (const [kind, send] of Object.entries(senders)) {
  test(`the same ${kind} again makes no revision and no event`, async () => {
    const zone = `same-${kind}`;
    await send(zone, '111 222');
    const events = await server.events(zone);
    const { status, json } = await send(zone, '111 222');
    assert.deepEqual([status, json.unchanged, json.revision, json.dirty], [200, true, 1, []]);
    await server.edit(zone, { x: 0, y: 0, tile: 3 });
    assert.equal((await events.next()).event, 'edit');
    events.close();
  });

  test(`a ${kind} says how many painted tiles it discards, and where they are`, async () => {
    const zone = `lost-${kind}`;
    await send(zone, '111 111');
    await server.edit(zone, { x: 0, y: 0, w: 3, tile: 2 });
    const discarded = { tiles: 2, revision: 2 };
    assert.deepEqual((await send(`${zone}?dry_run=1`, '213 111')).json.discarded, discarded);
    assert.equal(await cells(server, zone), '222 111');
    assert.deepEqual((await send(zone, '213 111')).json.discarded, discarded);
    assert.equal((await send(zone, '111 114')).json.discarded, undefined);
  });

  test(`merging a ${kind} keeps them, push after push, and past restarts and folding`, async () => {
    const zone = `kept-${kind}`;
    await send(zone, '111 111');
    for (let i = 0; i < 34; i++) await server.edit(zone, { x: 0, y: 0, tile: 3 - (i % 2) });
    await server.restart();
    assert.equal((await send(`${zone}?merge=1`, '111 111')).json.unchanged, true);
    assert.equal((await send(`${zone}?merge=1`, '111 114')).json.kept, 1);
    await server.restart();
    await send(`${zone}?merge=1`, '113 111');
    assert.equal(await cells(server, zone), '213 111');

    const refused = await send(`${zone}?merge=1`, '413 111');
    assertProblem(refused, 409, /1 cell differently, at \(0, 0\)/);
    const cell = { layer: 'ground', index: 0, x: 0, y: 0 };
    assert.deepEqual(refused.json.conflicts, [{ ...cell, base: 1, upload: 4, live: 2 }]);
    await send(`${zone}?merge=1&prefer=live`, '413 111');
    assert.equal(await cells(server, zone), '213 111');
    const won = await send(`${zone}?merge=1&prefer=upload`, '313 111');
    assert.deepEqual([won.json.discarded.tiles, await cells(server, zone)], [1, '313 111']);
  });

  test(`a ${kind} that is reverted or taken back is no longer the last upload`, async () => {
    for (const [route, revision] of Object.entries({ revert: 1, 'take-back': 2 })) {
      const zone = `${route}-${kind}`;
      await send(zone, '111 111');
      await send(zone, '113 111');
      await posted(server, at(zone, `/${route}`), { revision });
      await server.restart();
      assert.equal((await send(`${zone}?dry_run=1`, '113 111')).json.discarded, undefined);
      assert.equal((await send(`${zone}?merge=1`, '114 111')).status, 200);
    }
  });

  test(`merging a ${kind} keeps a size that the server gave it`, async () => {
    const zone = `grown-${kind}`;
    await send(zone, '111 111');
    await posted(server, at(zone, '/resize'), { x: -1, width: 4, height: 2 });
    await server.edit(zone, { x: 0, y: 0, tile: 2 });
    await server.restart();
    await send(`${zone}?merge=1`, '113 111');
    await send(`${zone}?merge=1`, '113 411');
    assert.equal(await cells(server, zone), '2113 0411');
    assert.equal((await send(zone, '113 411')).json.discarded.tiles, 1);
  });
}

test('painted tiles keep their look when a merge reorders the tilesets', async () => {
  await senders.map('order', '111 111');
  await server.edit('order', { x: 1, y: 0, tile: 6 });
  await push(server, 'order?merge=1', [THINGS_FIRST, rows('ground', '444 445')]);
  assert.equal(await cells(server, 'order'), '424 445');
  const without = [GROUND_FIRST[0], rows('ground', '111 112')];
  assertProblem(await push(server, 'order?merge=1&prefer=live', without), 409, /no such tile/);
});

test('the options of an import are kept with each revision', async () => {
  const map = [GROUND_FIRST, rows('ground', '111 111'), rows('walls', '500 000')];
  const send = (query) => push(server, `options${query}`, map, { tilewidth: 32, tileheight: 16 });
  const look = async () => {
    const { projection, layers } = await server.json(at('options'));
    return [projection.tile_width, layers[1].visible];
  };
  await send('?native=1&hide=walls');
  await server.restart();
  assert.deepEqual(await look(), [32, false]);
  assert.equal((await send('?hide=walls&native=1')).json.unchanged, true);
  await send('');
  assert.deepEqual(await look(), [64, true]);
  await posted(server, at('options', '/revert'), { revision: 1 });
  assert.deepEqual(await look(), [32, false]);

  const stale = [GROUND_FIRST, rows('ground', '119 111')];
  assert.equal((await push(server, 'options?strict=1', stale)).status, 422);
  assert.equal((await push(server, 'options', stale)).json.warnings.length, 1);
});

test('a layer goes back as it came, and leaves the art and the other layers', async () => {
  await push(server, 'layers', [GROUND_FIRST, rows('ground', '123 411'), rows('top', '500 070')]);
  const types = { csv: 'text/csv', json: 'application/json', bin: 'application/octet-stream' };
  for (const [suffix, type] of Object.entries(types)) {
    const target = at('layers', `/tiles.${suffix}?layer=top`);
    const file = await server.bytes(target);
    await server.edit('layers', { layer: 'top', x: 0, y: 0, w: 2, tile: 6 });
    const reply = await server.put(target, file, typed(type));
    assert.equal(reply.json.changed, 2, reply.text);
    assert.equal(await cells(server, 'layers', '?layer=top'), '500 070');
  }
  assert.equal(await cells(server, 'layers'), '123 411');
  const put = (text) => server.put(at('layers', '/tiles.csv'), text, typed('text/csv'));
  assertProblem(await put('1,2\n3,4'), 422, /grid has 2x2 tiles, but the zone has 3x2/);
  assertProblem(await put('1,2,3\n3,4,99'), 422, /99/);

  const zip = await server.bytes(at('layers', '/export.zip'));
  await server.putZone('unzipped', zip, typed('application/zip'));
  assert.equal((await server.json(at('unzipped', '/diff?from_zone=layers'))).same, true);
});

test('a stale id goes back where it is, and nowhere else', async () => {
  await push(server, 'stale', [GROUND_FIRST, rows('ground', '111 111'), rows('top', '000 009')]);
  const types = { csv: 'text/csv', json: 'application/json', bin: 'application/octet-stream' };
  for (const [suffix, type] of Object.entries(types)) {
    const target = (layer) => at('stale', `/tiles.${suffix}?layer=${layer}`);
    const file = await server.bytes(target('top'));
    const reply = await server.put(target('top'), file, typed(type));
    assert.equal(reply.json.changed, 0, reply.text);
    assertProblem(await server.put(target('ground'), file, typed(type)), 422, /no tile 9/);
  }
  const put = (text) => server.put(at('stale', '/tiles.csv?layer=top'), text, typed('text/csv'));
  assertProblem(await put('0,0,0\n0,9,9'), 422, /row 2, column 2: there is no tile 9/);
  assert.equal((await put('title\n2,0,0\n0,0,9')).json.changed, 1);
  assert.equal(await cells(server, 'stale', '?layer=top'), '200 009');
});

test('keep_biome gives a grid the biome of the zone that it replaces', async () => {
  await server.putZone('wood', { ...grid('1'), biome: 'forest' });
  assert.equal((await server.putZone('wood?keep_biome=1', grid('2'))).biome, 'forest');
  assert.equal((await server.putZone('wood', grid('2'))).biome, 'dungeon');
});
