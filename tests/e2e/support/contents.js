// One of everything that a store can hold, and a way to compare stores by what their daemons show.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { PNG } from 'pngjs';
import { form } from './api.js';

function sheet(width, height) {
  const image = new PNG({ width, height });
  for (let i = 0; i < image.data.length; i++) image.data[i] = i % 4 === 3 ? 255 : (i * 7) % 251;
  return PNG.sync.write(image);
}

async function upload(server, target, files) {
  const { status, text } = await server.put(target, ...form(files));
  assert.ok(status < 300, text);
}

/** Stores the biome "ice", whose tile 1 is a sprite of that height. */
export function putIce(server, height = 32) {
  const tiles = [
    { code: 0, name: 'void' },
    { code: 1, name: 'floe', sprite: 'floe.png' },
  ];
  return upload(server, '/v1/biomes/ice', {
    'ice.json': JSON.stringify({ tiles }),
    'floe.png': sheet(64, height),
  });
}

/** Imports a 2x2 Tiled map of tiles 1 and 2. */
export function putTiledMap(server, zone, data = [1, 2, 0, 1]) {
  const tileSize = { tilewidth: 64, tileheight: 32 };
  const map = {
    type: 'map',
    orientation: 'isometric',
    width: 2,
    height: 2,
    ...tileSize,
    tilesets: [{ firstgid: 1, name: 'art', image: 'art.png', ...tileSize }],
    layers: [{ type: 'tilelayer', name: 'ground', width: 2, height: 2, data }],
  };
  return upload(server, `/v1/zones/${zone}`, {
    'map.tmj': JSON.stringify(map),
    'art.png': sheet(128, 32),
  });
}

/** The zones "plain", "frozen" and "drawn", each with a history, and "gone", which is deleted. */
export async function fill(server) {
  await server.putZone('plain', { width: 2, height: 1, tiles: [1, 3] });
  await server.putZone('plain', { width: 3, height: 2, fill: 1 });
  await server.edit('plain', { x: 1, y: 1, w: 2, tile: 2 });
  await putIce(server);
  await server.putZone('frozen', { width: 2, height: 1, biome: 'ice', tiles: [0, 1] });
  await putIce(server, 48);
  await putTiledMap(server, 'drawn');
  await server.edit('drawn', { x: 0, y: 1, tile: 2 });
  await server.putZone('gone', { width: 1, height: 1 });
  await server.delete('/v1/zones/gone');
}

/** Biomes, and each zone's manifest, history and pixels. */
export async function survey(server) {
  const found = { biomes: await server.json('/v1/biomes') };
  for (const { name } of (await server.json('/v1/zones')).zones) {
    const { data } = await server.png(`/v1/zones/${name}/chunks/0/0.png`);
    found[name] = {
      manifest: await server.json(`/v1/zones/${name}`),
      history: await server.json(`/v1/zones/${name}/history`),
      pixels: createHash('sha256').update(data).digest('hex'),
    };
  }
  return found;
}
