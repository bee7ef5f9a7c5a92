// Images that are not PNG.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { assertProblem, form, times } from './support/api.js';
import { run, startServer } from './support/server.js';
import {
  CLEAR,
  assertAlike,
  exported,
  layer,
  onDisk,
  png,
  preview,
  rasterize,
  rendered,
  runTiled,
  sheet,
  tag,
  texture,
  tmx,
  upload,
} from './support/tiled.js';

const server = await startServer();
after(() => server.stop());

const GRID = { orientation: 'orthogonal', width: 3, height: 2, tilewidth: 15, tileheight: 16 };
const colourAt = (x, y) => (x + 5 * y) % 100;
const paint = (x, y) => (colourAt(x, y) ? texture(colourAt(x, y), 1) : CLEAR);

/** A map of that image as a sheet, under a name that says nothing of its format. */
function mapOf(image, attributes) {
  const tiles = sheet({ tilewidth: 15, tileheight: 16 }, { source: 'art.img', ...attributes });
  const cells = layer({ width: 3, height: 2 }, (x, y) => 1 + x + 3 * y);
  return { 'map.tmx': tmx(GRID, tiles, cells), 'art.img': image };
}

const original = mapOf(png(45, 32, paint));

/** Of 128 colours, so that each code is a byte as long as the table is cleared in time. */
function gif(width, height, frame = [width, height]) {
  const words = (...numbers) => [...Buffer.from(Uint16Array.from(numbers).buffer)];
  const colours = times(128, (i) => texture(i, 1).slice(0, 3)).flat();
  const rows = times(32, (y) => [46, 128, ...times(45, (x) => colourAt(x, y))]).flat();
  return Buffer.from([
    ...[...Buffer.from('GIF89a'), ...words(width, height), 0x86, 0, 0, ...colours],
    ...[0x21, 0xf9, 4, 1, 0, 0, 0, 0], // colour 0 is transparent
    ...[0x2c, ...words(0, 0, ...frame), 0, 7, ...rows, 1, 129, 0, 0x3b],
  ]);
}

async function converted(suffix) {
  const map = onDisk(original);
  const out = `${map}.${suffix}`;
  if (suffix === 'webp') assert.equal((await run(['render', map, '-o', out])).status, 0);
  else await runTiled('tmxrasterizer', [map, out], path.dirname(map));
  return fs.readFileSync(out);
}

const images = {
  JPEG: await converted('jpg'),
  BMP: await converted('bmp'),
  WebP: await converted('webp'),
  GIF: gif(45, 32),
};

for (const [format, image] of Object.entries(images)) {
  test(`${format} is known by its content, drawn, and exported as it came`, async () => {
    // Debian's Tiled reads no WebP, but this one is lossless.
    const expected = await rasterize(onDisk(format === 'WebP' ? original : mapOf(image)));
    assertAlike(await rendered(onDisk(mapOf(image))), expected);
    const zone = await upload(server, mapOf(image));
    assert.deepEqual((await exported(server, zone)).files['art.img'], image);
  });

  test(`${format} that is cut short is refused by name`, async () => {
    const reply = await server.put('/v1/zones/cut', ...form(mapOf(image.subarray(0, 24))));
    assertProblem(reply, 400, new RegExp(`art.img: the ${format} file is damaged`));
  });
}

test('a BMP whose pixels would start past its end is refused', async () => {
  const bmp = Buffer.from(images.BMP);
  bmp.writeUInt32LE(2 ** 32 - 4000, 10);
  const reply = await server.put('/v1/zones/far', ...form(mapOf(bmp)));
  assertProblem(reply, 400, /BMP file is damaged: it does not give its size/);
});

test('a colour key works on an image without alpha', async () => {
  const keyed = mapOf(images.BMP, { trans: '000000' });
  assertAlike(await preview(server, keyed), await preview(server, original), 0);
});

test('a size past the limit is refused before anything is decoded', async () => {
  const [jpeg, bmp] = [Buffer.from(images.JPEG), Buffer.from(images.BMP)];
  const frameHeader = jpeg.indexOf(Buffer.from([0xff, 0xc0]));
  for (const at of [5, 7]) jpeg.writeUInt16BE(16_000, frameHeader + at);
  for (const at of [18, 22]) bmp.writeInt32LE(16_000, at);
  const webp = Buffer.from(images.WebP);
  webp.writeUInt32LE(15_999 + 15_999 * 2 ** 14, webp.indexOf('VP8L') + 9);
  for (const image of [jpeg, bmp, webp, gif(16_000, 16_000), gif(45, 32, [16_000, 16_000])]) {
    const backdrop = tag('imagelayer', {}, tag('image', { source: 'a' }));
    const files = { 'map.tmx': tmx(GRID, backdrop), a: image };
    assertProblem(await server.put('/v1/zones/vast', ...form(files)), 422, /a is 16000x16000/);
  }
});
