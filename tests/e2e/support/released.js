// What release 0.1.0 stored and answered: see fixtures/released/record.js.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { decodePng, root, scratch, scratchFile } from './server.js';

/** @param {string} name */
export const fixture = (name) => path.join(root, 'tests/e2e/fixtures/released', name);

/** @param {Buffer} bytes */
const digest = (bytes) => createHash('sha256').update(bytes).digest('hex').slice(0, 16);

/** A picture by its pixels, so that a better encoder changes nothing. */
async function pixels(server, target) {
  const { width, height, data } = await server.png(target);
  for (let i = 0; i < data.length; i += 4) if (data[i + 3] === 0) data.fill(0, i, i + 3);
  return `${width}x${height} ${digest(data)}`;
}

/** The files of a zone's export: text as it is, and pictures by their pixels. */
async function exported(server, zone) {
  const folder = scratch();
  const zip = scratchFile('zone.zip', await server.bytes(`${zone}/export.zip`));
  execFileSync('unzip', ['-q', zip, '-d', folder]);
  const names = fs.readdirSync(folder, { recursive: true }).map(String).sort();
  return names
    .filter((name) => fs.statSync(path.join(folder, name)).isFile())
    .map((name) => `${name} ${fingerprint(name, fs.readFileSync(path.join(folder, name)))}`);
}

function fingerprint(name, bytes) {
  return digest(name.endsWith('.png') ? decodePng(bytes).data : bytes);
}

/** All that a zone shows at its present revision. */
async function look(server, zone) {
  const manifest = await server.json(zone);
  const found = { manifest, cells: {}, chunks: [], export: await exported(server, zone) };
  for (const [index, { kind }] of manifest.layers.entries()) {
    if (kind !== 'tiles') continue;
    found.cells[index] = String(await server.bytes(`${zone}/tiles.csv?layer=0${index}`));
  }
  for (const { url } of manifest.chunks) found.chunks.push(await pixels(server, url));
  return found;
}

/** The history without the times of what this run has added to it. */
async function history(server, zone, stored) {
  const { revisions } = await server.json(`${zone}/history`);
  return revisions.map(({ time, ...row }) => (row.revision > stored ? row : { time, ...row }));
}

/** Reads everything, then reverts each zone to each of its revisions. It changes the store. */
export async function interview(server) {
  const answers = await server.json('/v1/biomes');
  answers.ice = await server.json('/v1/biomes/ice');
  answers.zones = {};
  for (const { name, revision } of (await server.json('/v1/zones')).zones) {
    const zone = `/v1/zones/${name}`;
    const found = { now: await look(server, zone), reverts: [] };
    found.palette = await server.json(`${zone}/palette`);
    found.preview = await pixels(server, `${zone}/preview.png`);
    for (const past of (await history(server, zone, revision)).slice(1)) {
      const { status, json } = await server.post(`${zone}/revert`, { revision: past.revision });
      assert.equal(status, 200, json.detail);
      found.reverts.push({ to: past.revision, reply: json, ...(await look(server, zone)) });
    }
    found.history = await history(server, zone, revision);
    answers.zones[name] = found;
  }
  answers.reborn = (await server.putZone('gone', { width: 1, height: 1 })).revision;
  return answers;
}
