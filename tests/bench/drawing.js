// Bakes beside libpng, and `isobake render` beside tmxrasterizer.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { binary, scratch } from '../e2e/support/server.js';
import { execute, factor, inTurns, rounded, size } from './figures.js';

const EXAMPLE = '/usr/share/doc/tiled/examples/isometric_grass_and_water';

/** The path of Tiled's 25x25 grass and water example, repeated to that size. */
function paintedMap(width, height) {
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

async function bakeRow(work, args, leastSpeed, mostBytes) {
  const program = path.join(path.dirname(binary), 'tests/bench/bake_bench');
  const { chunks, bake, libpng } = JSON.parse((await execute(program, args)).stdout);
  const each = ({ ms, bytes }) => `${rounded(ms / chunks)} ms, ${size(bytes / chunks)}`;
  const [speed, bytes] = [libpng.ms / bake.ms, bake.bytes / libpng.bytes];
  return {
    work,
    ours: each(bake),
    peer: `libpng: ${each(libpng)}`,
    result: `${factor(speed)} as fast, ${factor(bytes)} the bytes`,
    target: `${leastSpeed}x, ${mostBytes}x`,
    holds: speed >= leastSpeed && bytes <= mostBytes,
  };
}

export async function bake() {
  return [await bakeRow('a whole bake, built-in art', [], 40, 1)];
}

export async function painted() {
  return [await bakeRow('a whole bake, painted art', [paintedMap(64, 48)], 20, 1.2)];
}

async function timed(...command) {
  const env = { ...process.env, QT_QPA_PLATFORM: 'offscreen' };
  const started = performance.now();
  const { stderr } = await execute('time', ['-f', '%M', ...command], { env });
  return { ms: performance.now() - started, bytes: 1024 * Number(stderr.match(/(\d+)\n$/)[1]) };
}

export async function render() {
  const map = paintedMap(120, 90);
  const [ours, peer] = await inTurns(
    3,
    () => timed(binary, 'render', map, '-o', `${map}.isobake.png`),
    () => timed('tmxrasterizer', map, `${map}.tiled.png`),
  );
  const shown = ({ ms, bytes }) => `${rounded(ms)} ms, ${size(bytes)}`;
  const [speed, memory] = [peer.ms / ours.ms, ours.bytes / peer.bytes];

  const grid = scratch({ 'grid.json': '{"width": 2048, "height": 2048, "fill": "wall"}' });
  const [thumbnail] = await inTurns(3, () =>
    timed(binary, 'render', `${grid}/grid.json`, '-o', `${grid}/out.png`, '--width', '256'),
  );
  return [
    {
      work: '`isobake render`, 120x90 painted tiles',
      ours: shown(ours),
      peer: `tmxrasterizer: ${shown(peer)}`,
      result: `${factor(speed)} as fast, ${factor(memory)} the memory`,
      target: '8x, 0.25x',
      holds: speed >= 8 && memory <= 0.25,
    },
    {
      work: 'a thumbnail of 2048x2048 walls',
      ours: shown(thumbnail),
      target: '2 s',
      holds: thumbnail.ms <= 2000,
    },
  ];
}
