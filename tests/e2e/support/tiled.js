// Makes Tiled maps and their art, and compares isobake's pictures with Tiled's own.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { PNG } from 'pngjs';
import { form, times } from './api.js';
import { decodePng, run, scratch, scratchFile } from './server.js';

export const HORIZONTAL = 2 ** 31;
export const VERTICAL = 2 ** 30;
export const DIAGONAL = 2 ** 29;
export const CLEAR = [0, 0, 0, 0];

export function tag(name, attributes = {}, ...children) {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const head = name + given.map(([key, value]) => ` ${key}="${value}"`).join('');
  return children.length ? `<${head}>\n${children.flat().join('\n')}\n</${name}>` : `<${head}/>`;
}

/** A PNG file; `paint(x, y)` gives [red, green, blue, alpha]. */
export function png(width, height, paint) {
  const image = new PNG({ width, height });
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) image.data.set(paint(x, y), 4 * (width * y + x));
  }
  return PNG.sync.write(image, { filterType: 0, deflateLevel: 1 });
}

export function inDiamond(x, y, width, height) {
  return Math.abs(2 * x + 1 - width) / width + Math.abs(2 * y + 1 - height) / height <= 1;
}

/** Unlike its neighbours and its own mirror images, so that a slip of one pixel shows. */
export function texture(x, y, alpha = 255) {
  return [(x * 37 + y * 11) % 256, (x * 7 + y * 53) % 256, (x * y + 90) % 256, alpha];
}

/** A lopsided figure with a hole, and with a see-through band unless `alpha` is 255. */
export function figure(width, height, alpha = 140) {
  return png(width, height, (x, y) => {
    const outside = x * height > (y + height / 2) * width || (x > 4 && x < 9 && y > 6 && y < 12);
    return outside ? CLEAR : texture(x + width, y, y % 16 < 4 ? alpha : 255);
  });
}

/** Tiles 1 to 4 are flat ground, and 5 to 7 stand on it. */
export const art = {
  'ground.png': png(128, 64, (x, y) => (inDiamond(x % 64, y % 32, 64, 32) ? texture(x, y) : CLEAR)),
  'tower.png': figure(64, 96),
  'bush.png': figure(41, 30),
  'statue.png': figure(50, 70, 255),
};

export function sheet(attributes, image, ...children) {
  const all = { firstgid: 1, name: 'sheet', tilewidth: 64, tileheight: 32, ...attributes };
  return tag('tileset', all, tag('image', image), ...children);
}

export function collection(attributes, sources, ...children) {
  const tiles = sources.map((source, id) => tag('tile', { id }, tag('image', { source })));
  const all = { name: 'things', tilewidth: 64, tileheight: 96, columns: 0, ...attributes };
  return tag('tileset', all, ...children, tiles);
}

export const groundTiles = sheet({ name: 'ground' }, { source: 'ground.png' });
export const tilesets = [
  groundTiles,
  collection({ firstgid: 5 }, ['tower.png', 'bush.png', 'statue.png']),
];

/** Node has no zstd before version 22, but a frame may hold its bytes as they are. */
function zstdFrame(bytes) {
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0xa0, 0, 0, 0, 0, 0, 0, 0]);
  head.writeUInt32LE(bytes.length, 5);
  head.writeUIntLE(8 * bytes.length + 1, 9, 3);
  return Buffer.concat([head, bytes]);
}

export function encodeCells(cells, { encoding, compression }) {
  if (encoding === 'csv') return cells.join(',');
  if (!encoding) return cells.map((gid) => tag('tile', { gid: gid || undefined })).join('\n');
  const pack = { gzip: zlib.gzipSync, zlib: zlib.deflateSync, zstd: zstdFrame }[compression];
  const bytes = Buffer.from(Uint32Array.from(cells).buffer);
  return (pack ? pack(bytes) : bytes).toString('base64');
}

export const SIDE = 14;
const CSV = { encoding: 'csv' };

export function cellsOf(width, height, cell) {
  return times(width * height, (i) => cell(i % width, Math.floor(i / width)) || 0);
}

/** `cell(x, y)` gives a tile id, or something falsy for void. */
export function layer(attributes, cell, format = CSV) {
  const all = { name: 'layer', width: SIDE, height: SIDE, ...attributes };
  const cells = cellsOf(all.width, all.height, cell);
  return tag('layer', all, tag('data', format, encodeCells(cells, format)));
}

/** A layer of an infinite map, with a 16x16 chunk at each [x, y]. */
export function chunkedLayer(attributes, corners, cell, format = CSV) {
  const chunks = corners.map(([x, y]) => {
    const cells = cellsOf(16, 16, (u, v) => cell(x + u, y + v));
    return tag('chunk', { x, y, width: 16, height: 16 }, encodeCells(cells, format));
  });
  const all = { name: 'layer', width: SIDE, height: SIDE, ...attributes };
  return tag('layer', all, tag('data', format, chunks));
}

/** Keeps to the middle of the map, since Tiled crops tall art at its edge. */
export function inland(cell) {
  return (x, y) => Math.min(x, y) >= 4 && Math.max(x, y) < SIDE - 3 && cell(x, y);
}

export const groundCell = (x, y) => 1 + ((x + 2 * y) & 3);
export const ground = layer({ name: 'ground' }, inland(groundCell));

export function tmx(attributes, ...children) {
  const size = { width: SIDE, height: SIDE, tilewidth: 64, tileheight: 32 };
  const all = { version: '1.8', orientation: 'isometric', ...size, ...attributes };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${tag('map', all, ...children)}\n`;
}

/** The usual art, with a map of the usual tilesets and ground, then `children`. */
export function project(...children) {
  return { ...art, 'map.tmx': tmx({}, tilesets, ground, ...children) };
}

/** Runs one of Tiled's programs in `folder`, with no display and no settings of the user's. */
export function runTiled(program, args, folder) {
  const home = scratch();
  const env = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home, LANG: 'C.UTF-8' };
  const options = { cwd: folder, env: { ...env, QT_QPA_PLATFORM: 'offscreen' } };
  return promisify(execFile)(program, args, options);
}

/** Tiled's picture of the map at that path. */
export async function rasterize(map, ...flags) {
  const folder = scratch();
  await runTiled('tmxrasterizer', [...flags, map, 'out.png'], folder);
  return decodePng(fs.readFileSync(path.join(folder, 'out.png')));
}

/** `files`, with the JSON that Tiled makes of their map.tmx in its place. */
export async function asJson(files) {
  const folder = scratch(files);
  await runTiled('tiled', ['--export-map', 'json', 'map.tmx', 'map.tmj'], folder);
  const converted = { ...files, 'map.tmj': fs.readFileSync(path.join(folder, 'map.tmj'), 'utf8') };
  delete converted['map.tmx'];
  return converted;
}

let zones = 0;

/** Uploads `files` as a new zone: its manifest, with its `path`. */
export async function upload(server, files, query = '') {
  const name = `map${++zones}`;
  return { ...(await server.putZone(name + query, ...form(files))), path: `/v1/zones/${name}` };
}

export async function preview(server, files) {
  return server.png(`${(await upload(server, files)).path}/preview.png`);
}

/** The unpacked export: its folder, and {path: content}. */
export async function exported(server, zone) {
  const zip = scratchFile('a.zip', await server.bytes(`/v1/zones/${zone.name}/export.zip`));
  const folder = scratch();
  execFileSync('unzip', ['-q', zip, '-d', folder]);
  const names = execFileSync('unzip', ['-Z1', zip], { encoding: 'utf8' }).trim().split('\n');
  const entries = names.map((name) => [name, fs.readFileSync(path.join(folder, name))]);
  return { folder, files: Object.fromEntries(entries) };
}

/** What `isobake render` draws of the map at that path, with its `warnings`. */
export async function rendered(map, ...flags) {
  const out = path.join(scratch(), 'out.png');
  const { status, stderr } = await run(['render', map, '-o', out, ...flags]);
  assert.equal(status, 0, stderr);
  return { ...decodePng(fs.readFileSync(out)), warnings: stderr };
}

/** The path of the map.tmx among `files`, in a new folder. */
export function onDisk(files) {
  return path.join(scratch(files), 'map.tmx');
}

/** [red, green, blue, alpha]. */
export function pixel({ width, data }, x, y) {
  return [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];
}

export function crop(image, left, top, width, height) {
  const rows = times(height, (y) => 4 * (image.width * (top + y) + left));
  const data = Buffer.concat(rows.map((start) => image.data.subarray(start, start + 4 * width)));
  return { width, height, data };
}

/** Without its transparent margins, which each program chooses for itself. */
export function trim(image) {
  let [left, top, right, bottom] = [Infinity, Infinity, -1, -1];
  for (let y = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++) {
      if (image.data[4 * (image.width * y + x) + 3] === 0) continue;
      [left, right] = [Math.min(left, x), Math.max(right, x)];
      [top, bottom] = [Math.min(top, y), y];
    }
  }
  assert.ok(right >= 0, 'the picture is empty');
  return crop(image, left, top, right - left + 1, bottom - top + 1);
}

/** For each pixel, the largest difference in a premultiplied channel. */
export function differences(actual, expected) {
  assert.deepEqual([actual.width, actual.height], [expected.width, expected.height]);
  const [a, b] = [actual.data, expected.data];
  const found = new Uint8Array(a.length / 4);
  for (let i = 0; i < a.length; i += 4) {
    let most = Math.abs(a[i + 3] - b[i + 3]);
    for (let k = i; k < i + 3; k++) {
      most = Math.max(most, Math.abs(a[k] * a[i + 3] - b[k] * b[i + 3]) / 255);
    }
    found[i / 4] = Math.round(most);
  }
  return found;
}

export function assertAlike(actual, expected, tolerance = 4) {
  const found = differences(actual, expected);
  const wrong = found.filter((difference) => difference > tolerance).length;
  const first = found.findIndex((difference) => difference > tolerance);
  const place = `(${first % actual.width}, ${Math.floor(first / actual.width)})`;
  assert.equal(wrong, 0, `${wrong} pixels differ, the first at ${place} by ${found[first]}`);
}
