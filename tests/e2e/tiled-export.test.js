// Import, edit, export: Tiled shows the export as isobake shows the zone.
import assert from 'node:assert/strict';
import path from 'node:path';
import { after, test } from 'node:test';
import { form, times } from './support/api.js';
import { startServer } from './support/server.js';
import {
  DIAGONAL,
  HORIZONTAL,
  art,
  asJson,
  assertAlike,
  chunkedLayer,
  collection,
  exported,
  ground,
  groundCell,
  inland,
  layer,
  project,
  rasterize,
  sheet,
  tag,
  tilesets,
  tmx,
  trim,
  upload,
} from './support/tiled.js';

const server = await startServer();
after(() => server.stop());

const download = (zone) => exported(server, zone);

/** Checks the export against Tiled, and by importing it again. Gives its files. */
async function assertRoundTrip(zone, map, ...flags) {
  const { folder, files } = await download(zone);
  const picture = await server.png(`/v1/zones/${zone.name}/preview.png`);
  assertAlike(trim(picture), trim(await rasterize(path.join(folder, map), ...flags)));

  const [now, again] = [await server.json(`/v1/zones/${zone.name}`), await upload(server, files)];
  for (const field of ['width', 'height', 'origin', 'layers'])
    assert.deepEqual(again[field], now[field]);
  assertAlike(await server.png(`${again.path}/preview.png`), picture, 0);
  const tiles = (name) => server.json(`/v1/zones/${name}/tiles.json`);
  assert.deepEqual((await tiles(again.name)).tiles, (await tiles(zone.name)).tiles);
  return files;
}

const edits = [
  { x: 5, y: 5, w: 3, h: 2, tile: 0 },
  { x: 8, y: 9, layer: 'top', tile: 5 + HORIZONTAL + DIAGONAL },
  { x: 9, y: 6, layer: 'top', tile: 7 },
];

test('edits come back in the encoding that each layer had', async () => {
  const packed = (compression) => ({ encoding: 'base64', compression });
  const formats = [
    {},
    { encoding: 'csv' },
    packed(),
    packed('gzip'),
    packed('zlib'),
    packed('zstd'),
  ];
  const layers = formats.map((format, i) => layer({ name: `layer ${i}` }, () => 0, format));
  const zone = await upload(server, project(tag('group', { offsetx: 9 }, layers)));
  await server.edit(
    zone.name,
    formats.map((_, i) => ({ x: 5 + i, y: 7, layer: i + 1, tile: 6 })),
  );
  const files = await assertRoundTrip(zone, 'map.tmx');
  const written = [...String(files['map.tmx']).matchAll(/<data (.*)>/g)].map(
    ([, text]) => text.match(/"(\w+)"[^"]*?(?=>|$)/)[1],
  );
  assert.deepEqual(written, ['csv', 'csv', 'csv', 'base64', 'gzip', 'zlib', 'zstd']);
});

const properties = tag(
  'properties',
  {},
  tag('property', { name: 'music', value: 'a &amp; b &lt;&quot;é&quot;&gt;&#10;c' }),
  '<property name="story">one\n  two &amp; three</property>',
);
const rich = project(
  properties,
  tag('objectgroup', { id: 5, name: 'props' }, tag('object', { id: 1, gid: 6, x: 200, y: 200 })),
  layer({ name: 'top', opacity: 0.75 }, () => 0),
  tag(
    'objectgroup',
    { id: 6, name: 'triggers' },
    tag(
      'object',
      { id: 2, name: 'gate', x: 10.125, y: 20 },
      properties,
      tag('polygon', { points: '0,0 9,9 0,9' }),
    ),
    tag('object', { id: 3, x: 1, y: 2, width: 80, height: 20 }, '<text wrap="1"> Hello </text>'),
  ),
);

function withoutCells(json) {
  return JSON.parse(json, (key, value) => (key === 'data' ? undefined : value));
}

test('objects and properties survive, as Tiled reads them', async () => {
  const zone = await upload(server, rich);
  await server.edit(zone.name, edits);
  const files = await assertRoundTrip(zone, 'map.tmx', '--hide-layer', 'triggers');
  const [before, afterwards] = [await asJson(rich), await asJson(files)];
  assert.match(before['map.tmj'], /two & three/);
  assert.deepEqual(withoutCells(afterwards['map.tmj']), withoutCells(before['map.tmj']));
});

test('a JSON map stays JSON, and differs only in its cells', async () => {
  const json = await asJson(rich);
  const zone = await upload(server, json);
  await server.edit(zone.name, edits);
  const files = await assertRoundTrip(zone, 'map.tmj', '--hide-layer', 'triggers');
  assert.deepEqual(withoutCells(files['map.tmj']), withoutCells(json['map.tmj']));
  assert.equal(JSON.parse(files['map.tmj']).layers[2].data[6 * 14 + 9], 7);
});

test('an infinite map keeps its place, and takes edits where it had no chunk', async () => {
  const island = (x, y) => Math.hypot(x, y) < 8 && groundCell(x, y);
  const layers = [
    chunkedLayer(
      {},
      [
        [-16, -16],
        [0, 0],
      ],
      island,
    ),
    chunkedLayer({ name: 'top' }, [], island),
  ];
  const xml = { ...art, 'map.tmx': tmx({ infinite: 1 }, tilesets, layers) };
  for (const [files, map] of [
    [xml, 'map.tmx'],
    [await asJson(xml), 'map.tmj'],
  ]) {
    const zone = await upload(server, files);
    await server.edit(zone.name, [
      { x: 0, y: 0, w: 16, h: 16, tile: 0 },
      { x: 14, y: 19, layer: 'top', tile: 5 },
    ]);
    await assertRoundTrip(zone, map);
  }
});

test('paths that only the import forgave are mended, and none climbs out of the zip', async () => {
  const listed = [
    tag('tileset', { firstgid: 1, source: '..\\Sets\\Ground.TSX' }),
    tag('tileset', { firstgid: 5, source: 'D:/old/things.tsj' }),
  ];
  const zone = await upload(server, {
    'maps/town': tmx(
      {},
      listed,
      ground,
      layer(
        {},
        inland((x) => x === 7 && 5),
      ),
    ),
    'sets/ground.tsx': sheet({ firstgid: undefined }, { source: '../../../GROUND.png' }),
    'things.tsj': JSON.stringify({
      type: 'tileset',
      tilewidth: 64,
      tileheight: 96,
      tiles: [{ id: 0, image: 'art\\tower.png' }],
    }),
    '../../ground.png': art['ground.png'],
    'tower.png': art['tower.png'],
    'unused.png': art['bush.png'],
  });
  const files = await assertRoundTrip(zone, 'maps/town.tmx');
  assert.deepEqual(Object.keys(files).sort(), [
    'ground.png',
    'maps/town.tmx',
    'sets/ground.tsx',
    'things.tsj',
    'tower.png',
  ]);
});

async function zoneOfEveryTile(biome) {
  const codes = (await server.json(`/v1/biomes/${biome}`)).tiles.map(({ code }) => code);
  const zone = await server.putZone(biome, { width: 16, height: 15, biome });
  const at = (i) => ({ x: 4 + (i % 8), y: 4 + (i >> 3), tile: codes[i % codes.length] });
  await server.edit(biome, times(64, at));
  return zone;
}

test('a zone in a built-in biome opens in Tiled, with codes as tile ids', async () => {
  for (const { name } of (await server.json('/v1/biomes')).biomes) {
    const files = await assertRoundTrip(await zoneOfEveryTile(name), `${name}.tmx`);
    assert.match(String(files[`${name}.tmx`]), /<tile id="1" type="wall">/);
  }
});

test('so does one in a biome of sprites', async () => {
  const tiles = [
    { code: 3, name: 'tower', sprite: 'tower.png', offset: { x: -20, y: 9 } },
    { code: 200, name: 'a <bush>', sprite: 'bush.png' },
  ];
  const files = {
    'biome.json': JSON.stringify({ tiles }),
    'tower.png': art['tower.png'],
    'bush.png': art['bush.png'],
  };
  const reply = await server.put('/v1/biomes/sprites', ...form(files));
  assert.equal(reply.status, 201, reply.text);
  await assertRoundTrip(await zoneOfEveryTile('sprites'), 'sprites.tmx');
});

test('an imported zone keeps its art, edits and history over a restart', async () => {
  const own = collection({ firstgid: 8 }, ['bush.png']);
  const zone = await upload(server, {
    ...rich,
    'map.tmx': rich['map.tmx'].replace('<layer', `${own}<layer`),
  });
  const before = await server.png(`${zone.path}/preview.png`);
  await server.edit(zone.name, [...edits, { x: 6, y: 9, tile: 8 }]);
  const [manifest, { files }] = [await server.json(zone.path), await download(zone)];

  await server.restart();
  assert.deepEqual(await server.json(zone.path), manifest);
  assert.deepEqual((await download(zone)).files, files);
  assert.equal((await server.post(`${zone.path}/revert`, { revision: zone.revision })).status, 200);
  assertAlike(await server.png(`${zone.path}/preview.png`), before, 0);
});
