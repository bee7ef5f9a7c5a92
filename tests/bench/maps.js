// Painted maps to measure with.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { binary, scratch } from '../e2e/support/server.js';
import { execute } from './figures.js';

const EXAMPLE = '/usr/share/doc/tiled/examples/isometric_grass_and_water';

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

export function push(server, map, zone) {
  return execute(binary, ['push', map, '--server', server.url, '--zone', zone]);
}
