// Each feature of a Tiled map, drawn by isobake and by Tiled's own tmxrasterizer.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import zlib from 'node:zlib';
import crc from 'pngjs/lib/crc.js';
import { places, times } from './support/api.js';
import { decodePng, scratch, startServer } from './support/server.js';
import {
  CLEAR,
  DIAGONAL,
  HORIZONTAL,
  SIDE,
  VERTICAL,
  art,
  asJson,
  assertAlike,
  chunkedLayer,
  collection,
  crop,
  differences,
  figure,
  ground,
  groundCell,
  groundTiles,
  inDiamond,
  inland,
  layer,
  png,
  preview,
  project,
  rasterize,
  sheet,
  tag,
  texture,
  tilesets,
  tmx,
  trim,
  upload,
} from './support/tiled.js';

const server = await startServer();
after(() => server.stop());

async function tiledPicture(files, ...flags) {
  return trim(await rasterize(path.join(scratch(files), 'map.tmx'), ...flags));
}

/** `reference` stands in where Tiled 1.8 lacks the feature. */
async function assertLikeTiled(files, reference = files, ...flags) {
  const both = await Promise.all([preview(server, files), tiledPicture(reference, ...flags)]);
  assertAlike(trim(both[0]), both[1]);
}

const scattered = (...tiles) => inland((x, y) => (x + y) % 2 && tiles[(3 * x + y) % tiles.length]);
const only =
  (tile, atX = 7, atY = 7) =>
  (x, y) =>
    x === atX && y === atY && tile;
const objects = (attributes, ...list) =>
  tag(
    'objectgroup',
    { name: 'objects', ...attributes },
    list.map((each) => tag('object', each)),
  );
const withTiles = (files, tileset, ...layers) => ({
  ...art,
  ...files,
  'map.tmx': tmx({}, groundTiles, tileset, ground, ...layers),
});

test("the example that comes with Tiled, at the scene's own position", async () => {
  const example = '/usr/share/doc/tiled/examples/isometric_grass_and_water';
  const zone = await upload(server, {
    'example.tmx': fs.readFileSync(`${example}.tmx`),
    'isometric_grass_and_water.png': fs.readFileSync(`${example}.png`),
  });
  const expected = await rasterize(`${example}.tmx`);
  const { body, headers } = await server.get(`${zone.path}/preview.png`);
  const [left, top] = headers['isobake-scene'].split(',').map(Number);
  const corner = [-32 * zone.height - left, -16 - top];
  assertAlike(crop(decodePng(body), ...corner, expected.width, expected.height), expected);
});

const flips = times(8, (i) => i * DIAGONAL);
const features = {
  'tall and see-through tiles, in order': project(layer({}, scattered(5, 6, 7))),
  'all eight flips': project(
    layer(
      {},
      inland((x, y) => (x + y) % 2 === 0 && 5 + (y % 3) + flips[(x + 3 * y) % 8]),
    ),
    layer(
      {},
      inland((x, y) => y === 10 && 2 + flips[x % 8] + 2 ** 28),
    ),
  ),
  'a sheet with a margin, spacing, a colour key, and sizes that are declared wrongly': withTiles(
    {
      'keyed.png': png(150, 131, (x, y) => ((x + y) % 9 < 3 ? [255, 0, 255, 255] : texture(x, y))),
    },
    sheet(
      {
        firstgid: 5,
        tilewidth: 40,
        tileheight: 50,
        margin: 3,
        spacing: 5,
        columns: 9,
        tilecount: 2,
      },
      { source: 'keyed.png', trans: 'ff00ff', width: 64, height: 64 },
    ),
    layer({}, scattered(5, 6, 7, 8, 9, 10, 7)),
  ),
  'a tile offset, under flips too': withTiles(
    {},
    collection({ firstgid: 5 }, ['tower.png', 'bush.png'], tag('tileoffset', { x: -13, y: 9 })),
    layer({}, scattered(5, 6, 5 + HORIZONTAL, 6 + DIAGONAL, 5 + VERTICAL)),
  ),
  'a collection with gaps in its ids': withTiles(
    {},
    tag(
      'tileset',
      { firstgid: 100, name: 'sparse', tilewidth: 64, tileheight: 96 },
      tag('tile', { id: 40 }, tag('image', { source: 'bush.png' })),
      tag('tile', { id: 7 }, tag('image', { source: 'tower.png' })),
    ),
    layer({}, scattered(107, 140, 140)),
  ),
  'nested groups with offsets, opacity and visibility': project(
    tag(
      'group',
      { name: 'outer', offsetx: 11, offsety: -7, opacity: 0.8 },
      layer({ offsetx: -30 }, scattered(7)),
      tag('group', { offsety: 20.6 }, layer({ opacity: 0.5, offsetx: 0.4 }, only(5))),
      layer({ visible: 0 }, scattered(5)),
    ),
    tag('group', { visible: 0 }, layer({}, scattered(6))),
  ),
  'tints of layers and groups': project(
    tag('group', { tintcolor: '#ffc080' }, layer({ tintcolor: '#c080ff40' }, scattered(5, 6, 7))),
    objects({ tintcolor: '#4080ff', opacity: 0.7 }, { gid: 5, x: 200, y: 260 }),
  ),
  'layers that are smaller than the map, or moved by whole tiles': project(
    layer({ x: 5, y: 6, width: 3, height: 2 }, () => 7),
  ),
  'tile objects, from the top down and in the order of the file': project(
    ...['topdown', 'index'].map((draworder, i) =>
      objects(
        { draworder, offsetx: 90 * i },
        { gid: 5, x: 230, y: 250 },
        { gid: 6, x: 220.3, y: 235.9, width: 41, height: 30 },
        { gid: 7 + HORIZONTAL, x: 200, y: 220 },
        { gid: 5 + VERTICAL, x: 230, y: 220 },
        { gid: 5, x: 150, y: 150, visible: 0 },
      ),
    ),
  ),
  'tile objects that are stretched or turned': project(
    objects(
      {},
      { gid: 5, x: 200, y: 260, width: 128, height: 192 },
      { gid: 5, x: 260, y: 160, width: 32, height: 48 },
      { gid: 7, x: 300, y: 300, rotation: 90 },
      { gid: 7 + HORIZONTAL, x: 160, y: 300, rotation: -180 },
    ),
  ),
  'object alignments': withTiles(
    {},
    ['topleft', 'center', 'right', 'bottomleft'].map((objectalignment, i) =>
      collection(
        { firstgid: 5 + i, objectalignment },
        ['statue.png'],
        tag('tileoffset', { x: i, y: 3 }),
      ),
    ),
    objects({}, ...times(4, (i) => ({ gid: 5 + i, x: 160 + 40 * i, y: 240 }))),
  ),
  'image layers, one of them larger than a sprite': {
    ...project(
      tag(
        'imagelayer',
        { offsetx: -70, offsety: 190, opacity: 0.6 },
        tag('image', { source: 'wide.png' }),
      ),
      tag('imagelayer', { x: 400, y: 100 }, tag('image', { source: 'statue.png' })),
      tag('imagelayer', { name: 'no image yet' }),
    ),
    'wide.png': figure(1100, 40),
  },
  'repeating image layers': project(
    tag('imagelayer', { repeatx: 1, repeaty: 1 }, tag('image', { source: 'bush.png' })),
    tag('imagelayer', { repeatx: 1 }, tag('image', { source: 'tower.png' })),
  ),
  'an image that is embedded in the map': withTiles(
    {},
    tag(
      'tileset',
      { firstgid: 5, name: 'embedded', tilewidth: 41, tileheight: 30 },
      tag(
        'tile',
        { id: 0 },
        tag(
          'image',
          { format: 'png' },
          tag('data', { encoding: 'base64' }, art['bush.png'].toString('base64')),
        ),
      ),
    ),
    layer({}, scattered(5)),
  ),
  'an infinite map with chunks at negative positions': {
    ...art,
    'map.tmx': tmx(
      { infinite: 1 },
      tilesets,
      chunkedLayer(
        {},
        [
          [-16, -16],
          [0, -16],
          [-16, 0],
        ],
        (x, y) => Math.hypot(x, y) < 9 && groundCell(x, y),
      ),
      chunkedLayer({}, [[-16, 0]], only(5, -3, 4)),
      objects({}, { gid: 7, x: -100, y: -60 }),
      tag('imagelayer', { offsetx: 300, offsety: -90 }, tag('image', { source: 'bush.png' })),
    ),
  },
};

for (const [name, files] of Object.entries(features)) test(name, () => assertLikeTiled(files));

test('objects from templates, which tmxrasterizer does not load', async () => {
  const guard = { gid: 2 + HORIZONTAL, width: 50, height: 70 };
  const changed = { x: 280, y: 200, gid: 5, width: 64, height: 96 };
  const template = 'parts/guard.tx';
  const files = {
    ...project(objects({}, { template, x: 200, y: 200 }, { template, ...changed })),
    'parts/own.tsx': collection({}, ['../bush.png', '../statue.png']),
  };
  const detached = project(objects({}, { ...guard, gid: 7 + HORIZONTAL, x: 200, y: 200 }, changed));
  const tileset = { firstgid: 1, source: 'own.tsx' };
  const xml = tag('template', {}, tag('tileset', tileset), tag('object', guard));
  for (const text of [xml, JSON.stringify({ type: 'template', tileset, object: guard })]) {
    await assertLikeTiled({ ...files, [template]: text }, detached);
  }
});

test('the same features in JSON, as Tiled writes it', async () => {
  const chosen = /margin|offset|tints|infinite|stretched/;
  for (const [name, files] of Object.entries(features).filter(([each]) => chosen.test(each))) {
    const [xml, json] = [await upload(server, files), await upload(server, await asJson(files))];
    const versions = (zone) => zone.chunks.map(({ version }) => version);
    assert.deepEqual(versions(json), versions(xml), name);
  }
});

/** `sample(x, y)` gives a pixel's channels, each of `depth` bits. */
function rawPng({ type, depth, interlaced = false, chunks = {} }, sample) {
  const [width, height] = [40, 48];
  const adam7 = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
  ];
  const rows = [];
  for (const [left, top, across, down] of interlaced ? adam7 : [[0, 0, 1, 1]]) {
    for (let y = top; y < height; y += down) {
      const channels = times(width / across, (i) => sample(left + i * across, y)).flat();
      const bits = channels.map((value) => (value % 2 ** depth).toString(2).padStart(depth, '0'));
      rows.push(
        0,
        ...bits
          .join('')
          .match(/.{1,8}/g)
          .map((byte) => parseInt(byte.padEnd(8, '0'), 2)),
      );
    }
  }
  const all = {
    IHDR: [0, 0, 0, width, 0, 0, 0, height, depth, type, 0, 0, Number(interlaced)],
    ...chunks,
    IDAT: zlib.deflateSync(Buffer.from(rows)),
    IEND: [],
  };
  const parts = Object.entries(all).map(([name, data]) => {
    const chunk = Buffer.concat([
      Buffer.alloc(4),
      Buffer.from(name),
      Buffer.from(data),
      Buffer.alloc(4),
    ]);
    chunk.writeUInt32BE(data.length);
    chunk.writeInt32BE(crc.crc32(chunk.subarray(4, -4)), chunk.length - 4);
    return chunk;
  });
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), ...parts]);
}

test('PNG files of every colour type and depth', async () => {
  const channels = (count) => (x, y) => times(count, (i) => x * 1031 + y * 2053 * (i + 1));
  const palette = (depth) => ({
    PLTE: times(3 * 2 ** depth, (i) => (i * 47) % 256),
    tRNS: [0, 128],
  });
  const images = [
    ...[1, 2, 4, 8, 16].map((depth) => rawPng({ type: 0, depth }, channels(1))),
    ...[1, 2, 4, 8].map((depth) => rawPng({ type: 3, depth, chunks: palette(depth) }, channels(1))),
    ...[8, 16].flatMap((depth) => [
      rawPng({ type: 2, depth }, channels(3)),
      rawPng({ type: 4, depth }, channels(2)),
      rawPng({ type: 6, depth }, channels(4)),
    ]),
    rawPng({ type: 2, depth: 8, chunks: { tRNS: [0, 1, 0, 1, 0, 1] } }, (x) => [x % 3, 1, 1]),
    rawPng(
      { type: 6, depth: 8, interlaced: true, chunks: { gAMA: [0, 1, 134, 160] } },
      channels(4),
    ),
  ];
  const files = Object.fromEntries(images.map((image, i) => [`${i}.png`, image]));
  const row = images.map((_, i) => ({ gid: 5 + i, x: 100 + 21 * i, y: 440 - 21 * i }));
  await assertLikeTiled(
    withTiles(files, collection({ firstgid: 5 }, Object.keys(files)), objects({}, ...row)),
  );
});

test('an animated tile shows its first frame', async () => {
  const frames = [2, 0].map((tileid) => tag('frame', { tileid, duration: 100 }));
  const animated = sheet(
    {},
    { source: 'ground.png' },
    tag('tile', { id: 0 }, tag('animation', {}, frames)),
  );
  const files = { ...art, 'map.tmx': tmx({}, animated, ground) };
  const still = layer(
    {},
    inland((x, y) => (groundCell(x, y) === 1 ? 3 : groundCell(x, y))),
  );
  await assertLikeTiled(files, { ...art, 'map.tmx': tmx({}, groundTiles, still) });
  assert.deepEqual((await upload(server, files)).warnings, []);
});

test('tiles that are rectangles of one image', async () => {
  const parts = [
    { x: 10, y: 20, width: 30, height: 50 },
    { x: 0, y: 60, width: 64, height: 36 },
  ];
  const tiles = parts.map((part, id) =>
    tag('tile', { id, ...part }, tag('image', { source: 'atlas.png' })),
  );
  const cut = parts.map(({ x, y, width, height }) =>
    png(width, height, (u, v) => texture(x + u, y + v)),
  );
  const cells = layer({}, scattered(5, 6, 5 + DIAGONAL));
  await assertLikeTiled(
    withTiles({ 'atlas.png': png(64, 96, texture) }, tag('tileset', { firstgid: 5 }, tiles), cells),
    withTiles(
      { 'a.png': cut[0], 'b.png': cut[1] },
      collection({ firstgid: 5 }, ['a.png', 'b.png']),
      cells,
    ),
  );
});

test("tiles that are drawn at the grid's size, stretched or fitted", async () => {
  const blocks = (across, down) => (x, y) => texture(Math.floor(x / across), Math.floor(y / down));
  const square = { 'square.png': png(128, 128, blocks(4, 4)) };
  const fitted = (x, y) => (x >= 16 && x < 48 ? texture(x - 16, y) : CLEAR);
  const cells = layer({}, scattered(5));
  for (const [fillmode, paint] of [
    ['stretch', blocks(2, 1)],
    ['preserve-aspect-fit', fitted],
  ]) {
    await assertLikeTiled(
      withTiles(
        square,
        collection({ firstgid: 5, tilerendersize: 'grid', fillmode }, ['square.png']),
        cells,
      ),
      withTiles(
        { 'small.png': png(64, 32, paint) },
        collection({ firstgid: 5 }, ['small.png']),
        cells,
      ),
    );
  }
});

test('an object at any angle differs only along its outline', async () => {
  const smooth = png(60, 80, (x, y) => [4 * x, 3 * y, 128, 255]);
  const turned = objects({}, { gid: 5, x: 240, y: 240, width: 90, height: 100, rotation: 33 });
  const files = withTiles(
    { 'smooth.png': smooth },
    collection({ firstgid: 5 }, ['smooth.png']),
    turned,
  );
  const found = differences(trim(await preview(server, files)), await tiledPicture(files));
  const outline = 2 * (90 + 100);
  assert.ok(found.filter((difference) => difference > 4).length < outline);
});

test('an infinite map far from the origin keeps its coordinates', async () => {
  const at = (x, y) => ({
    ...art,
    'map.tmx': tmx(
      { infinite: 1 },
      tilesets,
      chunkedLayer({}, [[x, y]], (u, v) => inland(groundCell)(u - x, v - y)),
      objects({}, { gid: 5, x: 32 * (x + 8), y: 32 * (y + 9) }),
    ),
  });
  await assertLikeTiled(at(1_600_000, -3_200_000), at(0, 0));
  const { width, height, origin } = await upload(server, at(0, 32));
  assert.deepEqual({ width, height, origin }, { width: 16, height: 16, origin: { x: 0, y: 32 } });
});

function onGrid(tilewidth, tileheight, paint, cell = () => 1) {
  const size = { tilewidth, tileheight };
  const tile = png(tilewidth, tileheight, (x, y) =>
    inDiamond(x, y, tilewidth, tileheight) ? paint(x, y) : CLEAR,
  );
  return {
    'tile.png': tile,
    'map.tmx': tmx(size, sheet(size, { source: 'tile.png' }), layer({}, cell)),
  };
}

test('pixel art on a 32x16 grid is doubled, and stays crisp', async () => {
  const files = onGrid(32, 16, texture, (x) => 1 + (x % 2) * HORIZONTAL);
  await assertLikeTiled(files, files, '--scale', '2', '--no-smoothing');
});

for (const [width, height] of [
  [32, 16],
  [128, 64],
  [111, 64],
  [232, 110],
  [50, 25],
  [100, 65],
  [64, 37],
]) {
  test(`a ${width}x${height} grid leaves no gaps in the ground, and is filtered`, async () => {
    const chequers = (x, y) => ((x + y) % 2 ? [200, 200, 200, 255] : [0, 0, 0, 255]);
    const flipped = (x, y) => 1 + ((x + 2 * y) % 4) * VERTICAL;
    const zone = await upload(server, onGrid(width, height, chequers, flipped));
    const middle = `x=${SIDE / 2}&y=${SIDE / 2}&width=300&height=150`;
    const { data } = await server.png(`${zone.path}/view.png?${middle}`);
    assert.equal(data.filter((value, i) => i % 4 === 3 && value < 255).length, 0);

    const reds = data.filter((_, i) => i % 4 === 0);
    assert.ok(Math.abs(reds.reduce((sum, red) => sum + red, 0) / reds.length - 100) < 5);
    const greys = reds.filter((red) => Math.abs(red - 100) < 40).length;
    if (width >= 128) assert.ok(greys > 0.9 * reds.length, `${greys} of ${reds.length} are grey`);
  });
}

test('offsets, objects and image layers scale with the grid', async () => {
  const at = (scale) => {
    const size = { tilewidth: 64 * scale, tileheight: 32 * scale };
    const paint = (x, y) => texture(Math.floor(x / scale), Math.floor(y / scale));
    return {
      'box.png': png(40 * scale, 50 * scale, paint),
      'map.tmx': tmx(
        size,
        collection(
          { firstgid: 1 },
          ['box.png'],
          tag('tileoffset', { x: 5 * scale, y: -3 * scale }),
        ),
        layer({ offsetx: 7 * scale, offsety: 2 * scale }, scattered(1, 1 + DIAGONAL)),
        objects({}, { gid: 1, x: 200 * scale, y: 150 * scale }),
        tag(
          'imagelayer',
          { offsetx: 100 * scale, offsety: 90 * scale },
          tag('image', { source: 'box.png' }),
        ),
      ),
    };
  };
  await assertLikeTiled(at(3), at(1));
});

test('a sprite of 1024 px is whole past the edge, and dirties what it reaches', async () => {
  const size = { width: 48, height: 48 };
  const files = {
    'giant.png': png(1024, 1024, (x, y) => (x < 8 || y >= 1016 ? texture(x, y) : CLEAR)),
    'map.tmx': tmx(size, collection({ firstgid: 1 }, ['giant.png']), layer(size, only(1, 0, 0))),
  };
  const zone = await upload(server, files);
  assertAlike(trim(await server.png(`${zone.path}/preview.png`)), decodePng(files['giant.png']), 0);

  // Tile (40, 40) has its box's bottom left corner at (-32, 1296), and the art is an L from there.
  const reached = new Set();
  for (let i = 0; i < 1024 * 8; i++) {
    const [along, across] = [(i >> 3) + 0.5, (i & 7) + 0.5];
    for (const [x, y] of [
      [along - 32, 1312 - across],
      [across - 32, 1312 - along],
    ]) {
      reached.add(`${Math.floor((x + 2 * y) / 1024)},${Math.floor((2 * y - x) / 1024)}`);
    }
  }
  const { dirty } = await server.edit(zone.name, { x: 40, y: 40, tile: 1 });
  assert.deepEqual(places(dirty), [...reached].sort());
});

test('what is not drawn is named in warnings', async () => {
  const shapes = [
    tag('object', { x: 1, y: 1, width: 9, height: 9 }),
    tag('object', { x: 1, y: 1 }, tag('polygon', { points: '0,0 9,9 0,9' })),
    tag('object', { x: 1, y: 1 }, tag('text', {}, 'Hello')),
  ];
  const far = tag(
    'group',
    { parallaxx: 0.5 },
    layer({ name: 'hills', mode: 'multiply' }, () => 0),
  );
  const map = tmx(
    { backgroundcolor: '#102030' },
    tilesets,
    ground,
    far,
    tag('objectgroup', {}, shapes),
  );
  const zone = await upload(server, { ...art, 'map.tmx': map });
  assert.deepEqual(zone.warnings, [
    'layer "hills" is drawn without its parallax',
    'layer "hills" is drawn without its blend mode',
    '1 text object is listed among the objects, but not drawn',
  ]);
  assert.deepEqual(
    zone.layers.map(({ name }) => name),
    ['ground', 'hills'],
  );
  assertAlike(await server.png(`${zone.path}/preview.png`), await preview(server, project()), 0);
});
