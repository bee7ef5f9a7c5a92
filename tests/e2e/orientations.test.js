// Zones that have no diamonds, through every route that reads.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, form } from './support/api.js';
import { assertSame, blit, decode } from './support/pictures.js';
import { startServer } from './support/server.js';
import { art, layer, tilesets, tmx } from './support/tiled.js';

const server = await startServer();
after(() => server.stop());

const shapes = {
  orthogonal: { orientation: 'orthogonal', renderorder: 'left-up', tilewidth: 33, tileheight: 21 },
  staggered: { orientation: 'staggered', staggeraxis: 'x', staggerindex: 'even' },
  hexagonal: { orientation: 'hexagonal', staggeraxis: 'y', staggerindex: 'odd', hexsidelength: 10 },
  isometric: { tilewidth: 50, tileheight: 30 },
};

async function picture(target) {
  const { headers, body } = await server.get(target);
  const [left, top] = headers['isobake-scene'].split(',').map(Number);
  return { ...decode(body), left, top };
}

for (const [name, attributes] of Object.entries(shapes)) {
  test(`${name}: squares, zoom tiles and the preview show one scene`, async () => {
    const Z = `/v1/zones/${name}`;
    const map = tmx(
      attributes,
      tilesets,
      layer({}, (x, y) => (x * y) % 8),
    );
    await server.putZone(`${name}?native=1`, ...form({ ...art, 'map.tmx': map }));
    const { dirty } = await server.edit(name, { x: 3, y: 3, tile: 5 });
    assert.match(dirty[0].url, /\/squares\//);
    const manifest = await server.json(Z);
    assert.deepEqual([manifest.cut, manifest.projection.orientation], ['squares', name]);

    const whole = await picture(`${Z}/preview.png`);
    const assemble = (pieces) =>
      blit(
        whole.width,
        whole.height,
        pieces.map((one) => [one, one.left - whole.left, one.top - whole.top]),
      );
    const squares = manifest.chunks.map(async ({ cx, cy, url }) => {
      return { ...(await server.png(url)), left: 512 * cx, top: 512 * cy };
    });
    assertSame(assemble(await Promise.all(squares)), assemble([whole]), 'squares');

    const zoom = manifest.map.max_zoom;
    const tiles = [];
    for (let i = 0; i < 4 ** zoom; i++) {
      tiles.push(await picture(`${Z}/map/${zoom}/${i % 2 ** zoom}/${i >> zoom}.png`));
    }
    assertSame(assemble(tiles), assemble([whole]), 'zoom tiles');
  });
}

test('a request for a diamond says that there are none', async () => {
  const Z = '/v1/zones/orthogonal';
  assertProblem(await server.get(`${Z}/chunks/0/0.png`), 404, /diamonds/, /squares/);
  assertProblem(await server.get(`${Z}?cut=diamonds`), 422, /diamonds/, /squares/);
});

test("the palette has the tilesets' layout, and frames a sprite with its own tile", async () => {
  const { tiles, tilesets: sets } = await server.json('/v1/zones/orthogonal/palette');
  assert.deepEqual(sets, [
    { name: 'ground', first: 1, count: 4, columns: 2 },
    { name: 'things', first: 5, count: 3, columns: 0 },
  ]);
  const { width, height } = await server.png(tiles.find(({ code }) => code === 0).url);
  assert.deepEqual([width, height], [33, 21]);
});
