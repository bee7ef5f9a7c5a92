// What is said of a map that is wrong.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import zlib from 'node:zlib';
import { assertProblem, form, times } from './support/api.js';
import { scratchFile, startServer } from './support/server.js';
import { cleanXml, formats, tmj } from './support/spellings.js';
import {
  SIDE,
  art,
  chunkedLayer,
  collection,
  encodeCells,
  ground,
  groundCell,
  groundTiles,
  layer,
  png,
  project,
  sheet,
  tag,
  texture,
  tilesets,
  tmx,
  upload,
} from './support/tiled.js';

const server = await startServer();
after(() => server.stop());

const withMap = (...parts) => ({ ...art, 'map.tmx': tmx(...parts) });
const withData = (format, text) =>
  withMap(
    {},
    tilesets,
    tag('layer', { name: 'floor', width: SIDE, height: SIDE }, tag('data', format, text)),
  );
const ones = (count) => times(count, () => 1);
const withImage = (file) => ({ ...project(), 'ground.png': file });
const withObject = (attributes) =>
  project(tag('objectgroup', { name: 'units' }, tag('object', { id: 9, ...attributes })));
const zlibFormat = { encoding: 'base64', compression: 'zlib' };
const secret = scratchFile('secret.png', art['ground.png']);

function declaredAs(width, height) {
  const file = Buffer.from(art['ground.png']);
  file.writeUInt32BE(width, 16);
  file.writeUInt32BE(height, 20);
  return file;
}

const faults = [
  [withMap({ orientation: 'oblique' }), 422, 'orientation is "oblique"; it must be one of'],
  [
    withMap({ orientation: 'orthogonal', width: 300, tilewidth: 1000 }),
    422,
    'the map covers 300000x448 px; the limit is 262144 px a side',
  ],
  [
    withMap({}, tag('tileset', { firstgid: 1, source: 'gone.tsx' }), ground),
    422,
    'map.tmx refers to "gone.tsx"',
  ],
  [
    {
      ...withMap({}, tag('tileset', { firstgid: 1, source: 'a.tsx' }), ground),
      'a.tsx': sheet({}, { source: 'gone.png' }),
    },
    422,
    'map.tmx: a.tsx: tileset "sheet": a.tsx refers to "gone.png"',
  ],
  [
    withMap({}, tag('tileset', { firstgid: 1, source: 'map.tmx' }), ground),
    415,
    'map.tmx is not a Tiled tileset',
  ],
  [
    withMap({}, sheet({}, { source: secret }), ground),
    422,
    'secret.png", which is not among the files',
  ],
  [
    withObject({ template: 'gone.tx' }),
    422,
    'layer "units": object 9: map.tmx refers to "gone.tx"',
  ],
  [withObject({ gid: 5, x: 1e9 }), 422, 'further outside the map than the limit of 8192'],
  [withObject({ gid: 5, width: 9, height: 20_000 }), 422, 'the limit is 16384 px a side'],
  [withObject({ gid: 5, x: 'NaN' }), 422, 'object 9: x is "NaN"; it must be a number'],
  ...formats
    .filter(({ encoding }) => encoding)
    .map((format) => [
      withData(format, encodeCells(ones(30), format)),
      422,
      'map.tmx: layer "floor": the data is short: ' +
        'it has 30 of the 196 cells of 14x14 tiles, and ends before (2, 2)',
    ]),
  ...formats.map((format) => [
    withData(format, encodeCells(ones(197), format)),
    422,
    'layer "floor": the data has more than the 196 cells',
  ]),
  [withData({ encoding: 'csv' }, '1,2,x3,4'), 422, 'the cell at (2, 0) is "x3"'],
  [withData({ encoding: 'csv' }, '1,2.05'), 422, 'the cell at (1, 0) is "2.05"'],
  [withData({ encoding: 'csv' }, '1,4294967296'), 422, 'the cell at (1, 0) is "4294967296"'],
  [
    { ...art, 'a.tmj': tmj({}, { data: [1, 2.5] }) },
    422,
    'a.tmj: layer "layer": the cell at (1, 0) is "2.5"',
  ],
  [
    withData(zlibFormat, encodeCells(ones(196), zlibFormat).slice(0, 12)),
    400,
    'the zlib data is damaged',
  ],
  [
    withData({ ...zlibFormat, compression: 'lzma' }, 'AAAA'),
    422,
    'compression is "lzma"; it must be one of',
  ],
  [
    withData(zlibFormat, zlib.deflateSync(Buffer.alloc(2 ** 24)).toString('base64')),
    422,
    'more than the 196 cells',
  ],
  [withImage('<svg/>'), 415, 'ground.png is not a PNG, JPEG, WebP, GIF or BMP file'],
  [withImage(art['ground.png'].subarray(0, 200)), 400, 'ground.png: the PNG file is damaged'],
  [
    withImage(declaredAs(60_000, 60_000)),
    422,
    'ground.png is 60000x60000; an image has 1 to 67108864 pixels',
  ],
  [
    {
      ...withMap({}, sheet({ tilewidth: 1, tileheight: 1 }, { source: 'a.png' })),
      'a.png': declaredAs(4000, 4000),
    },
    422,
    'the limit of 524288 tiles',
  ],
  [
    {
      ...withMap(
        {},
        collection({ firstgid: 1 }, ['a.png']),
        layer({}, () => 1),
      ),
      'a.png': png(8, 4097, texture),
    },
    422,
    'tile 1: its art in a.png is 8x4097 on a 64x32 grid; the limit is 4096 px',
  ],
  [withMap({ width: 2049 }), 422, 'width is "2049"; it must be a whole number from 1 to 2048'],
  [withMap({ tileheight: undefined }), 422, 'tileheight is missing'],
  [
    withMap(
      { infinite: 1 },
      groundTiles,
      chunkedLayer(
        {},
        [
          [0, 0],
          [4000, 0],
        ],
        groundCell,
      ),
    ),
    422,
    'the cells at (4000, 0) spread the map over 4016x16 tiles',
  ],
  [
    project(times(255, (i) => layer({ name: `extra ${i}` }, () => 0))),
    422,
    'layer "extra 254" passes the limit of 255 layers',
  ],
  [
    withMap(
      { width: 2048, height: 2048 },
      times(5, () => ground),
    ),
    422,
    'the limit is 16777216 cells',
  ],
  [project('<group>'.repeat(100) + '</group>'.repeat(100)), 422, '<group> is nested too deeply'],
  [{ 'map.tmx': `\n${cleanXml.slice(0, 200)}` }, 400, 'map.tmx: line 4: broken XML'],
  [
    { ...art, 'a.tmj': tmj({}).slice(0, -1) },
    400,
    `a.tmj: broken JSON at line ${tmj({}).split('\n').length},`,
  ],
  [
    { 'map.tmx': cleanXml.replace('?>', '?><!DOCTYPE map [<!ENTITY a "b">]>') },
    415,
    'XML entities are not expanded',
  ],
  [withData({ encoding: 'csv' }, '&a;'), 400, 'undefined entity'],
  [{ ...project(), 'other.tmj': tmj({}) }, 422, 'map.tmx and other.tmj are both maps'],
  [art, 422, 'none of the 4 files is a Tiled map'],
];

test('a fault is named with its file and place, and changes nothing', async () => {
  const zone = await upload(server, project());
  for (const [files, status, text] of faults) {
    const reply = await server.put(zone.path, ...form(files));
    assert.ok(reply.json.detail?.includes(text), `${reply.text.slice(0, 400)} lacks ${text}`);
    assertProblem(reply, status);
  }
  assert.equal((await server.json(zone.path)).revision, zone.revision);
});

test('layers of nothing but shapes, and unused tiles too large to draw, are no fault', async () => {
  const shapes = times(40, () => tag('objectgroup', {}, tag('object', { x: 1, y: 1 })));
  const backdrop = collection({ firstgid: 8 }, ['backdrop.png']);
  const zone = await upload(server, {
    ...withMap({}, tilesets, backdrop, ground, shapes),
    'backdrop.png': png(5000, 4, texture),
  });
  assert.equal(zone.layers.length, 1);
  assertProblem(await server.post(`${zone.path}/tiles`, { x: 0, y: 0, tile: 8 }), 422, /5000x4/);
});

test('a map with nothing in it yet is an empty zone', async () => {
  for (const attributes of [{}, { infinite: 1 }]) {
    const zone = await upload(server, withMap(attributes));
    assert.deepEqual([zone.width, zone.height, zone.layers], [SIDE, SIDE, []]);
    assert.ok((await server.png(`${zone.path}/preview.png`)).data.every((value) => value === 0));
    assertProblem(await server.post(`${zone.path}/tiles`, { x: 0, y: 0, tile: 0 }), 422, /no tile/);
  }
});

test('files that would take too much memory to parse are refused', async () => {
  const limits = [
    [withMap({}, '<a/>'.repeat(1_000_000)), /more than the limit of 96 MiB/],
    [withMap({}, tag('a', { b: 'c'.repeat(5_000_000) })), /a tag is longer than the limit of 4 MiB/],
  ];
  for (const [files, limit] of limits) {
    assertProblem(await server.put('/v1/zones/large', ...form(files)), 413, limit);
  }
});
