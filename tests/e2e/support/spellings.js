// One map, and the parts from which to write it in each of Tiled's syntaxes and encodings.
import { DIAGONAL, HORIZONTAL, SIDE, cellsOf, layer, tilesets, tmx } from './tiled.js';

export const cell = (x, y) =>
  (x * y) % 5 && 1 + ((x + y) % 7) + (x % 2) * HORIZONTAL + (y % 2) * DIAGONAL;
export const formats = [
  { encoding: 'csv' },
  {},
  ...[undefined, 'gzip', 'zlib', 'zstd'].map((compression) => ({
    encoding: 'base64',
    compression,
  })),
];

export const jsonGround = { name: 'ground', image: 'ground.png', tilewidth: 64, tileheight: 32 };
export const images = ['tower.png', 'bush.png', 'statue.png'];
export const jsonThings = { name: 'things', tiles: images.map((image, id) => ({ id, image })) };
export const jsonTilesets = [
  { firstgid: 1, ...jsonGround },
  { firstgid: 5, ...jsonThings },
];

export function tmj(fields, layerFields = { data: cellsOf(SIDE, SIDE, cell) }) {
  const size = { width: SIDE, height: SIDE };
  const layers = [{ type: 'tilelayer', name: 'layer', x: 0, y: 0, ...size, ...layerFields }];
  const map = { orientation: 'isometric', ...size, tilewidth: 64, tileheight: 32 };
  return JSON.stringify({ ...map, tilesets: jsonTilesets, layers, ...fields }, null, 1);
}
export const cleanXml = tmx({}, tilesets, layer({}, cell));
