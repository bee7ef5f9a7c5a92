// `isobake render --crop` beside tmxrasterizer, on one of Tiled's examples of each orientation.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { binary, scratch } from '../e2e/support/server.js';
import { timed } from './drawing.js';
import { factor, inTurns, rounded } from './figures.js';

const EXAMPLES = '/usr/share/doc/tiled/examples';
const GRASS = ['isometric_grass_and_water.tmx', 'isometric_grass_and_water.png'];

/** The tiles that give about 20 million pixels, and the map's files, itself first. */
const MAPS = {
  orthogonal: [160, 120, 'desert.tmx', 'desert.tsx', 'tmw_desert_spacing.png'],
  isometric: [110, 90, ...GRASS],
  staggered: [90, 220, ...GRASS],
  hexagonal: [400, 400, 'hexagonal-mini.tmx', 'hexmini.png'],
};

/** The path of the example, repeated to that size. */
function repeated(orientation, width, height, ...names) {
  const files = names.map((name) => [name, fs.readFileSync(path.join(EXAMPLES, name))]);
  const text = String(files[0][1]);
  const [size, ...sides] = text.match(/ width="(\d+)" height="(\d+)"/);
  const [across, down] = sides.map(Number);
  const [data, base64] = text.match(/<data [^>]*>([^<]*)<\/data>/);
  const cells = zlib.inflateSync(Buffer.from(base64, 'base64'));
  const csv = Array.from({ length: width * height }, (_, i) =>
    cells.readUInt32LE(4 * ((Math.floor(i / width) % down) * across + ((i % width) % across))),
  );
  const map = text
    .replace(/orientation="\w+"/, `orientation="${orientation}"`)
    .replace(data, `<data encoding="csv">${csv}</data>`)
    .replaceAll(size, ` width="${width}" height="${height}"`);
  return path.join(scratch({ ...Object.fromEntries(files), 'map.tmx': map }), 'map.tmx');
}

export async function orientations() {
  const rows = [];
  for (const [orientation, [width, height, ...names]] of Object.entries(MAPS)) {
    const map = repeated(orientation, width, height, ...names);
    const [ours, peer] = await inTurns(
      3,
      () => timed(binary, 'render', map, '--native', '--crop', '-o', `${map}.isobake.png`),
      () => timed('tmxrasterizer', map, `${map}.tiled.png`),
    );
    rows.push({
      work: `\`isobake render --crop\`, ${width}x${height} ${orientation} tiles`,
      ours: `${rounded(ours.ms)} ms`,
      peer: `tmxrasterizer: ${rounded(peer.ms)} ms`,
      result: `${factor(peer.ms / ours.ms)} as fast`,
      target: '10x',
      holds: peer.ms >= 10 * ours.ms,
    });
  }
  return rows;
}
