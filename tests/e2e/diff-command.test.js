// `isobake diff`, and the recipes of docs/git.md.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import zlib from 'node:zlib';
import { times } from './support/api.js';
import { map, project, tileImage, tileset } from './support/push.js';
import { binary, decodePng, root, run, scratch, scratchFile } from './support/server.js';

const MOVED = `layer "ground": 2 cells changed, from (8, 8) to (9, 8)
  (8, 8): 1 of "ground" -> 0 of "ground"
  (9, 8): 0 of "ground" -> 1 of "ground"
`;
const manual = fs.readFileSync(path.join(root, 'docs/git.md'), 'utf8');

/** Compares the project's map with another version of it, in the same folder. */
async function diffWith(text, name = 'new.tmx', more = {}) {
  const cwd = scratch({ ...project, [`maps/${name}`]: text, ...more });
  const { status, stdout, stderr } = await run(['diff', 'maps/town.tmx', `maps/${name}`], { cwd });
  return [status, stdout + stderr];
}

function hasColour({ data }, colour) {
  return times(data.length / 4, (i) => data.readUIntBE(4 * i, 3)).includes(colour);
}

test('it lists the changed cells, draws them, and exits as diff does', async () => {
  assert.deepEqual(await diffWith(map(8)), [0, '']);
  const cwd = scratch({ ...project, 'maps/new.tmx': map(9) });
  const command = ['diff', 'maps/town.tmx', 'maps/new.tmx', '-o', 'a.png'];
  const { status, stdout } = await run(command, { cwd });
  assert.deepEqual([status, stdout], [1, MOVED]);
  const picture = decodePng(fs.readFileSync(path.join(cwd, 'a.png')));
  assert.ok(hasColour(picture, 0x00c800) && hasColour(picture, 0x5a5a5a));
});

test('with -o -, the picture goes to standard output and the list to standard error', () => {
  const cwd = scratch({ ...project, 'maps/new.tmx': map(9) });
  const command = ['diff', 'maps/town.tmx', 'maps/new.tmx', '-o', '-'];
  const { status, stdout, stderr } = spawnSync(binary, command, { cwd });
  assert.deepEqual([status, String(stderr)], [1, MOVED]);
  assert.ok(hasColour(decodePng(stdout), 0x00c800));
});

test('another encoding, syntax or order of tilesets changes nothing', async () => {
  const cells = (grass) => times(32 * 16, (i) => grass + (i === 8 * 32 + 8 ? 1 : 0));
  const packed = zlib.gzipSync(new Uint32Array(cells(1))).toString('base64');
  const encoded = map(8).replace(/"csv">[\d,]*/, `"base64" compression="gzip">${packed}`);
  assert.deepEqual(await diffWith(encoded), [0, '']);

  const json = (...sources) => JSON.stringify({
    type: 'map', orientation: 'isometric', width: 32, height: 16, tilewidth: 64, tileheight: 32,
    tilesets: sources.map((name, i) => ({ firstgid: 1 + 2 * i, source: `../art/${name}.tsx` })),
    layers: [{
      type: 'tilelayer', name: 'ground', width: 32, height: 16,
      data: cells(1 + 2 * sources.indexOf('ground')),
    }],
  });
  assert.deepEqual(await diffWith(json('ground'), 'new.tmj'), [0, '']);
  const more = {
    'art/other.tsx': tileset('tiles/rock.png', 'tiles/rock.png').replace('ground', 'other'),
    'maps/town.tmx': json('ground', 'other'),
  };
  assert.deepEqual(await diffWith(json('other', 'ground'), 'new.tmj', more), [0, '']);
});

test("it names a tile's flips, and a hexagon's turn", async () => {
  const hexagons = (gid) =>
    map(8).replace('"isometric"', '"hexagonal"').replace(/(?<="csv">)1/, gid);
  const before = { 'maps/town.tmx': hexagons(1) };
  for (const [gid, flips] of [[0x10000001, 'R'], [0xf0000001, 'HVDR']]) {
    const [, text] = await diffWith(hexagons(gid), 'new.tmx', before);
    assert.ok(text.endsWith(`-> 0 of "ground" flipped ${flips}\n`), text);
  }
});

test("the ids that Tiled gives an old map's objects on saving it change nothing", async () => {
  const withObjects = (first, second) => map(8).replace('</map>', `<objectgroup name="npc">
    <object ${first} name="smith" x="32" y="32"/><object ${second} x="96" y="32"/>
  </objectgroup></map>`);
  const [old, saved] = [withObjects('', ''), withObjects('id="1"', 'id="2"')];
  assert.deepEqual(await diffWith(saved, 'new.tmx', { 'maps/town.tmx': old }), [0, '']);
  assert.deepEqual(await diffWith(old, 'new.tmx', { 'maps/town.tmx': saved }), [0, '']);
});

test('an infinite map that grows has only its new cells changed', async () => {
  const cells = (tile) => times(256, (i) => (i === 17 ? tile : 0));
  const chunk = (x, tile) => `<chunk x="${x}" y="0" width="16" height="16">${cells(tile)}</chunk>`;
  const infinite = (...chunks) =>
    map(8).replace('<map', '<map infinite="1"').replace(/(?<="csv">)[\d,]*/, chunks.join(''));
  const before = { 'maps/town.tmx': infinite(chunk(0, 1)) };
  const [status, text] = await diffWith(infinite(chunk(-16, 2), chunk(0, 1)), 'new.tmx', before);
  assert.equal(status, 1);
  assert.match(text, /: 1 cell changed\n {2}\(-15, 1\): empty -> 1 of "ground"\n/);
});

test('two checkouts are each read with their own art', async () => {
  const [before, after] = [project, { ...project, 'art/tiles/rock.png': tileImage([1, 2, 3]) }]
    .map((files) => path.join(scratch(files), 'maps/town.tmx'));
  const { status, stdout } = await run(['diff', before, after]);
  assert.equal(status, 1);
  assert.match(stdout, /^tileset "ground": changed\n$/);
});

test('a map that lies away from its art is read beside the other', async () => {
  const cwd = scratch({ ...project, 'maps/town.tmx': map(9), 'far/away/old.tmx': map(8) });
  assert.equal((await run(['diff', 'far/away/old.tmx', 'maps/town.tmx'], { cwd })).stdout, MOVED);
});

test('grids are compared by the names of their tiles', async () => {
  const cwd = scratch({ 'a.csv': '1,1\n1,1\n', 'b.json': '{"tiles": [[1, 1], [1, "wall"]]}' });
  assert.match((await run(['diff', 'a.csv', 'b.json'], { cwd })).stdout, /\(1, 1\): floor -> wall/);
});

test('trouble is status 2, and names the side', async () => {
  const cwd = scratch({ ...project, 'maps/bad.tmx': '<map' });
  const troubles = [
    [['maps/town.tmx'], /NEW is missing/],
    [['absent.tmx', 'maps/town.tmx'], /OLD: .*absent\.tmx/],
    [['maps/town.tmx', 'maps/bad.tmx'], /NEW: .*bad\.tmx/],
    [['maps/town.tmx', 'maps/town.tmx', '-o', 'art/tiles/rock.png'], /one of the map's own files/],
    [['maps/town.tmx', 'maps/town.tmx', '-o', 'absent/a.png'], /cannot write/],
  ];
  for (const [args, message] of troubles) {
    const { status, stdout, stderr } = await run(['diff', ...args], { cwd });
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
    assert.match(stderr, message);
  }
});

test('the text in the manual is what such a change prints', async () => {
  const village = path.join(root, 'docs/example/maps/village.tmx');
  const changed = fs.readFileSync(village, 'utf8')
    .replace(/(name="things".*\n.*\n(?:.*\n){13}(?:\d+,){15})0,0/, '$185,85')
    .replace('x="496" y="432"', 'x="560" y="432"');
  const { stdout } = await run(['diff', village, scratchFile('a.tmx', changed)]);
  assert.equal(stdout, manual.match(/```text\n([^`]*)/)[1]);
});

test('the recipes for git work as written, on changed, new and deleted maps', () => {
  const cwd = scratch({ ...project, 'maps/old well.tmx': map(1), 'next.txt': map(9) });
  const env = {
    ...process.env,
    PATH: `${path.dirname(binary)}:${process.env.PATH}`,
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
  };
  const shell = (script) =>
    String(execFileSync('bash', ['-ec', script], { cwd, env, stdio: 'pipe' }));
  shell(`git init -q; git config user.name test; git config user.email test@example.org
    git config diff.renames false; git add art maps; git commit -qm first
    cp next.txt maps/town.tmx; git mv 'maps/old well.tmx' maps/yard.tmx; git commit -qam second
    rm maps/town.tmx`);

  const recipes = [...manual.matchAll(/```sh\n([^`]*)```/g)];
  assert.equal(recipes.length, 2);
  for (const [, recipe] of recipes) {
    const lone = (change) => `map: ${change}, with 32x16 tiles and 1 layer\n`;
    assert.equal(
      shell(recipe),
      `maps/old well.tmx\n${lone('removed')}maps/town.tmx\n${MOVED}maps/yard.tmx\n${lone('added')}`,
    );
  }
  assert.ok(hasColour(decodePng(fs.readFileSync(path.join(cwd, '.git/map.png'))), 0x5a5a5a));
});
