// Objects and properties.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startServer } from './support/server.js';
import {
  art,
  asJson,
  assertAlike,
  exported,
  layer,
  onDisk,
  pixel,
  rendered,
  tag,
  tmx,
  upload,
} from './support/tiled.js';

const server = await startServer();
after(() => server.stop());

const property = (name, value, type) => tag('property', { name, value, type });
const properties = (...list) => tag('properties', {}, ...list);
const object = (attributes, ...children) => tag('object', attributes, ...children);
const points = (...list) => list.map(([x, y]) => ({ x, y }));

const tower = tag(
  'tile',
  { id: 0, type: 'Tower' },
  properties(property('health', 50, 'int'), property('solid', true, 'bool'), property('a', 'tile')),
  tag('image', { source: 'tower.png' }),
  tag('objectgroup', {}, object({ id: 1, name: 'base', x: 16, y: 80, width: 32, height: 16 })),
);
const shapes = [
  object(
    { id: 1, name: 'exit', type: 'Door', x: 64, y: 32, width: 64, height: 32 },
    properties(
      property('to', 'caves &amp; "more"'.replaceAll('"', '&quot;')),
      property('delay', 0.25, 'float'),
      property('key', 2, 'object'),
      property('glow', '#ff102030', 'color'),
      property('script', 'open.lua', 'file'),
      '<property name="says">two\nlines</property>',
    ),
  ),
  object({ id: 2, x: 100, y: 50 }, tag('point')),
  object({ id: 3, x: 200, y: 100, width: 40, height: 20 }, tag('ellipse')),
  object({ id: 4, x: 300, y: 100, rotation: 90 }, tag('polygon', { points: '0,0 20,0 20,-10.5' })),
  object({ id: 5, x: 0, y: 200, visible: 0 }, tag('polyline', { points: '0,0 50,0' })),
  object({ id: 6, x: 10, y: 300, width: 80, height: 20 }, '<text>Hello</text>'),
];
const guards = [
  object({ id: 7, template: 'guard.tx', x: 128, y: 320 }, properties(property('b', 'own'))),
];

function level(attributes) {
  return {
    'tower.png': art['tower.png'],
    'a.tsx': tag('tileset', { name: 'a', tilewidth: 64, tileheight: 96, columns: 0 }, tower),
    'guard.tx': tag(
      'template',
      {},
      tag('tileset', { firstgid: 1, source: 'a.tsx' }),
      object(
        { name: 'guard', gid: 1, width: 64, height: 96 },
        properties(property('a', 'template'), property('b', 'template')),
      ),
    ),
    'map.tmx': tmx(
      { orientation: 'orthogonal', backgroundcolor: '#80102030', ...attributes },
      properties(property('music', 'town')),
      tag('tileset', { firstgid: 5, source: 'a.tsx' }),
      layer({ name: 'ground' }, () => 0),
      tag('objectgroup', { name: 'logic' }, properties(property('depth', 3, 'int')), shapes),
      tag('objectgroup', { name: 'guards', offsetx: 10 }, guards),
    ),
  };
}

async function annotations(files, query) {
  return server.json(`${(await upload(server, files, query)).path}/objects`);
}

const all = await annotations(level());
const [exit, point, ellipse, polygon, polyline, text, guard] = all.objects;

test('every shape has its outline in scene pixels, and the tile under its middle', () => {
  assert.deepEqual(
    all.objects.map(({ shape }) => shape),
    ['rectangle', 'point', 'ellipse', 'polygon', 'polyline', 'text', 'tile'],
  );
  assert.deepEqual([exit.id, exit.name, exit.class, exit.layer], [1, 'exit', 'Door', 'logic']);
  assert.deepEqual(exit.points, points([64, 32], [128, 32], [128, 64], [64, 64]));
  assert.deepEqual([exit.tile, point.tile], points([1, 1], [1, 1]));
  assert.deepEqual(point.points, points([100, 50]));
  assert.deepEqual([ellipse.points[0], ellipse.points[8]], points([240, 110], [220, 120]));
  assert.deepEqual(polygon.points, points([300, 100], [300, 120], [310.5, 120]));
  assert.deepEqual([polygon.visible, polyline.visible, text.text], [true, false, 'Hello']);
});

test('properties have their types', () => {
  const expected = { delay: 0.25, glow: '#ff102030', key: 2, says: 'two\nlines' };
  assert.deepEqual(exit.properties, { ...expected, script: 'open.lua', to: 'caves & "more"' });
  assert.deepEqual(all.properties, { music: 'town' });
  assert.deepEqual(all.layers[1], { name: 'logic', class: '', properties: { depth: 3 } });
});

test('an object inherits from its template, and that from its tile', () => {
  assert.deepEqual([guard.name, guard.class, guard.gid], ['guard', 'Tower', 5]);
  assert.deepEqual(guard.properties, { a: 'template', b: 'own', health: 50, solid: true });
  assert.deepEqual(guard.points, points([138, 224], [202, 224], [202, 320], [138, 320]));
});

test("a tile's collision shapes are given from the centre of the tile that it stands on", () => {
  const { class: kind, properties: own, shapes: [base] } = all.tiles[5];
  assert.deepEqual([kind, own.health, base.name], ['Tower', 50, 'base']);
  assert.deepEqual(base.points, points([-16, 0], [16, 0], [16, 16], [-16, 16]));
});

test('layers of shapes alone stay out of the manifest, which has the background', async () => {
  const { layers, background } = await upload(server, level());
  assert.deepEqual(
    layers.map(({ name }) => name),
    ['ground', 'guards'],
  );
  assert.equal(background, '#10203080');
});

test('on an isometric map shapes lie on the ground, scaled or not', async () => {
  const isometric = level({ orientation: 'isometric', tilewidth: 32, tileheight: 16 });
  const [scaled] = (await annotations(isometric)).objects;
  assert.deepEqual(scaled.points, points([64, 80], [192, 144], [128, 176], [0, 112]));
  const [native] = (await annotations(isometric, '?native=1')).objects;
  assert.deepEqual(native.points, points([32, 40], [96, 72], [64, 88], [0, 56]));
  assert.deepEqual(native.tile, scaled.tile);
});

test('JSON, as Tiled writes it, says the same', async () => {
  const files = level();
  const embedded = files['a.tsx'].replace('<tileset', '<tileset firstgid="2"');
  files['map.tmx'] = files['map.tmx']
    .replace('firstgid="5"', 'firstgid="1"') // as Tiled will number them
    .replace('<layer', `${embedded}<layer`);
  assert.deepEqual(await annotations(await asJson(files)), await annotations(files));
});

const json = (more) => {
  const grid = { orientation: 'orthogonal', width: 1, height: 1, tilewidth: 8, tileheight: 8 };
  return { ...art, 'map.tmj': JSON.stringify({ ...grid, layers: [], ...more }) };
};

test('classes nest, and the properties of old JSON are read', async () => {
  const stats = { name: 'stats', type: 'class', value: { speed: 1.5, bag: { full: false } } };
  assert.deepEqual((await annotations(json({ properties: [stats] }))).properties, {
    stats: stats.value,
  });
  const tiles = { firstgid: 1, tilewidth: 64, tileheight: 32, image: 'ground.png' };
  const old = await annotations(
    json({
      properties: { lives: '3' },
      propertytypes: { lives: 'int' },
      tilesets: [{ ...tiles, tileproperties: { 2: { wet: true } } }],
    }),
  );
  assert.deepEqual([old.properties, old.tiles[3].properties], [{ lives: 3 }, { wet: true }]);
});

test("no string or list of a user's is taken for cells", async () => {
  const value = { data: '\x7f1,2', text: '"data": [7]', more: { data: [0], list: [-0, 12] } };
  const cells = { type: 'tilelayer', name: '[1]', x: 0, y: 0, width: 1, height: 1, data: [0] };
  const files = json({ layers: [cells], properties: [{ name: 'data', type: 'class', value }] });
  const zone = await upload(server, files);
  const { data } = (await server.json(`${zone.path}/objects`)).properties;
  assert.deepEqual([data.data, data.text], [value.data, value.text]);
  const back = (await exported(server, zone)).files['map.tmj'];
  assert.deepEqual(JSON.parse(back), JSON.parse(files['map.tmj']));
});

test('outlines are drawn only when asked for, and only of what is visible', async () => {
  const zone = await upload(server, level());
  const drawn = await server.png(`${zone.path}/preview.png?objects=1`);
  const plain = await server.png(`${zone.path}/preview.png`);
  const places = points([90, 32], [103, 50], [90, 40], [20, 200]);
  const alphas = (image) => places.map(({ x, y }) => pixel(image, x, y)[3]);
  assert.deepEqual([alphas(drawn), alphas(plain)], [[255, 255, 0, 0], [0, 0, 0, 0]]);
  assertAlike(await rendered(onDisk(level()), '--objects'), drawn, 0);
});
