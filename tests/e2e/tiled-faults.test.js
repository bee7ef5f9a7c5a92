// What is wrong with a map and still opens in Tiled, and art that is easy to draw wrongly.
import assert from 'node:assert/strict';
import path from 'node:path';
import { after, test } from 'node:test';
import { assertProblem, form, times } from './support/api.js';
import { run, scratch, startServer } from './support/server.js';
import {
  CLEAR,
  HORIZONTAL,
  art,
  asJson,
  assertAlike,
  chunkedLayer,
  collection,
  exported,
  ground,
  groundTiles,
  inDiamond,
  layer,
  onDisk,
  pixel,
  png,
  preview,
  project,
  rasterize,
  rendered,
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

const RED = [255, 0, 0, 255];
const BLUE = [0, 0, 255, 255];
const one = (tile) => (x, y) => x === 3 && y === 5 && tile;
const objects = (attributes, ...list) =>
  tag('objectgroup', { name: 'units', ...attributes }, ...list.map((each) => tag('object', each)));
const gone = sheet({ firstgid: 20, name: 'old' }, { source: 'gone.png' });
const frame = (tileid) => tag('frame', { tileid, duration: 100 });
const plain = await preview(server, project());

/** By name: what is added to a sound map, and the warning. */
const forgiven = {
  'a stale id in a cell': [
    layer({ name: 'top' }, one(9)),
    'layer "top" at (3, 5): there is no tile 9 (4 of tileset "things"); 1 such cell is not drawn',
  ],
  'a stale id in an object': [objects({}, { id: 4, gid: 9 }), 'object 4: there is no tile 9'],
  'a stale id in an animation': [
    sheet(
      { firstgid: 20 },
      { source: 'ground.png' },
      tag('tile', { id: 1 }, tag('animation', {}, frame(77), frame(2))),
    ),
    'tileset "sheet": tile 1: its animation shows tile 77, which does not exist',
  ],
  'an unused tileset that is missing': [
    tag('tileset', { firstgid: 20, source: 'gone.tsx' }),
    'map.tmx refers to "gone.tsx"',
  ],
  'an unused sheet that is missing': [gone, 'tileset "old": map.tmx refers to "gone.png"'],
  'an unused image of a kind that is not read': [
    collection({ firstgid: 20 }, ['logo.svg']),
    'tile 0: logo.svg is not a PNG, JPEG',
  ],
  'a missing sheet on a hidden layer': [[gone, layer({ visible: 0 }, one(21))], '"gone.png"'],
  'a hidden image layer without its image': [
    tag('imagelayer', { name: 'sketch', visible: 0 }, tag('image', { source: 'gone.png' })),
    'layer "sketch": map.tmx refers to "gone.png"',
  ],
  'a hidden object without its template': [
    objects({ visible: 0 }, { id: 4, template: 'gone.tx' }),
    'layer "units": object 4: map.tmx refers to "gone.tx"',
  ],
  "Tiled's automapping tiles": [
    [tag('tileset', { firstgid: 20, source: ':/automap-tiles.tsx' }), layer({}, one(21))],
    '":/automap-tiles.tsx" is built into Tiled',
  ],
  'the same by a path that leads nowhere': [
    [tag('tileset', { firstgid: 20, source: 'gone/automap-tiles.tsx' }), layer({}, one(21))],
    '"gone/automap-tiles.tsx" is built into Tiled',
  ],
  'a copy of them, with its SVG': [
    [tag('tileset', { firstgid: 20, source: 'automap-tiles.tsx' }), layer({}, one(21))],
    'logo.svg is not a PNG',
    { 'automap-tiles.tsx': sheet({}, { source: 'logo.svg' }) },
  ],
  'an alignment that cannot be read': [
    sheet({ firstgid: 20, objectalignment: 'middle' }, { source: 'ground.png' }),
    'tileset "sheet": objectalignment is "middle"',
  ],
  'an object far outside the map': [objects({}, { gid: 5, x: 1e6 }), 'over 8192 px outside'],
};

for (const [name, [parts, warning, more]] of Object.entries(forgiven)) {
  test(`${name} gives a warning, and refuses a strict import`, async () => {
    const files = { ...project(...[parts].flat()), 'logo.svg': '<svg', ...more };
    const zone = await upload(server, files);
    assert.ok(zone.warnings[0].includes(warning), zone.warnings[0]);
    assertAlike(await server.png(`${zone.path}/preview.png`), plain, 0);

    const again = await upload(server, (await exported(server, zone)).files);
    assert.deepEqual([again.warnings, again.layers], [zone.warnings, zone.layers]);
    const refusal = await server.put('/v1/zones/strict?strict=1', ...form(files));
    assertProblem(refusal, 422, /strict import/);
    assert.ok(refusal.json.detail.includes(warning));
  });
}

test('values that Tiled passes over are taken as it takes them', async () => {
  const short = tag('layer', { name: 'b', width: 14, height: 14 }, '<data><tile gid="5"/></data>');
  const cells = layer({ name: 'a', opacity: '1,0', tintcolor: 'no colour' }, (x) => 5 + (x % 3));
  const map = tmx({ orientation: 'orthogonal', renderorder: 'down' }, tilesets, cells, short);
  const file = onDisk({ ...art, 'map.tmx': map });
  const image = await rendered(file, '--crop');
  assertAlike(image, await rasterize(file));
  assert.match(image.warnings, /"1,0".*"no colour".*"down".*"b": .* short by 195/s);
});

test('blank data is an empty layer, which can be painted and exported', async () => {
  const blank = (format, side = 14) =>
    tag('layer', { name: 'blank', width: side, height: side }, tag('data', format, ' '));
  const zlib = { encoding: 'base64', compression: 'zlib' };
  const layers = [blank({ encoding: 'csv' }), blank({ encoding: 'base64' }), blank(zlib, 0)];
  const zone = await upload(server, project(...layers));
  assertAlike(await server.png(`${zone.path}/preview.png`), plain, 0);

  await server.post(`${zone.path}/tiles`, { x: 3, y: 5, layer: 3, tile: 5 });
  const { files } = await exported(server, zone);
  assertAlike(await preview(server, files), await preview(server, project(layer({}, one(5)))), 0);
});

test('of two JSON members with one key, the last counts', async () => {
  const files = await asJson(project());
  files['map.tmj'] = files['map.tmj'].replace('{', '{"orientation": "hexagonal", "layers": [],');
  assertAlike(await preview(server, files), plain, 0);
});

test("JSON's signed ids, and an image layer's x and y, are read as Tiled reads them", async () => {
  const files = await asJson(project(tag('imagelayer', {}, tag('image', { source: 'bush.png' }))));
  const map = JSON.parse(files['map.tmj']);
  map.layers[0].data = map.layers[0].data.map((gid) => gid && gid | HORIZONTAL);
  Object.assign(map.layers[1], { x: 30, y: 40 });
  const file = path.join(scratch({ ...files, 'map.tmj': JSON.stringify(map) }), 'map.tmj');
  assertAlike(await rendered(file, '--crop'), await rasterize(file));
});

test('short colours, an unknown stagger and a missing size open as in Tiled', async () => {
  const grid = { orientation: 'staggered', staggeraxis: 'z', staggerindex: -1, infinite: 1 };
  const cells = chunkedLayer({ tintcolor: '#f84' }, [[0, 0]], (x) => 1 + (x % 4));
  const map = tmx({ ...grid, width: undefined, height: undefined }, groundTiles, cells);
  const file = onDisk({ ...art, 'map.tmx': map });
  const image = await rendered(file, '--crop');
  assertAlike(image, await rasterize(file));
  assert.match(image.warnings, /staggeraxis is "z".*staggerindex is "-1"/s);
});

test('XML may be in any encoding that it declares', async () => {
  const text = tmx({}, tilesets, layer({ name: '\x80' }, one(1)));
  const declared = (name) => Buffer.from(text.replace('UTF-8', name), 'latin1');
  const zone = await upload(server, { ...art, 'map.tmx': declared('windows-1252') });
  assert.equal(zone.layers[0].name, '€');
  assert.match(String((await exported(server, zone)).files['map.tmx']), /"UTF-8".*name="€"/s);
  const reply = await server.put('/v1/zones/odd', ...form({ 'map.tmx': declared('runes') }));
  assertProblem(reply, 400, /cannot be read as runes/);
});

test('a stale cell outlives edits, a copy and a revert, but cannot be painted', async () => {
  const zone = await upload(server, project(layer({ name: 'top' }, one(9))));
  const edit = { x: 3, y: 5, layer: 'top' };
  assertProblem(await server.post(`${zone.path}/tiles`, { ...edit, x: 4, tile: 9 }), 422, /tile 9/);
  assert.equal((await server.post(`${zone.path}/tiles`, { ...edit, tile: 5 })).status, 200);
  assert.equal((await server.post(`${zone.path}/revert`, { revision: 1 })).status, 200);
  await server.putZone('twin', { copy: zone.name });
  const { tiles } = await server.json('/v1/zones/twin/tiles.json?layer=top');
  assert.equal(tiles.flat()[5 * 14 + 3], 9);
});

test("an infinite map's stale cells are named by their place in Tiled", async () => {
  const cells = chunkedLayer({}, [[-16, 32]], () => 99);
  const zone = await upload(server, { ...art, 'map.tmx': tmx({ infinite: 1 }, tilesets, cells) });
  assert.match(zone.warnings[0], /at \(-16, 32\): there is no tile 99 .* 256 such cells/);
});

test('what something visible needs stays an error, until that is hidden', async () => {
  const files = project(gone, tag('group', { name: 'Physics' }, layer({ name: 'top' }, one(21))));
  const refusal = await server.put('/v1/zones/needy', ...form(files));
  assertProblem(refusal, 422, /"gone.png".*; layer "top" needs it at \(3, 5\)/);
  const object = project(gone, objects({}, { id: 4, gid: 21 }));
  assertProblem(await server.put('/v1/zones/needy', ...form(object)), 422, /needs it for object 4/);

  const zone = await upload(server, files, '?hide=physics&hide=nothing');
  assert.deepEqual(
    zone.layers.map(({ visible }) => visible),
    [true, false],
  );
  assert.equal(zone.warnings[1], 'there is no layer "nothing" to hide');
  assert.doesNotMatch(String((await exported(server, zone)).files['map.tmx']), /visible=/);
});

test('render forgives, hides and refuses as the daemon does', async () => {
  const map = onDisk(project(gone, layer({ name: 'collision' }, one(5))));
  const image = await rendered(map, '--hide', 'collision');
  assertAlike(image, plain, 0);
  assert.match(image.warnings, /warning: tileset "old": map.tmx refers to "gone.png"/);
  const { status, stderr } = await run(['render', map, '--strict', '-o', `${map}.png`]);
  assert.equal(status, 1);
  assert.match(stderr, /"gone.png".*strict/);
});

test('of two isometric objects, the one lower on the screen is in front', async () => {
  const near = { gid: 1, x: 140, y: 100 };
  const far = { gid: 2, x: 120, y: 110 };
  const map = tmx({}, collection({ firstgid: 1 }, ['red.png', 'blue.png']), objects({}, near, far));
  const squares = { 'red.png': png(64, 64, () => RED), 'blue.png': png(64, 64, () => BLUE) };
  const image = trim(await preview(server, { ...squares, 'map.tmx': map }));
  assert.deepEqual(pixel(image, image.width >> 1, image.height >> 1), RED);
});

test('a repeating image does not drift when it is scaled', async () => {
  const fence = tag('imagelayer', { repeatx: 1 }, tag('image', { source: 'post.png' }));
  const map = tmx({ width: 10, height: 10, tilewidth: 256, tileheight: 128 }, fence);
  const post = png(50, 20, (x) => (x < 12 ? RED : CLEAR));
  const image = await preview(server, { 'map.tmx': map, 'post.png': post });
  const starts = times(image.width, (x) => x).filter(
    (x) => pixel(image, x, 1)[3] && !(x && pixel(image, x - 1, 1)[3]),
  );
  assert.deepEqual(
    starts,
    times(52, (i) => Math.round(12.5 * i)),
  );
});

test('a tiny image may repeat over a large map', async () => {
  const floor = tag('imagelayer', { repeatx: 1, repeaty: 1 }, tag('image', { source: 'a.png' }));
  const map = onDisk({
    'map.tmx': tmx({ orientation: 'orthogonal', width: 16, height: 26 }, floor),
    'a.png': png(3, 2, texture),
  });
  assertAlike(await rendered(map), await rasterize(map), 0);
});

test('thin art is averaged when it shrinks, even on solid ground', async () => {
  const line = (x, y) => y < 100 && x === 60 + Math.floor(y / 3);
  for (const hasGround of [false, true]) {
    const tile = png(256, 256, (x, y) =>
      line(x, y) || (hasGround && inDiamond(x, y - 128, 256, 128)) ? RED : CLEAR,
    );
    const grid = { tilewidth: 256, tileheight: 128 };
    const map = tmx(grid, collection({ firstgid: 1 }, ['a.png']), layer({}, one(1)));
    const image = trim(await preview(server, { 'map.tmx': map, 'a.png': tile }));
    for (let y = 0; y < 25; y++) {
      const ink = times(image.width, (x) => pixel(image, x, y)[3]).reduce((a, b) => a + b);
      assert.ok(Math.abs(ink - 255 / 4) < 2, `row ${y} has ${ink}`);
    }
  }
});

test('a grid that scaling squashes gives a warning, and keeps its shape if native', async () => {
  const ball = png(48, 48, (x, y) => (Math.hypot(x - 23.5, y - 23.5) < 24 ? RED : CLEAR));
  const tiles = collection({ firstgid: 1 }, ['a.png']);
  const files = { 'map.tmx': tmx({ tileheight: 64 }, tiles, layer({}, one(1))), 'a.png': ball };
  assert.match((await upload(server, files)).warnings[0], /64x64 grid .* squashes .*--native/);
  const zone = await upload(server, files, '?native=1');
  const { width, height } = trim(await server.png(`${zone.path}/preview.png`));
  assert.deepEqual([zone.warnings, width, height], [[], 48, 48]);
});

test('forty layers, one with no data, and large art on a small grid are ordinary', async () => {
  const layers = times(40, (i) => layer({ name: `${i}` }, one(1)));
  const many = tmx({}, groundTiles, ground, layers, tag('layer', { width: 14, height: 14 }));
  assert.equal((await upload(server, { ...art, 'map.tmx': many })).layers.length, 42);

  const tiles = collection({ firstgid: 1 }, ['a.png']);
  const small = tmx({ tilewidth: 16, tileheight: 8 }, tiles, layer({}, one(1)));
  const image = trim(await preview(server, { 'map.tmx': small, 'a.png': png(160, 272, texture) }));
  assert.deepEqual([image.width, image.height], [640, 1088]);
});
