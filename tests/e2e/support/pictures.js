// Reads the daemon's images, and adds them up.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { decodePng, scratchFile } from './server.js';

/** A PNG or a WebP file, as decodePng() gives it. */
export function decode(bytes) {
  if (bytes.toString('latin1', 8, 12) !== 'WEBP') return decodePng(bytes);
  const file = scratchFile('a.webp', bytes);
  return decodePng(execFileSync('dwebp', ['-quiet', file, '-o', '-'], { maxBuffer: Infinity }));
}

/** Puts each [image, left, top] on transparency. They must not overlap where they are seen. */
export function blit(width, height, pieces) {
  const data = Buffer.alloc(4 * width * height);
  for (const [image, left, top] of pieces) {
    for (let y = Math.max(0, -top); y < Math.min(image.height, height - top); y++) {
      for (let x = Math.max(0, -left); x < Math.min(image.width, width - left); x++) {
        const pixel = image.data.readUInt32BE(4 * (y * image.width + x));
        if (pixel & 0xff) data.writeUInt32BE(pixel, 4 * ((y + top) * width + x + left));
      }
    }
  }
  return { width, height, data };
}

export function assertSame(actual, expected, message) {
  assert.deepEqual([actual.width, actual.height], [expected.width, expected.height], message);
  assert.ok(actual.data.equals(expected.data), message ?? 'the pixels differ');
}
