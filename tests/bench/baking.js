// Bakes as the daemon serves them, beside libpng.
import path from 'node:path';
import { binary, scratch, startServer } from '../e2e/support/server.js';
import { execute, factor, inTurns, rounded, size } from './figures.js';
import { flareMap, paintedMap, push } from './maps.js';

const ROUNDS = 9;

/** Those whose middle lies on the zone's ground. The nearly empty rest would flatter a bake. */
function mostlyFull({ cut, chunks, width, height, chunk_size: side }) {
  return chunks.filter(({ cx, cy }) => {
    const [px, py] = [512 * cx + 256, 512 * cy + 256];
    const [x, y] =
      cut === 'squares' ? [py / 32 + px / 64, py / 32 - px / 64] : [side * cx, side * cy];
    return x >= 0 && y >= 0 && x < width && y < height;
  });
}

/** Has each baked once more, one after the other: the means of one such pass. */
async function bakeAll(server, zone, cut, chunks) {
  await server.post(`/v1/zones/${zone}/dirty?cut=${cut}`, {});
  const before = await server.metrics();
  const started = performance.now();
  let bytes = 0;
  for (const { url } of chunks) bytes += (await server.bytes(url)).length;
  const outside = (performance.now() - started) / chunks.length;
  const after = await server.metrics();
  const [seconds, count] = ['sum', 'count']
    .map((part) => `isobake_bake_duration_seconds_${part}`)
    .map((series) => after[series] - before[series]);
  if (count !== chunks.length) throw new Error(`${count} bakes for ${chunks.length} chunks`);
  return { ms: (1000 * seconds) / count, outside, bytes: bytes / count };
}

async function bakeRow(server, zone, cut, art, target) {
  const chunks = mostlyFull(await server.json(`/v1/zones/${zone}?cut=${cut}`));
  const files = {};
  for (const [i, { url }] of chunks.entries()) files[`${i}.png`] = await server.bytes(url);
  const options = { cwd: scratch(files) };
  const program = path.join(path.dirname(binary), 'tests/bench/libpng_peer');
  const [ours, libpng] = await inTurns(
    ROUNDS,
    () => bakeAll(server, zone, cut, chunks),
    async () => JSON.parse((await execute(program, Object.keys(files), options)).stdout),
  );
  const [faster, larger] = [libpng.ms / ours.ms, ours.bytes / libpng.bytes];
  const fromOutside = factor(libpng.ms / ours.outside);
  return {
    work: `a ${cut === 'squares' ? 'square' : 'chunk'} of ${art}`,
    ours: `${rounded(ours.ms)} ms (${rounded(ours.outside)} from outside), ${size(ours.bytes)}`,
    peer: `libpng: ${rounded(libpng.ms)} ms, ${size(libpng.bytes)}`,
    result: `${factor(faster)} as fast (${fromOutside}), ${factor(larger)} the bytes`,
    target: `${target.speed}x, ${target.bytes}x`,
    holds: faster >= target.speed && larger <= target.bytes,
  };
}

/** `maps` has a Tiled file for each name of art; the demo zone needs none. */
async function bakeRows(maps, target) {
  const server = await startServer(['--demo']);
  const rows = [];
  for (const [art, map] of Object.entries(maps)) {
    if (map) await push(server, map, 'map');
    for (const cut of ['diamonds', 'squares']) {
      rows.push(await bakeRow(server, map ? 'map' : 'demo', cut, art, target));
    }
  }
  await server.stop();
  return rows;
}

export function bake() {
  return bakeRows({ 'built-in art': null }, { speed: 75, bytes: 0.3 });
}

export function painted() {
  const maps = { "Flare's art": flareMap(), "Tiled's grass": paintedMap(64, 48) };
  return bakeRows(maps, { speed: 25, bytes: 1.15 });
}
