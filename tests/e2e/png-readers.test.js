// Other programs read every kind of PNG file that the encoder writes. libpng has a unit test.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { form, times } from './support/api.js';
import { openPage } from './support/browser.js';
import { tileset } from './support/push.js';
import { decodePng, scratch, seeded, startServer } from './support/server.js';

function noise(below, alpha) {
  const image = new PNG({ width: 1 + below(150), height: 1 + below(150) });
  image.data.forEach((_, i) => (image.data[i] = i % 4 === 3 ? alpha() : below(256)));
  return PNG.sync.write(image);
}

async function putRandomZones(server, below) {
  await server.putZone('indexed', { width: 20, height: 18, tiles: times(360, () => below(8)) });
  const tiles = times(360, () => (below(12) ? 1 : below(8)));
  await server.putZone('repetitive', { width: 20, height: 18, tiles });
  const map = `<map orientation="isometric" width="20" height="18" tilewidth="64" tileheight="32">
    <tileset firstgid="1" source="art.tsx"/>
    <layer width="20" height="18"><data encoding="csv">${times(360, () => below(4))}</data></layer>
  </map>`;
  const files = {
    'map.tmx': map,
    'art.tsx': tileset('opaque.png', 'holes.png', 'glass.png'),
    'opaque.png': noise(below, () => 255),
    'holes.png': noise(below, () => 255 * below(2)),
    'glass.png': noise(below, () => below(256)),
  };
  await server.putZone('rgba', ...form(files));
}

function randomTargets(zone, below) {
  const view = (side) => {
    const size = `width=${1 + below(side)}&height=${1 + below(side)}`;
    return `view.png?x=${below(20)}&y=${below(18)}&${size}`;
  };
  return [
    ...['0/0', '1/1', '-1/0', '2/2'].map((chunk) => `chunks/${chunk}.png`),
    ...[1, 3, 9, 40, 300, 1200].map(view),
    'preview.png',
    `preview.png?width=${1 + below(900)}&grid=1`,
    'map/1/0/0.png',
  ].map((target) => `/v1/zones/${zone}/${target}`);
}

/** Runs in the page. Both hashes are of premultiplied pixels, which is what a canvas keeps. */
async function hashInChromium(target) {
  const image = await createImageBitmap(await (await fetch(target)).blob());
  const canvas = new OffscreenCanvas(image.width, image.height);
  const context = canvas.getContext('2d', { willReadFrequently: true });
  context.drawImage(image, 0, 0);
  image.close();
  const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
  for (let i = 0; i < data.length; i++) {
    if (i % 4 < 3) data[i] = Math.round((data[i] * data[i | 3]) / 255);
  }
  return btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest('SHA-1', data))));
}

function hashInNode(file) {
  const { data } = decodePng(file);
  const premultiplied = data.map((v, i) => (i % 4 < 3 ? Math.round((v * data[i | 3]) / 255) : v));
  return createHash('sha1').update(premultiplied).digest('base64');
}

test('pngcheck and Chromium read random chunks, views, previews and map tiles', async (t) => {
  const below = seeded(1);
  const server = await startServer([], { t });
  await putRandomZones(server, below);
  const page = await openPage(t, `${server.url}/healthz`, { expectedErrors: [/favicon/] });

  const files = {};
  const zones = ['indexed', 'repetitive', 'rgba'];
  for (const target of zones.flatMap((zone) => randomTargets(zone, below))) {
    const file = await server.bytes(target);
    files[encodeURIComponent(target)] = file;
    assert.equal(await page.evaluate(hashInChromium, target), hashInNode(file), target);
  }
  const report = String(execFileSync('pngcheck', Object.keys(files), { cwd: scratch(files) }));
  assert.equal(report.match(/^OK: /gm).length, Object.keys(files).length);
  assert.match(report, /8-bit palette\+trns/);
  assert.match(report, /32-bit RGB\+alpha/);
});
