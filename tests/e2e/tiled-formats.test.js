// The ways in which one map may be written.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startServer } from './support/server.js';
import {
  cell,
  cleanXml,
  formats,
  images,
  jsonThings,
  jsonTilesets,
  tmj,
} from './support/spellings.js';
import {
  SIDE,
  art,
  cellsOf,
  chunkedLayer,
  encodeCells,
  ground,
  layer,
  sheet,
  tag,
  tilesets,
  tmx,
  upload,
} from './support/tiled.js';

const server = await startServer();
after(() => server.stop());

function jsonCells(cells, format) {
  return format.encoding === 'base64' ? encodeCells(cells, format) : cells;
}

/** A chunk's version is a hash of all that decides its pixels. */
async function versions(files) {
  const { chunks } = await upload(server, files);
  assert.ok(chunks.length > 0);
  return chunks.map(({ cx, cy, version }) => `${cx},${cy} ${version}`);
}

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
