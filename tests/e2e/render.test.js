// `isobake render`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { map, project } from './support/push.js';
import { decodePng, root, run, scratch, startServer } from './support/server.js';
import { pixel } from './support/tiled.js';

const GRID = 'wall,wall,door\nfloor,water,lava\n';

/** Runs it in a new folder of `files`: what run() gives, and the folder. */
async function render(files, args, options) {
  const cwd = scratch(files);
  return { cwd, ...(await run(['render', ...args], { cwd, ...options })) };
}

async function rendered(files, ...args) {
  const { cwd, status, stderr } = await render(files, [...args, '-o', 'out.png']);
  assert.equal(status, 0, stderr);
  return decodePng(fs.readFileSync(path.join(cwd, 'out.png')));
}

test('a grid comes out as the daemon previews it', async (t) => {
  const server = await startServer([], { t });
  await server.putZone('z?biome=forest', GRID, { headers: { 'content-type': 'text/csv' } });
  for (const query of ['', 'scale=0.3', 'width=500']) {
    const flags = query ? [`--${query}`] : [];
    assert.deepEqual(
      await rendered({ 'grid.csv': GRID }, 'grid.csv', '--biome', 'forest', ...flags),
      await server.png(`/v1/zones/z/preview.png?${query}`),
    );
  }
});

test('a Tiled map is drawn with the art that it names', async () => {
  const image = await rendered(project, 'maps/town.tmx');
  assert.deepEqual([image.width, image.height], [48 * 32, 48 * 16]);
  assert.deepEqual(pixel(image, 16 * 32, 17 * 16), [90, 90, 90, 255]);
  assert.deepEqual(pixel(image, 16 * 32, 19 * 16), [0, 200, 0, 255]);
});

test('--layer draws a hidden layer', async () => {
  const hidden = map(8).replace('<layer ', '<layer visible="0" ');
  const files = { ...project, 'maps/town.tmx': hidden };
  assert.equal(pixel(await rendered(files, 'maps/town.tmx'), 512, 272)[3], 0);
  assert.equal(pixel(await rendered(files, 'maps/town.tmx', '--layer=Ground'), 512, 272)[3], 255);
});

test('--biomes adds biomes', async () => {
  const own = fs.readFileSync(path.join(root, 'conf/biomes/desert.json'));
  const files = { 'grid.csv': GRID, 'art/dunes.json': own };
  assert.deepEqual(
    await rendered(files, 'grid.csv', '--biomes=art', '--biome=dunes'),
    await rendered(files, 'grid.csv', '--biome=desert'),
  );
});

test('-o - writes to standard output', async () => {
  const prefix = ['sh', '-c', '"$@" >piped.png', 'sh'];
  const { cwd } = await render({ 'grid.csv': GRID }, ['grid.csv', '-o', '-'], { prefix });
  assert.equal(decodePng(fs.readFileSync(path.join(cwd, 'piped.png'))).width, 5 * 32);
});

test('wrong usage is explained, with status 2', async () => {
  const cases = [
    ['-o a.png', /FILE is missing/],
    ['grid.csv', /-o is missing/],
    ['grid.csv -o a.png --scale 0', /--scale is "0"/],
    ['grid.csv -o a.png --scale 0,5', /--scale is "0,5"/],
    ['grid.csv -o a.png --scale nan', /--scale is "nan"/],
    ['grid.csv -o a.png --width 1.5', /--width is "1.5"/],
    ['grid.csv -o a.png --width 9 --scale 1', /not both/],
  ];
  for (const [args, message] of cases) {
    const { status, stderr } = await render({ 'grid.csv': GRID }, args.split(' '));
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
});

test('a failure names its cause and leaves all files as they were', async () => {
  const files = { ...project, 'grid.csv': GRID, 'old.png': 'old' };
  const tinyDisk = ['sh', '-c', 'trap "" XFSZ; ulimit -f 1; exec "$@"', 'sh'];
  const cases = [
    ['absent.csv -o old.png', /absent\.csv/],
    ['grid.csv -o old.png --biome moon', /no biome "moon"; the biomes are .*dungeon/],
    ['grid.csv -o old.png --layer sky', /no layer "sky"/],
    ['grid.csv -o old.png --scale 1000', /past the limit .* scale=\d+ .*would fit/],
    ['grid.csv -o absent/a.png', /cannot write absent\/a\.png: No such file/],
    ['maps/town.tmx -o art/tiles/rock.png', /one of the map's own files/],
    ['maps/town.tmx -o old.png', /cannot write old\.png: File too large/, tinyDisk],
  ];
  for (const [args, message, prefix] of cases) {
    const { cwd, status, stderr } = await render(files, args.split(' '), { prefix });
    assert.match(stderr, message);
    assert.equal(status, 1);
    assert.deepEqual(fs.readdirSync(cwd).sort(), ['art', 'grid.csv', 'maps', 'old.png']);
    for (const [name, content] of Object.entries(files)) {
      assert.deepEqual(fs.readFileSync(path.join(cwd, name)), Buffer.from(content));
    }
  }
});
