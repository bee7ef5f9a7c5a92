// Limits on what a request may hold. Each is refused by name, and what just fits is taken.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { after, test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { assertProblem, floor, form, head, reaches, times, typed, Wire } from './support/api.js';
import { sanitized, startServer, until } from './support/server.js';

const MIB = 1 << 20;
const JSON_TYPE = typed('application/json');
const server = await startServer();
after(() => server.stop());

function tiledMap(side, layerCount) {
  const size = `width="${side}" height="${side}"`;
  const cells = deflateSync(Buffer.alloc(4 * side * side)).toString('base64');
  const layer = `<layer ${size}><data encoding="base64" compression="zlib">${cells}</data></layer>`;
  const grid = 'orientation="isometric" tilewidth="64" tileheight="32"';
  return form({ 'map.tmx': `<map ${grid} ${size}>${layer.repeat(layerCount)}</map>` });
}

test('a zone has 2048 tiles a side', async () => {
  await server.putZone('a', floor(2048, 1));
  assertProblem(await server.put('/v1/zones/a', floor(1, 2049)), 422, /2049.*2048/);
  const raw = [Buffer.alloc(2049), typed('application/octet-stream')];
  assertProblem(await server.put('/v1/zones/a?width=2049&height=1', ...raw), 422, /2049.*2048/);
});

test('a zone has 255 layers and 16 million cells', async () => {
  assert.equal((await server.putZone('a', ...tiledMap(1, 255))).layers.length, 255);
  assertProblem(await server.put('/v1/zones/a', ...tiledMap(1, 256)), 422, /255 layers/);
  assertProblem(await server.put('/v1/zones/a', ...tiledMap(2048, 5)), 422, /16777216 cells/);
});

test('a batch has 20,000 edits, and a bound on the area that they fill', async () => {
  await server.putZone('a', floor(200, 100));
  const post = (edits) => server.post('/v1/zones/a/tiles', { edits });
  const edits = times(20_000, (i) => ({ x: i % 200, y: Math.floor(i / 200), tile: 3 }));
  assertProblem(await post([...edits, edits[0]]), 422, /20001.*20000/);
  assertProblem(await post(times(210, () => ({ ...edits[0], w: 200, h: 100 }))), 422, /4194304/);
  assert.equal((await post(edits)).json.changed, 20_000);
});

test('JSON is at most 2 MiB, with or without a declared length', async () => {
  const padded = (size) => JSON.stringify(floor(1, 1)).padEnd(size);
  const chunked = { headers: { ...JSON_TYPE.headers, 'transfer-encoding': 'chunked' } };
  for (const options of [JSON_TYPE, chunked]) {
    await server.putZone('a', padded(2 * MIB), options);
    assertProblem(await server.put('/v1/zones/a', padded(2 * MIB + 1), options), 413, /2 MiB/);
    assertProblem(await server.post('/v1/zones/a/tiles', padded(3 * MIB), options), 413, /2 MiB/);
  }
});

test('an upload is at most 64 MiB, and is refused before it is sent', async () => {
  const headers = [`Content-Length: ${64 * MIB + 1}`, 'Expect: 100-continue'];
  for (const type of ['text/csv', 'multipart/form-data; boundary=x']) {
    const request = head('PUT', '/v1/zones/a', `Content-Type: ${type}`, ...headers);
    const wire = await Wire.open(server, request);
    await wire.received(/64 MiB/);
    assert.deepEqual(wire.statuses, [413]);
    wire.close();
  }
});

test('an upload has 4096 files', async () => {
  const files = Object.fromEntries(times(4097, (i) => [`${i}.png`, 'x']));
  assertProblem(await server.put('/v1/zones/a', ...form(files)), 422, /files.*4096/);
});

test('past the memory for zones a write gets 507, until there is room', async (t) => {
  const small = await startServer(['--zone-memory', '1536K'], { t });
  await small.putZone('a', floor(512, 512));
  assertProblem(await small.put('/v1/zones/b', floor(512, 512)), 507, /zone-memory.*1572864/);
  await small.putZone('a', { width: 512, height: 512, fill: 'lava' });
  await small.delete('/v1/zones/a');
  await small.putZone('b', floor(512, 512));
});

test('past the memory for bodies an upload gets 503, until there is room', async (t) => {
  const small = await startServer(['--body-memory', '64M'], { t });
  const sheet = ['1,1\n'.padEnd(8 * MIB, ' \n'), typed('text/csv')];
  const headers = ['Content-Type: text/csv', `Content-Length: ${60 * MIB}`];
  const holder = await Wire.open(small, head('PUT', '/v1/zones/a', ...headers));
  holder.socket.write(Buffer.alloc(59 * MIB));
  await until(async () => (await small.metric('isobake_http_body_bytes')) >= 59 * MIB);

  const refused = await small.put('/v1/zones/b', ...sheet);
  assertProblem(refused, 503, /body-memory/);
  assert.ok(refused.headers['retry-after']);
  holder.close();
  await reaches(small, 'isobake_http_body_bytes', 0);
  await small.putZone('b', ...sheet);
});

test('readers that have stalled make way for a large reply', async (t) => {
  const small = await startServer(['--body-memory', '20M'], { t });
  await small.putZone('a', floor(2048, 2048));
  const target = '/v1/zones/a/tiles.csv'; // 8 MiB, which is more than the kernel takes
  const stalled = [];
  for (let i = 0; i < 2; i++) {
    const socket = net.connect(small.port, '127.0.0.1').on('error', () => {});
    socket.write(head('GET', target));
    await once(socket, 'readable');
    stalled.push(socket);
  }
  const reply = await until(async () => {
    const answer = await small.get(target);
    if (answer.status === 200) return answer;
    assertProblem(answer, 503, /body-memory/);
    return null;
  });

  // Only as many are dropped as it takes, and the oldest first.
  const whole = stalled.map(async (socket) => {
    let size = 0;
    for await (const part of socket) if ((size += part.length) > reply.body.length) return true;
    return false;
  });
  assert.deepEqual(await Promise.all(whole), [false, true]);
});

test('the costliest JSON adds less than 512 MiB to the process', { skip: sanitized }, async (t) => {
  const fresh = await startServer([], { t });
  const peak = () => 1024 * fs.readFileSync(`/proc/${fresh.pid}/status`, 'utf8').match(/HWM:\s*(\d+)/)[1];
  const before = peak();
  const objects = (count) => `{"tiles": [${'{},'.repeat(count)}{}]}`;
  assert.equal((await fresh.put('/v1/zones/a', objects(690_000), JSON_TYPE)).json.status, 422);
  assertProblem(await fresh.put('/v1/zones/a', ...form({ 'a.json': objects(21e6) })), 413, /MiB/);
  assert.ok(peak() - before < 512 * MIB, `it grew by ${(peak() - before) / MIB} MiB`);
});
