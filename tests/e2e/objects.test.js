// A map's objects and properties over HTTP. The importer's tests cover what they hold.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startServer } from './support/server.js';
import { art, ground, tag, tilesets, tmx, upload } from './support/tiled.js';

const server = await startServer(['--demo']);
after(() => server.stop());

const music = tag('properties', {}, tag('property', { name: 'music', value: 'rain.ogg' }));
const exit = tag('object', { id: 4, name: 'exit', x: 160, y: 192, width: 32, height: 32 });
const map = tmx(
  { backgroundcolor: '#102030' },
  music,
  tilesets,
  ground,
  tag('objectgroup', { name: 'doors' }, exit),
);
const { name, path } = await upload(server, { ...art, 'map.tmx': map });

test('objects and properties are served, and painting leaves their ETag alone', async () => {
  const { json, headers } = await server.get(`${path}/objects`);
  const [{ name: called, layer, tile }] = json.objects;
  assert.deepEqual([called, layer, tile], ['exit', 'doors', { x: 5, y: 6 }]);
  assert.deepEqual(json.properties, { music: 'rain.ogg' });
  await server.edit(name, { x: 0, y: 0, tile: 1 });
  const again = await server.get(`${path}/objects`, { headers: { 'if-none-match': headers.etag } });
  assert.equal(again.status, 304);
  assert.deepEqual((await server.json('/v1/zones/demo/objects')).objects, []);
});

test('the manifest and the atlas give the background', async () => {
  for (const target of [path, `${path}/atlas.json`]) {
    assert.equal((await server.json(target)).background, '#102030');
  }
});

test('a picture draws outlines only when asked', async () => {
  const queries = ['', 'objects=0', 'objects=1'];
  const [plain, off, on] = await Promise.all(
    queries.map((query) => server.get(`${path}/preview.png?${query}`)),
  );
  assert.ok(off.body.equals(plain.body) && !on.body.equals(plain.body));
  assert.notEqual(on.headers.etag, plain.headers.etag);
});
