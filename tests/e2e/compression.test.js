// gzip: where it applies, and that it changes nothing but the size.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { head, times, Wire } from './support/api.js';
import { startServer } from './support/server.js';

const server = await startServer(['--demo']);
after(() => server.stop());

const Z = '/v1/zones/demo';

/** The reply's headers as text, and its body as it was sent. */
async function fetchRaw(target, accepted, { method = 'GET', body = '' } = {}) {
  const headers = [`Accept-Encoding: ${accepted}`, `Content-Length: ${body.length}`];
  const request = head(method, target, ...headers, 'Connection: close') + body;
  const wire = await Wire.open(server, request);
  const text = await wire.ended();
  const gap = text.indexOf('\r\n\r\n');
  return { headers: text.slice(0, gap), body: Buffer.from(text.slice(gap + 4), 'latin1') };
}

test('JSON, grids, the client and the page are gzipped for those who take it', async () => {
  const grids = ['bin', 'csv', 'json'].map((suffix) => `${Z}/tiles.${suffix}`);
  for (const target of [Z, ...grids, `${Z}/palette`, '/client.js', '/', '/openapi.json']) {
    const plain = await server.get(target);
    assert.equal(plain.headers['content-encoding'], undefined);
    assert.equal(plain.headers.vary, 'Accept-Encoding');
    // At once, so that they share the work.
    const replies = await Promise.all(times(3, () => fetchRaw(target, 'br, gzip')));
    for (const { headers, body } of replies) {
      assert.match(headers, /^Content-Encoding: gzip\r$/m, target);
      assert.match(headers, /^Vary: Accept-Encoding\r?$/m);
      assert.deepEqual(gunzipSync(body), plain.body);
      assert.ok(body.length < plain.body.length / 2, `${target} is ${body.length} bytes`);
    }
  }
});

test("a write's reply is gzipped too", async () => {
  const body = '{"x": 0, "y": 0, "w": 120, "h": 90, "tile": "water"}';
  const reply = await fetchRaw(`${Z}/tiles`, 'gzip', { method: 'POST', body });
  assert.equal(JSON.parse(gunzipSync(reply.body)).revision, 2);
});

test('pictures and archives are left as they are', async () => {
  for (const target of [`${Z}/chunks/1/1.png`, `${Z}/preview.png?width=200`, `${Z}/export.zip`]) {
    const { headers } = await fetchRaw(target, 'gzip');
    assert.match(headers, /^HTTP\/1\.1 200 /);
    assert.doesNotMatch(headers, /Content-Encoding|Vary/);
  }
});

test('Accept-Encoding is read with its weights', async () => {
  const wanted = {
    GZIP: true,
    'deflate , gzip ; q=0.1': true,
    '*': true,
    'gzip;q=0': false,
    '*, gzip;q=0.000': false,
    '*;q=0': false,
    identity: false,
    'not-gzip': false,
  };
  for (const [accepted, gzipped] of Object.entries(wanted)) {
    const { headers } = await fetchRaw('/client.js', accepted);
    assert.equal(headers.includes('Content-Encoding: gzip'), gzipped, accepted);
  }
});
