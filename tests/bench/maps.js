// Painted maps to measure with.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { PNG } from 'pngjs';
import { binary, decodePng, scratch } from '../e2e/support/server.js';
import { execute } from './figures.js';

const EXAMPLE = '/usr/share/doc/tiled/examples/isometric_grass_and_water';
const FLARE = '/usr/share/games/flare/mods';

/** The path of Tiled's 25x25 grass and water example, repeated to that size. */
export function paintedMap(width, height) {
  const text = fs.readFileSync(`${EXAMPLE}.tmx`, 'utf8');
  const [data, base64] = text.match(/<data [^>]*>([^<]*)<\/data>/);
  const cells = zlib.inflateSync(Buffer.from(base64, 'base64'));
  const cellAt = (x, y) => cells.readUInt32LE(4 * ((y % 25) * 25 + (x % 25)));
  const csv = Array.from({ length: width * height }, (_, i) => cellAt(i % width, (i / width) | 0));
  const folder = scratch({
    'map.tmx': text
      .replace(data, `<data encoding="csv">${csv}</data>`)
      .replaceAll('width="25" height="25"', `width="${width}" height="${height}"`),
    [`${path.basename(EXAMPLE)}.png`]: fs.readFileSync(`${EXAMPLE}.png`),
  });
  return path.join(folder, 'map.tmx');
}

/** Flare's grassland tiles, each in an image of its own with one common offset, as Tiled needs. */
function flareTiles(used) {
  const read = (name) => fs.readFileSync(`${FLARE}/fantasycore/${name}`);
  const sheet = decodePng(read('images/tilesets/tileset_grassland.png'));
  const tiles = [...String(read('tilesetdefs/tileset_grassland.txt')).matchAll(/^tile=(.*)$/gm)]
    .map(([, numbers]) => numbers.split(',').map(Number))
    .filter(([id]) => used.has(id));
  const left = Math.max(...tiles.map(([, , , , , anchorX]) => anchorX));
  const below = Math.max(...tiles.map(([, , , , height, , anchorY]) => height - anchorY));
  const images = tiles.map(([id, x, y, width, height, anchorX, anchorY]) => {
    const image = new PNG({ width: left - anchorX + width, height: anchorY + below });
    PNG.bitblt(sheet, image, x, y, width, height, left - anchorX, 0);
    return { id, width: image.width, height: image.height, file: PNG.sync.write(image) };
  });
  return { images, offset: { x: 32 - left, y: below - 16 } };
}

/** The path of Flare's 50x60 town of Lochport as a Tiled map, repeated to that size. */
export function flareMap(width = 50, height = 60) {
  const text = fs.readFileSync(`${FLARE}/empyrean_campaign/maps/lochport.txt`, 'utf8');
  const layers = [...text.matchAll(/^type=(background|object)\ndata=\n([\d,\n]+)/gm)].map(
    ([, name, csv]) => ({ name, rows: csv.trim().split('\n').map((row) => row.match(/\d+/g)) }),
  );
  const used = new Set(layers.flatMap(({ rows }) => rows.flat().map(Number)));
  const { images, offset } = flareTiles(used);
  const known = new Set(images.map(({ id }) => id));
  const cellsOf = (rows) =>
    Array.from({ length: width * height }, (_, i) => {
      const row = rows[Math.floor(i / width) % rows.length];
      const id = Number(row[(i % width) % row.length]);
      return known.has(id) ? id + 1 : 0;
    });
  const size = `width="${width}" height="${height}"`;
  const grid = 'tilewidth="64" tileheight="32"';
  const map = [
    `<map version="1.8" orientation="isometric" ${size} ${grid}>`,
    `<tileset firstgid="1" name="grassland" ${grid} columns="0">`,
    `<tileoffset x="${offset.x}" y="${offset.y}"/>`,
    ...images.map(
      (each) =>
        `<tile id="${each.id}"><image source="${each.id}.png" ` +
        `width="${each.width}" height="${each.height}"/></tile>`,
    ),
    '</tileset>',
    ...layers.map(
      ({ name, rows }) =>
        `<layer name="${name}" ${size}><data encoding="csv">${cellsOf(rows)}</data></layer>`,
    ),
    '</map>',
  ];
  const files = Object.fromEntries(images.map(({ id, file }) => [`${id}.png`, file]));
  return path.join(scratch({ ...files, 'map.tmx': map.join('\n') }), 'map.tmx');
}

export function push(server, map, zone) {
  return execute(binary, ['push', map, '--server', server.url, '--zone', zone]);
}
