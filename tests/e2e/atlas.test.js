// The atlas, read as docs/atlas.md tells another engine to.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, floor, form, growth, times } from './support/api.js';
import { decode } from './support/pictures.js';
import { decodePng, scratchFile, seeded, startServer } from './support/server.js';
import * as tiled from './support/tiled.js';

const { HORIZONTAL, inland, layer, project, tag, upload } = tiled;
const server = await startServer(['--demo']);
after(() => server.stop());

function expand(runs) {
  const cells = [];
  for (const run of runs) cells.push(...(run < 0 ? Array(-run).fill(cells.at(-1)) : [run]));
  return cells;
}

/** Source over, on pixels that are not premultiplied. */
function drawOver(canvas, image, [, left, top, width, height], x, y) {
  for (let v = Math.max(0, -y); v < Math.min(height, canvas.height - y); v++) {
    for (let u = Math.max(0, -x); u < Math.min(width, canvas.width - x); u++) {
      const from = 4 * (image.width * (top + v) + left + u);
      const to = 4 * (canvas.width * (y + v) + x + u);
      const above = image.data[from + 3];
      const below = (canvas.data[to + 3] * (255 - above)) / 255;
      for (let k = 0; above > 0 && k < 3; k++) {
        const sum = image.data[from + k] * above + canvas.data[to + k] * below;
        canvas.data[to + k] = Math.round(sum / (above + below));
      }
      canvas.data[to + 3] = Math.round(above + below);
    }
  }
}

/** An isometric zone's preview, and the same rectangle as drawn from its atlas. */
async function bothPictures(path, query = '') {
  const preview = await server.get(`${path}/preview.png`);
  const [left, top, width, height] = preview.headers['isobake-scene'].split(',').map(Number);
  const atlas = await server.json(`${path}/atlas.json${query}`);
  const files = await Promise.all(atlas.images.map(({ url }) => server.bytes(url)));
  const images = files.map(decode);
  const canvas = { width, height, data: Buffer.alloc(4 * width * height) };
  for (const { look, cells, props, offset } of atlas.layers.filter((each) => each.visible)) {
    const place = (frames, x, y) => {
      const sprite = atlas.sprites[Array.isArray(frames) ? frames[0][0] : frames];
      if (!sprite) return;
      const [u, v] = [x + offset.x + sprite[5] - left, y + offset.y + sprite[6] - top];
      drawOver(canvas, images[sprite[0]], sprite, u, v);
    };
    for (const [x, y, frames] of props ?? []) place(frames, x, y);
    expand(cells ?? [])
      .map((cell, i) => ({ cell, x: i % atlas.width, y: Math.floor(i / atlas.width) }))
      .sort((a, b) => a.x + a.y - b.x - b.y || a.x - b.x)
      .filter(({ cell }) => cell)
      .forEach(({ cell, x, y }) => place(atlas.looks[look][cell], (x - y) * 32, (x + y) * 16));
  }
  return [canvas, decodePng(preview.body)];
}

const random = seeded(12);
const thing = inland(() => random(3) === 0 && 5 + random(2) + random(2) * HORIZONTAL);
const painted = project(
  layer({ name: 'things', offsetx: 5, offsety: -7 }, thing),
  tag(
    'objectgroup',
    { name: 'statues', opacity: 0.6 },
    tag('object', { id: 1, gid: 7, x: 200, y: 240, width: 50, height: 70 }),
  ),
  layer({ name: 'dusk', tintcolor: '#8090ff', opacity: 0.7 }, thing),
  layer({ name: 'collision', visible: 0 }, (x) => x === 2 && 7),
);

test('built-in art adds up to the preview bit for bit, as PNG and as WebP', async () => {
  await server.putZone('mixed', { tiles: times(12, () => times(15, () => random(8))) });
  tiled.assertAlike(...(await bothPictures('/v1/zones/mixed')), 0);
  tiled.assertAlike(...(await bothPictures('/v1/zones/mixed', '?format=webp')), 0);
});

test('flips, offsets, tints and tile objects add up to the preview', async () => {
  tiled.assertAlike(...(await bothPictures((await upload(server, painted)).path)), 3);
});

test('lossy WebP brings no colour over from a neighbour or from clear pixels', async () => {
  // Diamonds of one hue each, with enough grain that lossless would cost far more.
  const hues = [
    [200, 40, 40],
    [40, 60, 200],
    [40, 180, 60],
    [220, 200, 40],
  ];
  const grain = seeded(3);
  const sheet = tiled.png(256, 32, (x, y) => {
    const light = grain(12) + ((x >> 2) % 16);
    const colour = hues[x >> 6].map((value) => value + light + grain(3));
    return tiled.inDiamond(x % 64, y, 64, 32) ? [...colour, 255] : tiled.CLEAR;
  });
  const { path } = await upload(server, { ...project(), 'ground.png': sheet });
  const [lossy, exact] = await bothPictures(path, '?format=webp');
  assert.ok(!lossy.data.equals(exact.data));
  tiled.assertAlike(lossy, exact, 28);
});

test('it has the cells of hidden layers, and sprites only for what is drawn', async () => {
  const { path } = await upload(server, painted);
  const { layers, looks, sprites } = await server.json(`${path}/atlas.json`);
  assert.deepEqual(
    layers.map(({ look }) => look),
    [0, 0, undefined, 1, null],
  );
  const { tiles } = await server.json(`${path}/tiles.json?layer=collision`);
  assert.deepEqual(expand(layers[4].cells), tiles.flat());
  assert.ok(!(7 in looks[0]) && !(1 in looks[1]));

  const rise = (index) => sprites[index][7];
  assert.equal(rise(looks[0][1]), 0);
  assert.ok(rise(looks[0][5]) >= 64);
  const [[, y, statue, foot]] = layers[2].props;
  assert.equal(foot - (y + sprites[statue][6]), rise(statue));
  assert.ok(rise(statue) > 40);
});

test('an animation lists its frames with their durations', async () => {
  const frames = [
    tag('frame', { tileid: 2, duration: 90 }),
    tag('frame', { tileid: 1, duration: 250 }),
  ];
  const moving = tag('tile', { id: 0 }, tag('animation', {}, frames));
  const tileset = tiled.sheet({}, { source: 'ground.png' }, moving);
  const map = tiled.tmx(
    {},
    tileset,
    layer({}, (x) => x < 3 && x + 1),
  );
  const { path } = await upload(server, { 'map.tmx': map, 'ground.png': tiled.art['ground.png'] });
  const {
    looks: [look],
    sprites,
  } = await server.json(`${path}/atlas.json`);
  assert.deepEqual(look[1], [
    [look[3], 90],
    [look[2], 250],
  ]);
  assert.equal(sprites.length, 2);
});

test("a biome's zones share its images", async () => {
  const biome = await server.json('/v1/biomes/forest/atlas.json');
  await server.putZone('glade', { ...floor(3, 3), biome: 'forest' });
  const zone = await server.json('/v1/zones/glade/atlas.json');
  for (const [field, value] of Object.entries(biome)) assert.deepEqual(zone[field], value, field);
  assert.ok(biome.names.wall in biome.looks[0]);
  assertProblem(await server.get('/v1/biomes/none/atlas.json'), 404, /forest/);
});

test('images are immutable, drawn once, and counted in the cache', async () => {
  const { path } = await upload(server, painted);
  const [{ url }] = (await server.json(`${path}/atlas.json`)).images;
  let replies;
  const fetchAll = async () => (replies = await Promise.all(times(8, () => server.get(url))));
  const bytes = await growth(server, 'isobake_cache_bytes', async () => {
    assert.equal(await growth(server, 'isobake_atlas_images_total', fetchAll), 1);
  });
  const [{ body, headers }] = replies;
  assert.equal(bytes, body.length);
  assert.match(headers['cache-control'], /^public.*immutable/);
  assert.equal((await server.get(url, { headers: { 'if-none-match': headers.etag } })).status, 304);

  const unversioned = await server.get(url.split('?')[0]);
  assert.ok(unversioned.body.equals(body));
  assert.equal(unversioned.headers['cache-control'], 'no-cache');
});

test('an edit with known tiles changes the JSON and no image', async () => {
  const { name, path } = await upload(server, painted);
  const before = await server.get(`${path}/atlas.json`);
  const again = () =>
    server.get(`${path}/atlas.json`, { headers: { 'if-none-match': before.headers.etag } });
  assert.equal((await again()).status, 304);
  await server.edit(name, { x: 0, y: 0, tile: 3 });
  const { json } = await again();
  assert.deepEqual([json.revision, json.layers[0].cells[0]], [2, 3]);
  assert.deepEqual([json.art, json.images], [before.json.art, before.json.images]);
});

test('a new tile comes alone, and an old URL never gives other pixels', async () => {
  const { name, path } = await upload(server, painted);
  const whole = await server.json(`${path}/atlas.json`);
  const [{ url: unread }] = (await server.json(`${path}/atlas.json?format=webp`)).images;
  const image = await server.bytes(whole.images[0].url);
  await server.edit(name, { x: 1, y: 1, tile: 7 });

  const extra = await server.json(`${path}/atlas.json?tiles=7,999&look=0`);
  assert.deepEqual([extra.art, extra.looks], [whole.art, [{ 7: 0 }, {}]]);
  const [[, ...place]] = extra.sprites;
  const sprite = tiled.crop(await server.png(extra.images[0].url), ...place.slice(0, 4));
  tiled.assertAlike(sprite, tiled.trim(decodePng(tiled.art['statue.png'])), 0);

  assert.ok((await server.bytes(whole.images[0].url)).equals(image));
  assertProblem(await server.get(unread), 404, /fetch atlas.json again/);
});

test('tiles=unused has what the whole atlas lacks', async () => {
  const { path } = await upload(server, project());
  const { looks, images } = await server.json(`${path}/atlas.json?tiles=unused`);
  assert.deepEqual(Object.keys(looks[0]), ['5', '6', '7']);
  assert.equal((await server.png(images[0].url)).width, images[0].width);
});

test('wrong requests are refused by name', async () => {
  const get = (rest) => server.get(`/v1/zones/demo/atlas${rest}`);
  assertProblem(await get('.json?tiles=1,wall'), 422, /"wall"/);
  assertProblem(await get(`.json?tiles=${times(257, (i) => i)}`), 422, /limit is 256/);
  assertProblem(await get('.json?tiles=1&look=1'), 422, /look is 1/);
  assertProblem(await get('.json?format=gif'), 422, /png or webp/);
  assertProblem(await get('/1.png'), 404, /has 1/);
  assertProblem(await get('/0.png?v=new'), 404, /"new"/);
});

test('private reads cover it', async (t) => {
  const token = 'k'.repeat(32);
  const flags = ['--token-file', scratchFile('tokens', token), '--private-reads'];
  const own = await startServer(flags, { t, token });
  await own.putZone('a', ...form(painted));
  for (const path of ['/v1/zones/a/atlas.json', '/v1/biomes/forest/atlas.json']) {
    const [{ url }] = (await own.json(path)).images;
    const { headers } = await own.get(`${url}&access_token=${token}`, { token: null });
    assert.match(headers['cache-control'], /^private.*immutable/);
    for (const target of [path, url]) assertProblem(await own.get(target, { token: null }), 401);
  }
});
