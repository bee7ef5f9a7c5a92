// The baker in the browser: held to the server's, and what a game builds on it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { form, times } from './support/api.js';
import { status } from './support/browser.js';
import { mixedTiles, shareGame } from './support/game.js';
import { seeded } from './support/server.js';
import * as tiled from './support/tiled.js';

const { DIAGONAL, HORIZONTAL, VERTICAL, groundCell, layer, tag, tmx } = tiled;
const [FLOOR, WALL, LAVA, DOOR] = [1, 2, 5, 6];
const [TOWER, BUSH, STATUE] = [5, 6, 7];
const SMALL = { clientWidth: 301, clientHeight: 260 };
const PAINTED = { tolerance: 4 };

const { game, server } = await shareGame(SMALL, { expectedErrors: [status(404, 422)] });

function putMap(name, attributes, ...children) {
  const map = tmx(attributes, tiled.tilesets, ...children);
  return server.putZone(name, ...form({ ...tiled.art, 'map.tmx': map }));
}

const ground = layer({ name: 'ground' }, groundCell);
const oneBush = layer({ name: 'things' }, (x, y) => x === 9 && y === 9 && BUSH);
const putYard = (name, ...more) => putMap(name, {}, ground, oneBush, ...more);

async function edit(zone, edits) {
  await game.reaches({ revision: (await server.edit(zone, edits)).revision });
}

test('random scenes of built-in art equal view.png bit for bit, edit after edit', async () => {
  const random = seeded(3);
  for (const [biome, format] of [['dungeon', 'png'], ['forest', 'webp'], ['desert', 'png']]) {
    const tiles = times(24, () => times(31, () => random(23)));
    await server.putZone('random', { biome, tiles });
    await game.init({ zone: 'random', source: 'atlas', format });
    await game.requests();
    for (let round = 0; round < 4; round++) {
      const [x, y] = [random(29), random(22)];
      await game.lookAt(x + random(64) / 64, y - random(64) / 64);
      await edit('random', times(3, (i) => ({ x: x + i, y, h: 1 + i, tile: random(23) })));
      await game.assertShowsView();
    }
    assert.deepEqual(await game.requests(), []);
  }
});

const ORIENTATIONS = [
  {},
  { tilewidth: 50, tileheight: 27 },
  { orientation: 'orthogonal', tilewidth: 33, tileheight: 30, renderorder: 'right-down' },
  { orientation: 'orthogonal', tilewidth: 40, tileheight: 31, renderorder: 'left-up' },
  { orientation: 'staggered', staggeraxis: 'y', staggerindex: 'odd' },
  { orientation: 'staggered', staggeraxis: 'x', staggerindex: 'even', tilewidth: 51 },
  { orientation: 'hexagonal', staggeraxis: 'y', staggerindex: 'even', hexsidelength: 13 },
  { orientation: 'hexagonal', staggeraxis: 'x', staggerindex: 'odd', hexsidelength: 30 },
  // Tiled rounds its layers differently.
  { orientation: 'hexagonal', staggeraxis: 'x', hexsidelength: 7, tilewidth: 20 },
];

for (const [seed, attributes] of ORIENTATIONS.entries()) {
  test(`a random painted scene matches view.png: ${JSON.stringify(attributes)}`, async () => {
    const random = seeded(seed);
    const flips = () => random(2) * HORIZONTAL + random(2) * VERTICAL + random(2) * DIAGONAL;
    const thing = () => random(4) === 0 && TOWER + random(3) + flips();
    const offset = () => ({ offsetx: random(41) - 20, offsety: random(41) - 20 });
    const prop = (i) => {
      const [x, y, width, height] = [random(440), random(440), 20 + random(60), 20 + random(60)];
      return tag('object', { id: i + 1, gid: TOWER + random(3), x, y, width, height });
    };
    await putMap('scene', attributes, ground,
      layer({ name: 'things', ...offset() }, thing),
      tag('objectgroup', { name: 'props', opacity: 0.8, ...offset() }, times(40, prop)),
      layer({ name: 'dusk', tintcolor: '#8090ff', opacity: 0.7, ...offset() }, thing),
      layer({ name: 'hidden', visible: 0 }, thing));

    await game.init({ zone: 'scene', source: 'atlas' });
    await game.lookAt(random(14), random(14));
    await game.assertShowsView(PAINTED);
    await game.lookAt(6.3, 7.6);
    const cell = (name) => ({ x: 6, y: 5 + random(4), layer: name, tile: STATUE + flips() });
    await edit('scene', ['things', 'dusk', 'hidden'].map(cell));
    await game.assertShowsView(PAINTED);

    await game.init({ zone: 'scene' });
    await game.assertShowsView(PAINTED);
    assert.equal((await game.stats()).source, attributes.orientation ? 'squares' : 'chunks');
  });
}

test('a walk bakes a patch or two a frame, and a still frame none', async () => {
  await server.putZone('long', { width: 120, height: 90, tiles: mixedTiles(120, 90) });
  await game.reset({ clientWidth: 390, clientHeight: 844 });
  await game.init({ zone: 'long', source: 'atlas' });
  await game.lookAt(10, 10);
  const { walking, still, bytes } = await game.run((game) => {
    let last = game.frame().bakes;
    const bakes = () => -last + (last = game.frame().bakes);
    const walking = Array.from({ length: 400 }, (_, i) => {
      game.camera = { wx: 10 + i / 8, wy: 10 + i / 13 };
      return bakes();
    });
    return { walking, still: bakes(), bytes: game.renderer.getMemoryUsage().totalBytes };
  });
  // Until it has seen which way the camera goes, it cannot bake ahead.
  assert.ok(Math.max(...walking.slice(20)) <= 2, String(walking));
  assert.equal(still, 0);
  assert.ok(bytes <= 8_000_000);
  await game.assertShowsView();
});

test('a tile that is new to the zone fetches its own sprite, and no other', async () => {
  await putYard('growing');
  await game.init({ zone: 'growing', source: 'atlas' });
  await game.lookAt(9, 9);
  await game.requests();
  await edit('growing', { x: 8, y: 9, layer: 'things', tile: TOWER });
  await game.assertShowsView(PAINTED);
  const requests = await game.requests();
  assert.equal(requests.length, 2);
  assert.ok(requests.every((line) => line.includes(`tiles=${TOWER}`)), String(requests));

  await game.reaches({ revision: (await putYard('growing')).revision });
  await game.assertShowsView(PAINTED);
  assert.deepEqual(await game.requests(), ['GET /v1/zones/growing/atlas.json']);
});

test("with no zone, it draws the game's grid and only reads the biome", async () => {
  const level = { width: 40, height: 30, biome: 'forest', tiles: mixedTiles(40, 30) };
  await server.putZone('twin', level);
  assert.equal(await game.init({ source: 'atlas', onTiles: true }, level), true);
  await game.lookAt(1, 2);
  await game.assertShowsView({ zone: 'twin' });

  // As in the game's own renderer, one mark stands for its whole chunk.
  await game.run((game) => (game.grid[3 * 40 + 3] = 16));
  await game.paint([[2, 2, DOOR]]);
  await server.edit('twin', [{ x: 3, y: 3, tile: 16 }, { x: 2, y: 2, tile: DOOR }]);
  await game.assertShowsView({ zone: 'twin' });
  assert.deepEqual(await game.news(), [
    [[], true],
    [[{ x: 2, y: 2, layer: 0, tile: DOOR }, { x: 3, y: 3, layer: 0, tile: 16 }], false],
  ]);

  await game.paint([[2, 2, 250], [40, 0, FLOOR]]);
  await game.lookAt(1, 2);
  assert.deepEqual((await game.errors()).sort(), [
    'the 40x30 grid has no tile (40, 0)',
    'the art has no tile 250',
  ]);
  for (const line of await game.requests()) assert.match(line, /^GET \/v1\/biomes\/forest\/atlas/);
});

test("a player's own tiles outlast edits and a restart, and reach nobody else", async () => {
  const level = { width: 20, height: 20, fill: 'floor' };
  await Promise.all(['mine', 'wanted'].map((zone) => server.putZone(zone, level)));
  await game.init({ zone: 'mine', source: 'atlas' });
  await game.lookAt(10, 10);
  await game.call('setTile', 10, 10, 'Boss Gate');
  await game.call('setTile', 11, 10, DOOR, 'ground');
  await edit('mine', { x: 9, y: 10, w: 2, tile: WALL });
  await server.edit('wanted', [WALL, 7, DOOR].map((tile, i) => ({ x: 9 + i, y: 10, tile })));
  await game.assertShowsView({ zone: 'wanted' });

  await server.restart();
  await server.edit('wanted', { x: 12, y: 10, tile: LAVA });
  await edit('mine', { x: 11, y: 10, w: 2, tile: LAVA });
  await game.assertShowsView({ zone: 'wanted' });
  assert.equal(await game.call('getTile', 11, 10), DOOR);

  await game.call('resetTiles');
  await game.assertShowsView();
  assert.equal(await game.call('getTile', 11, 10), LAVA);
  assert.ok((await game.requests()).every((line) => line.startsWith('GET')));
});

test('setTile() names what is wrong with it, and changes nothing', async () => {
  await putYard('picky');
  await game.init({ zone: 'picky', source: 'atlas' });
  await assert.rejects(game.call('setTile', 14, 0, 1), /the 14x14 zone has no tile \(14, 0\)/);
  await assert.rejects(game.call('setTile', 0, 0, 'sofa'), /has no tile "sofa"/);
  await assert.rejects(game.call('setTile', 0, 0, 1, 'sky'), /"sky"; it has "ground", "things"/);
  await game.run(({ renderer }) => {
    renderer.setTile(9, 9, 900, 'things');
    renderer.setTile(8, 9, 5 | 0x80000000, 'things');
  });
  await game.lookAt(9, 9);
  assert.deepEqual(await game.errors(), ['the art has no tile 900']);
  await edit('picky', { x: 8, y: 9, layer: 'things', tile: TOWER + HORIZONTAL });
  await game.assertShowsView(PAINTED);

  await game.init({ zone: 'picky', source: 'squares' });
  await assert.rejects(game.call('setTile', 0, 0, 1), /needs source: 'atlas'/);
});

for (const source of ['chunks', 'squares', 'atlas']) {
  test(`getTile() and onTiles follow every layer, hidden ones too, with ${source}`, async () => {
    const walls = (column) => layer({ name: 'walls', visible: 0 }, (x) => x === column && TOWER);
    await putYard('solid', walls(2));
    await game.init({ zone: 'solid', source, onTiles: true });
    assert.deepEqual(await game.news(), [[[], true]]);
    const tiles = await game.run(({ renderer: { getTile, stands } }) => [
      ...[getTile(1, 0), getTile(2, 5, 'walls'), getTile(9, 9, 1), getTile(3, 5, 'walls')],
      ...[getTile(-1, 0), getTile(0.5, 0), stands(9, 9), stands(9, 9, 'ground'), stands(2, 5)],
    ]);
    assert.deepEqual(tiles, [2, TOWER, BUSH, 0, undefined, undefined, true, false, false]);

    const tile = STATUE + HORIZONTAL;
    await edit('solid', { x: 3, y: 5, layer: 'walls', tile });
    assert.deepEqual(await game.news(), [[[{ x: 3, y: 5, layer: 2, tile }], false]]);
    await game.reaches({ revision: (await putYard('solid', walls(2))).revision });
    assert.deepEqual(await game.news(), [[[{ x: 3, y: 5, layer: 2, tile: 0 }], false]]);
    await game.reaches({ revision: (await putYard('solid')).revision });
    assert.deepEqual(await game.news(), [[[], true]]);
    const sheets = (await game.requests()).filter((line) => line.includes('/atlas/'));
    assert.equal(sheets.length > 0, source === 'atlas');
  });
}

test('a game that asks for no tiles and passes no actors fetches no atlas', async () => {
  await putYard('plain');
  await game.init({ zone: 'plain' });
  await game.run((game) => (game.actors = []));
  await game.lookAt(9, 9);
  assert.ok(!(await game.requests()).some((line) => line.includes('atlas')));
  assert.equal(await game.call('getTile', 9, 9, 'things'), undefined);
  await game.lookAt(9, 9);
  assert.equal(await game.call('getTile', 9, 9, 'things'), BUSH);
});

test('tiles and tile objects play at their own durations, in order with the rest', async () => {
  const frames = (...list) => list.map(([tileid, duration]) => tag('frame', { tileid, duration }));
  const moving = (id, ...list) => tag('tile', { id }, tag('animation', {}, frames(...list)));
  const put = (name, tile, prop, ...tiles) => {
    const map = tmx({}, tiled.sheet({ name: 'ground' }, { source: 'ground.png' }, ...tiles),
      tiled.tilesets[1],
      layer({ name: 'ground' }, (x, y) => (x === 7 && y === 7 ? tile : 4)),
      tag('objectgroup', { name: 'props' },
        tag('object', { id: 1, gid: prop, x: 150, y: 200, width: 64, height: 32 })),
      layer({ name: 'things' }, (x, y) => x === 8 && y === 7 && TOWER));
    return server.putZone(name, ...form({ ...tiled.art, 'map.tmx': map }));
  };
  await put('moving', 1, 2, moving(0, [0, 100], [2, 50]), moving(1, [1, 120], [0, 120]));
  await game.init({ zone: 'moving', source: 'atlas' });
  await game.call('setTime', 0);
  await game.lookAt(7, 7);
  await game.assertShowsView(PAINTED);

  const moments = [[99, 1, 2], [100, 3, 2], [149, 3, 1], [150, 1, 1], [250, 3, 2]];
  for (const [time, tile, prop] of moments) {
    await put('still', tile, prop);
    await game.call('setTime', time);
    await game.assertShowsView({ zone: 'still', ...PAINTED });
  }

  const cleared = await game.run((game) => {
    const { prototype } = OffscreenCanvasRenderingContext2D;
    const { clearRect } = prototype;
    let pixels = 0;
    prototype.clearRect = function (x, y, width, height) {
      pixels += width * height;
      clearRect.call(this, x, y, width, height);
    };
    game.renderer.setTime(300);
    game.frame();
    prototype.clearRect = clearRect;
    return pixels;
  });
  assert.ok(cleared > 0 && cleared <= 64 * 32, `${cleared} pixels were drawn again`);

  const { bakes } = await game.stats();
  await game.call('resume');
  await game.page.waitForFunction((before) => window.game.frame().bakes > before, bakes);
  assert.equal((await game.stats()).animating, true);
  await game.call('pause');
  assert.equal((await game.stats()).animating, false);
});

test("a game gets the map's objects and properties", async () => {
  const property = (name, value, type) =>
    tag('properties', {}, tag('property', { name, type, value }));
  const map = tmx({ backgroundcolor: '#102030' }, property('music', 'calm'),
    tiled.sheet({}, { source: 'ground.png' }, tag('tile', { id: 1 }, property('cost', 3, 'int'))),
    ground,
    tag('objectgroup', { name: 'marks' },
      tag('object', { id: 1, name: 'start', x: 112, y: 176 }, tag('point'))));
  await server.putZone('noted', ...form({ ...tiled.art, 'map.tmx': map }));
  await game.init({ zone: 'noted' });
  const [start] = await game.call('getObjects');
  assert.deepEqual([start.name, start.tile], ['start', { x: 3, y: 5 }]);
  assert.deepEqual((await game.call('getProperties')).properties, { music: 'calm' });
  assert.deepEqual((await game.call('getTileProperties', 2 + HORIZONTAL)).properties, { cost: 3 });
  assert.equal(await game.call('getTileProperties', 1), null);
  const { width, background, layers } = await game.call('getZone');
  assert.deepEqual([width, background], [14, '#102030']);
  assert.deepEqual(layers, [{ name: 'ground', visible: true, hasTiles: true }]);
});
