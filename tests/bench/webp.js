// A painted map as WebP squares, beside its PNG chunks.
import path from 'node:path';
import fs from 'node:fs';
import { decodePng, scratch, startServer } from '../e2e/support/server.js';
import { execute, median, rounded, size } from './figures.js';
import { flareMap, paintedMap, push } from './maps.js';

async function decodeWebp(bytes) {
  const cwd = scratch({ 'in.webp': bytes });
  await execute('dwebp', ['in.webp', '-o', 'out.png'], { cwd });
  return decodePng(fs.readFileSync(path.join(cwd, 'out.png')));
}

/** Each listed image, and the time that it took to come. */
async function fetchAll(server, query) {
  const fetched = [];
  for (const { url } of (await server.json(`/v1/zones/map?${query}`)).chunks) {
    const started = performance.now();
    fetched.push({ file: await server.bytes(url), ms: performance.now() - started });
  }
  return fetched;
}

/** PSNR, over the colours of opaque pixels. */
async function fidelity(exact, lossy) {
  let [squares, count] = [0, 0];
  for (const [i, { file }] of exact.entries()) {
    const [wanted, got] = [decodePng(file).data, (await decodeWebp(lossy[i].file)).data];
    for (let at = 0; at < wanted.length; at++) {
      if (at % 4 === 3 || wanted[at | 3] < 255) continue;
      squares += (wanted[at] - got[at]) ** 2;
      count++;
    }
  }
  return 10 * Math.log10((255 ** 2 * count) / squares);
}

async function webpRow(server, art, map, hasTarget) {
  await push(server, map, 'map');
  const chunks = await fetchAll(server, 'cut=diamonds');
  const lossy = await fetchAll(server, 'cut=squares&format=webp');
  const decibels = await fidelity(await fetchAll(server, 'cut=squares'), lossy);
  const total = (images) => images.reduce((sum, { file }) => sum + file.length, 0);
  const shown = (images) =>
    `${size(total(images))}, ${rounded(median(images.map(({ ms }) => ms)))} ms each`;
  const share = total(chunks) / total(lossy);
  return {
    work: `a whole map of ${art} as WebP squares`,
    ours: shown(lossy),
    peer: `PNG chunks: ${shown(chunks)}`,
    result: `1/${rounded(share)} at ${rounded(decibels)} dB`,
    ...(hasTarget && { target: '1/8, 32 dB', holds: share >= 8 && decibels >= 32 }),
  };
}

export async function webp() {
  const server = await startServer();
  const rows = [
    await webpRow(server, "Flare's art", flareMap(), true),
    await webpRow(server, "Tiled's grass", paintedMap(64, 48), false),
  ];
  await server.stop();
  return rows;
}
