// The ways in which one map may be written, and what is said of a map that is wrong.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import zlib from 'node:zlib';
import { assertProblem, form, times } from './support/api.js';
import { scratchFile, startServer } from './support/server.js';
import {
  DIAGONAL,
  HORIZONTAL,
  SIDE,
  art,
  cellsOf,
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

const cell = (x, y) => (x * y) % 5 && 1 + ((x + y) % 7) + (x % 2) * HORIZONTAL + (y % 2) * DIAGONAL;
const formats = [
  { encoding: 'csv' },
  {},
  ...[undefined, 'gzip', 'zlib', 'zstd'].map((compression) => ({
    encoding: 'base64',
    compression,
  })),
];

const jsonGround = { name: 'ground', image: 'ground.png', tilewidth: 64, tileheight: 32 };
const images = ['tower.png', 'bush.png', 'statue.png'];
const jsonThings = { name: 'things', tiles: images.map((image, id) => ({ id, image })) };
const jsonTilesets = [
  { firstgid: 1, ...jsonGround },
  { firstgid: 5, ...jsonThings },
];

function tmj(fields, layerFields = { data: cellsOf(SIDE, SIDE, cell) }) {
  const size = { width: SIDE, height: SIDE };
  const layers = [{ type: 'tilelayer', name: 'layer', x: 0, y: 0, ...size, ...layerFields }];
  const map = { orientation: 'isometric', ...size, tilewidth: 64, tileheight: 32 };
  return JSON.stringify({ ...map, tilesets: jsonTilesets, layers, ...fields }, null, 1);
}

function jsonCells(cells, format) {
  return format.encoding === 'base64' ? encodeCells(cells, format) : cells;
}

/** A chunk's version is a hash of all that decides its pixels. */
async function versions(files) {
  const { chunks } = await upload(server, files);
  assert.ok(chunks.length > 0);
  return chunks.map(({ cx, cy, version }) => `${cx},${cy} ${version}`);
}

const cleanXml = tmx({}, tilesets, layer({}, cell));
const clean = await versions({ ...art, 'map.tmx': cleanXml });

async function assertSame(variants, expected = clean) {
  for (const [name, files] of Object.entries(variants)) {
    assert.deepEqual(await versions(files), expected, name);
  }
}

test('cells read the same in each encoding of each syntax', async () => {
  const zone = await upload(server, { ...art, 'map.tmx': cleanXml });
  const { tiles } = await server.json(`${zone.path}/tiles.json`);
  assert.deepEqual(tiles.flat(), cellsOf(SIDE, SIDE, cell));
  for (const format of formats) {
    const data = jsonCells(cellsOf(SIDE, SIDE, cell), format);
    await assertSame({
      [`XML ${JSON.stringify(format)}`]: {
        ...art,
        'a.tmx': tmx({}, tilesets, layer({}, cell, format)),
      },
      [`JSON ${JSON.stringify(format)}`]: { ...art, 'a.tmj': tmj({}, { ...format, data }) },
    });
  }
});

test('so do the chunks of an infinite map', async () => {
  const corners = [
    [-32, 16],
    [0, 16],
  ];
  const own = (x, y) => cell(x + 32, y);
  const xml = (format) => ({
    ...art,
    'a.tmx': tmx({ infinite: 1 }, tilesets, chunkedLayer({}, corners, own, format)),
  });
  const expected = await versions(xml(formats[0]));
  for (const format of formats) {
    const chunks = corners.map(([x, y]) => {
      const data = jsonCells(
        cellsOf(16, 16, (u, v) => own(x + u, y + v)),
        format,
      );
      return { x, y, width: 16, height: 16, data };
    });
    const json = { ...art, 'a.json': tmj({ infinite: true }, { ...format, chunks }) };
    await assertSame({ xml: xml(format), json }, expected);
  }
});

test('tilesets may be embedded or external, in either syntax', async () => {
  const listed = (...sources) => sources.map((source, i) => ({ firstgid: 1 + 4 * i, source }));
  const external = {
    ...art,
    'a.tsx': sheet({ firstgid: undefined }, { source: 'ground.png' }),
    'b.tsj': JSON.stringify(jsonThings),
  };
  const byId = {
    ...jsonThings,
    tiles: Object.fromEntries(images.map((image, id) => [id, { image }])),
  };
  const sources = listed('a.tsx', 'b.tsj');
  await assertSame({
    'from XML': {
      ...external,
      'a.tmx': tmx(
        {},
        sources.map((each) => tag('tileset', each)),
        layer({}, cell),
      ),
    },
    'from JSON': { ...external, 'a.tmj': tmj({ tilesets: sources }) },
    'out of order': { ...art, 'a.tmj': tmj({ tilesets: [...jsonTilesets].reverse() }) },
    'before Tiled 1.2': {
      ...art,
      'a.json': tmj({ tilesets: [jsonTilesets[0], { firstgid: 5, ...byId }] }),
    },
  });
});

test('files as editors save them read the same', async () => {
  const xml = (text) => ({ ...art, 'map.tmx': text });
  const json = (text) => ({ ...art, 'map.tmj': text });
  const wrapped = tmx({}, tilesets, layer({}, cell, { encoding: 'base64' }));
  const doctype = '?>\n<!DOCTYPE map SYSTEM "map.dtd">\n<!-- a note -->';
  await assertSame({
    'byte-order mark': xml(`\ufeff${cleanXml}`),
    CRLF: xml(cleanXml.replaceAll('\n', '\r\n')),
    'blank lines on top': xml(`\n\n${cleanXml}`),
    'no declaration': xml(cleanXml.replace(/<\?.*\n/, '')),
    'DOCTYPE and comment': xml(cleanXml.replace('?>', doctype)),
    'Latin-1': xml(
      Buffer.from(cleanXml.replace('UTF-8', 'ISO-8859-1').replace('things', 'été'), 'latin1'),
    ),
    'spaces and a last comma': xml(
      cleanXml.replaceAll(',', ' ,\n\t').replace('\n</data>', ',</data>'),
    ),
    'rows without a last comma': xml(cleanXml.replace(/(\d+,\d+),/g, '$1\r\n')),
    CDATA: xml(cleanXml.replace(/(?<=csv">\n).*/, '<![CDATA[$&]]>')),
    'wrapped base64': xml(wrapped.replace(/[\w+/]{60}/g, '$&\r\n  ')),
    'JSON with a byte-order mark and CRLF': json(`\ufeff${tmj({}).replaceAll('\n', '\r\n')}`),
    'JSON with 3.0 for 3': json(tmj({}).replace(/ \d+(?=,)/g, '$&.0')),
    'JSON on one line': json(JSON.stringify(JSON.parse(tmj({})))),
    'JSON with empty fields': json(
      tmj({ properties: null }, { data: cellsOf(SIDE, SIDE, cell), compression: '' }),
    ),
    'no suffix, among other files': {
      ...art,
      level: cleanXml,
      'notes.json': '{"a": 1}',
      'b.xml': '<a/>',
    },
  });
});

test('paths written on Windows resolve', async () => {
  const moved = Object.fromEntries(
    Object.entries(art).map(([name, file]) => [`art/${name}`, file]),
  );
  const naming = (prefix) =>
    cleanXml.replace(/source="(.*?)"/g, (_, name) => `source="${prefix}${name.toUpperCase()}"`);
  await assertSame({
    relative: { ...moved, 'maps/a.tmx': naming('..\\Art\\') },
    absolute: { ...moved, 'maps/a.tmx': naming('C:\\Game\\Art\\') },
    'folders lost': { ...art, 'a.tmx': naming('../art/') },
  });
});

test('tiles go by their name property, class or type', async () => {
  const property = tag('properties', {}, tag('property', { name: 'name', value: 'Sand' }));
  const tiles = [
    tag('tile', { id: 0, type: 'x' }, property),
    tag('tile', { id: 1, class: 'mud' }),
    tag('tile', { id: 2, type: 'ice' }),
  ];
  const zone = await upload(server, {
    ...art,
    'a.tmx': tmx({}, sheet({}, { source: 'ground.png' }, tiles), ground),
  });
  await server.edit(
    zone.name,
    ['sand', 'mud', 'ICE'].map((tile, x) => ({ x, y: 0, tile })),
  );
  assert.deepEqual(
    (await server.json(`${zone.path}/tiles.json`)).tiles[0].slice(0, 4),
    [1, 2, 3, 0],
  );
});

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
