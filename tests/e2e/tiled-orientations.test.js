// Maps of every orientation, on their own grids: drawn, edited, resized and exported as in Tiled.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import zlib from 'node:zlib';
import { times } from './support/api.js';
import { ORIENTATIONS, randomMap } from './support/random-map.js';
import { scratch, startServer } from './support/server.js';
import {
  assertAlike,
  collection,
  differences,
  exported,
  figure,
  layer,
  onDisk,
  rasterize,
  rendered,
  runTiled,
  tag,
  tmx,
  trim,
  upload,
} from './support/tiled.js';

const EXAMPLES = '/usr/share/doc/tiled/examples';
const SEEDS = Number(process.env.ISOBAKE_MAP_SEEDS ?? 4);
// These have layers that Tiled rounds unlike the lowest, or an image that repeats past the tiles.
const RARE_SEEDS = { isometric: [31, 36, 38], hexagonal: [190, 238, 258, 482, 529] };

const server = await startServer();
after(() => server.stop());

/** Ours, and that of `reference` by Tiled. */
function pictures(map, reference = map) {
  return Promise.all([rendered(map, '--native', '--crop'), rasterize(reference, '--no-smoothing')]);
}

function shareThatDiffers(ours, theirs) {
  const found = differences(ours, theirs);
  return found.filter((difference) => difference > 4).length / found.length;
}

/** The examples' folder with nothing gzipped, and the paths of its maps. */
function unpackExamples() {
  const names = fs.readdirSync(EXAMPLES, { recursive: true }).map(String);
  const files = names
    .filter((name) => fs.statSync(path.join(EXAMPLES, name)).isFile())
    .map((name) => [name, fs.readFileSync(path.join(EXAMPLES, name))])
    .map(([name, bytes]) =>
      name.endsWith('.gz') ? [name.slice(0, -3), zlib.gunzipSync(bytes)] : [name, bytes],
    );
  const maps = files.map(([name]) => name).filter((name) => /\.(tmx|json)$/.test(name));
  return { folder: scratch(Object.fromEntries(files)), maps };
}

/** A copy for tmxrasterizer, which draws shapes and text, and leaves out templates' tiles. */
async function withTilesAlone(map) {
  let text = fs.readFileSync(map, 'utf8');
  const copy = `${map}.plain.tmx`;
  if (map.endsWith('.json') || text.includes('template=')) {
    await runTiled('tiled', ['--export-map', '--detach-templates', 'tmx', map, copy], scratch());
    text = fs.readFileSync(copy, 'utf8');
  }
  fs.writeFileSync(copy, text.replace(/<object (?![^>]*gid=)([^>]*\/>|.*?<\/object>)/gs, ''));
  return copy;
}

const examples = unpackExamples();
for (const name of examples.maps) {
  test(`Tiled's example ${name}`, async () => {
    const map = path.join(examples.folder, name);
    // A few pixels of turned tiles fall either way.
    const allowed = /hexagonal_tile/.test(name) ? 1e-4 : 0;
    const share = shareThatDiffers(...(await pictures(map, await withTilesAlone(map))));
    assert.ok(share <= allowed, `${share} of the pixels differ`);
  });
}

for (const orientation of ORIENTATIONS) {
  test(`random ${orientation} maps`, async () => {
    for (const seed of [...times(SEEDS, (i) => i + 1), ...(RARE_SEEDS[orientation] ?? [])]) {
      const share = shareThatDiffers(...(await pictures(onDisk(randomMap(seed, orientation)))));
      assert.equal(share, 0, `seed ${seed}`);
    }
  });

  test(`${orientation} zones come back from an edit, a resize and an export`, async () => {
    for (let seed = 1; seed <= SEEDS; seed++) {
      // Tiled would round the half pixels of an odd grid anew, from the new edge.
      const files = randomMap(seed, orientation, { even: true });
      // The export moves an image by its layer's offset, which widens what a repeating one fills.
      files['map.tmx'] = files['map.tmx'].replace('repeatx="1"', '');
      const zone = await upload(server, files, '?native=1');
      assert.equal(zone.projection.orientation, orientation);
      const edit = { x: 0, y: 0, w: zone.width, h: 1, layer: 'ground', tile: 2 };
      assert.equal((await server.post(`${zone.path}/tiles`, edit)).status, 200);
      const area = { x: -3, y: -1, width: zone.width + 4, height: zone.height + 3 };
      const resized = await server.post(`${zone.path}/resize`, area);
      assert.equal(resized.status, 200, resized.text);

      const map = path.join((await exported(server, zone)).folder, 'map.tmx');
      assertAlike(...(await pictures(map)));
      const whole = await rendered(map, '--native');
      assertAlike(trim(whole), trim(await server.png(`${zone.path}/preview.png`)), 0);
    }
  });
}

test('hexagons turn by 60 and 120 degrees, under every flip', async () => {
  const size = { width: 6, height: 6 };
  const grid = { orientation: 'hexagonal', tilewidth: 40, tileheight: 44, hexsidelength: 22 };
  const cell = (x, y) => Math.min(x, y) > 0 && Math.max(x, y) < 5 && 1 + 2 ** 28 * (4 * y + x - 5);
  const map = tmx({ ...grid, ...size }, collection({ firstgid: 1 }, ['a.png']), layer(size, cell));
  const files = { 'map.tmx': map, 'a.png': figure(40, 44) };
  assert.ok(shareThatDiffers(...(await pictures(onDisk(files)))) < 1e-3);

  const zone = await upload(server, files);
  const turned = { x: 0, y: 0, tile: 1 + 2 ** 28 };
  assert.equal((await server.post(`${zone.path}/tiles`, turned)).status, 200);
  const { tiles } = await server.json(`${zone.path}/tiles.json`);
  assert.deepEqual([tiles.flat()[0], tiles.flat()[8]], [turned.tile, turned.tile]);
});

test('enlarged and turned objects are sampled as Tiled samples them', async () => {
  const objects = times(5, (i) => {
    const size = { width: 50 + 9.3 * i, height: 70 + 11 * i };
    return tag('object', { gid: 1, x: 30.4 + 90 * i, y: 200.3, ...size, rotation: 17 * i });
  });
  const map = tmx(
    { orientation: 'orthogonal' },
    collection({ firstgid: 1 }, ['a.png']),
    tag('objectgroup', {}, objects),
  );
  const both = await pictures(onDisk({ 'map.tmx': map, 'a.png': figure(40, 44) }));
  assert.ok(shareThatDiffers(...both) < 2e-3);
});

test('stretched and flipped objects are exact, even on half pixels', async () => {
  const sizes = [{}, { width: 20, height: 22 }, { width: 60, height: 66 }, { width: 256 }];
  const objects = times(32, (i) => {
    const at = { x: 10 + 260 * (i % 4) + (i >> 4) / 2, y: 70 + 70 * (i >> 2) + (i >> 4) / 2 };
    return tag('object', { gid: 1 + 2 ** 30 * ((i >> 2) % 4), ...at, ...sizes[i % 4] });
  });
  const map = tmx(
    { orientation: 'orthogonal', width: 17, height: 18 },
    collection({ firstgid: 1 }, ['a.png']),
    tag('objectgroup', {}, objects),
  );
  assertAlike(...(await pictures(onDisk({ 'map.tmx': map, 'a.png': figure(40, 44) }))));
});

test("--crop with --scale gives tmxrasterizer's size", async () => {
  const map = onDisk(randomMap(1, 'orthogonal'));
  const ours = await rendered(map, '--crop', '--scale', '0.37');
  const theirs = await rasterize(map, '--scale', '0.37');
  assert.deepEqual([ours.width, ours.height], [theirs.width, theirs.height]);
});
