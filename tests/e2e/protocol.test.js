// Corners of HTTP/1.1 that libmicrohttpd leaves to its user.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, floor, head, times, Wire } from './support/api.js';
import { startServer } from './support/server.js';

const server = await startServer(['--demo', '--access-log']);
after(() => server.stop());

const LAST = head('GET', '/healthz', 'Connection: close');

async function exchange(text) {
  const wire = await Wire.open(server, text);
  await wire.ended();
  return wire;
}

test('a connection outlives every kind of reply, and pipelined ones keep their order', async () => {
  const chunk = '/v1/zones/demo/chunks/1/1.png';
  const { statuses } = await exchange(
    head('GET', chunk) +
      head('GET', chunk, 'If-None-Match: *') +
      head('HEAD', chunk) +
      head('GET', '/nothing') +
      `${head('POST', '/v1/zones/demo/tiles', 'Content-Length: 1')}{` +
      `${head('POST', '/v1/zones/demo/dirty', 'Content-Length: 2')}{}` +
      LAST,
  );
  assert.deepEqual(statuses, [200, 304, 200, 404, 400, 200, 200]);
});

test('a 304 states the length of its 200, or none, and has no body', async () => {
  const chunk = '/v1/zones/demo/chunks/2/2.png';
  const { text } = await exchange(head('GET', chunk, 'If-None-Match: *'));
  assert.match(text, /^HTTP\/1\.1 304 (.+\r\n)+\r\n$/);
  assert.doesNotMatch(text, /content-length|transfer-encoding/i);

  for (const target of [chunk, '/client.js']) {
    for (const headers of [{}, { 'accept-encoding': 'gzip' }]) {
      const whole = await server.get(target, { headers });
      const again = await server.get(target, { headers: { ...headers, 'if-none-match': '*' } });
      assert.equal(again.status, 304);
      assert.equal(again.headers['content-length'], String(whole.body.length));
      assert.equal(again.headers.vary, whole.headers.vary);
    }
  }
});

test('HEAD of the event stream has no body', async () => {
  const { text } = await exchange(head('HEAD', '/v1/zones/demo/events') + LAST);
  assert.match(text, /^HTTP\/1\.1 200 (.+\r\n)+\r\n(HTTP\/1\.1 200 |$)/);
  assert.match(text, /text\/event-stream/);
});

test('an escaped slash or NUL does not reach another route or zone', async () => {
  const tails = ['demo%00x', 'demo%2Ftiles.bin', 'demo/tiles.bin%00', 'demo%', '../../healthz'];
  for (const tail of tails) {
    const { status } = await server.get(`/v1/zones/${tail}`);
    assert.ok(status === 400 || status === 404, `${tail} gives ${status}`);
  }
  const { status } = await server.get('/v1/zones/demo/tiles.bin?layer=ground%00x');
  assert.ok(status === 400 || status === 422, `a NUL in the query gives ${status}`);
});

test('a query is still unescaped', async () => {
  const bytes = await server.bytes('/v1/zones/demo/tiles.bin?region=0%2C0%2C3%2C2&layer=%67round');
  assert.equal(bytes.length, 6);
  assertProblem(await server.get('/v1/zones/demo/tiles.bin?layer=a+b%2B'), 422, /"a b\+"/);
});

test('a request of doubtful length or host is refused, and its connection closed', async () => {
  const body = JSON.stringify(floor(1, 1));
  const chunked = `${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`;
  const length = `Content-Length: ${body.length}`;
  const put = (...headers) => head('PUT', '/v1/zones/doubt', ...headers);
  const requests = [
    put(length, 'Content-Length: 5') + body,
    put(length, 'Transfer-Encoding: chunked') + chunked,
    put('Transfer-Encoding: gzip') + body,
    put(length, 'Host: localhost') + body,
    put(length).replace(/Host.*\r\n/, '') + body,
  ];
  for (const request of requests) {
    assert.deepEqual((await exchange(request + LAST)).statuses, [400], request);
  }
  assertProblem(await server.get('/v1/zones/doubt'), 404);
});

test('a write whose headers leave no room for its reply is refused, not made', async () => {
  const body = JSON.stringify(floor(1, 1));
  const put = (header) =>
    head('PUT', '/v1/zones/heavy', `Content-Length: ${body.length}`, header) + body + LAST;
  for (const header of [`Padding: ${'a'.repeat(16_000)}`, `Cookie: a=${'a'.repeat(7900)}`]) {
    assert.match((await exchange(put(header))).text, /^HTTP\/1\.1 431 [^]*limit is 14336/);
  }
  assert.deepEqual((await exchange(put(`Padding: ${'a'.repeat(14_000)}`))).statuses, [201, 200]);
});

test('HTTP/1.0 needs no Host, as health checkers expect', async () => {
  assert.match((await exchange('GET /healthz HTTP/1.0\r\n\r\n')).text, /^HTTP\/1\.\d 200 /);
});

test('a client that sends all of a refused body before it reads gets its answer', async () => {
  const size = 20 << 20;
  const request = head('POST', '/v1/zones/demo/tiles', `Content-Length: ${size}`);
  const wire = await Wire.open(server, request);
  wire.socket.pause();
  assert.ifError(await new Promise((done) => wire.socket.write(Buffer.alloc(size, ' '), done)));
  wire.socket.resume();
  await wire.received(/2 MiB/);
  assert.deepEqual(wire.statuses, [413]);
  wire.close();
});

test('a body that is cut short changes nothing, and does not wait for its deadline', async () => {
  const request = head('PUT', '/v1/zones/cut', 'Content-Type: text/csv', 'Content-Length: 8');
  const wires = await Promise.all(times(20, () => Wire.open(server)));
  for (const { socket } of wires) socket.end(`${request}1,1\n`);
  for (const wire of wires) assert.equal(await wire.ended(), '');
  assertProblem(await server.get('/v1/zones/cut'), 404);
});

test('a path cannot forge a line of the log or steer a terminal', async () => {
  await exchange(head('GET', '/a%0Aforged\x1b[2J', 'Connection: close'));
  await server.command.printed(/forged/);
  assert.doesNotMatch(server.log, /^forged/m);
  assert.ok(!server.log.includes('\x1b'));
});
