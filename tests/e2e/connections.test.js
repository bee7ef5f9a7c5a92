// Limits on connections: their number, their deadline, and clients that drip.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { head, reaches, times, Wire } from './support/api.js';
import { request, startServer, until } from './support/server.js';

const SLOW_HEAD = 'GET /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\nX-Slow: ';
const SLOW_BODY = head('POST', '/v1/zones/demo/tiles', 'Content-Length: 1000000');

/** Connections that send a byte now and then for as long as the test runs. */
async function drip(t, server, count) {
  const open = (i) => Wire.open(server, i % 2 ? SLOW_BODY : SLOW_HEAD);
  const wires = await Promise.all(times(count, open));
  const timer = setInterval(() => wires.forEach(({ socket }) => socket.write(' ')), 200);
  t.after(() => clearInterval(timer));
  return wires;
}

test('500 dripping clients do not stop a normal one', async (t) => {
  const server = await startServer(['--demo', '--request-timeout', 600], { t });
  const wires = await drip(t, server, 500);
  await until(async () => (await server.metric('isobake_http_connections')) > 500);
  const { dirty } = await server.edit('demo', { x: 5, y: 5, tile: 'lava' });
  assert.equal((await request(server.url, 'GET', dirty[0].url)).status, 200);
  assert.ok(wires.every(({ closed }) => !closed));
  for (const wire of wires) wire.close();
});

test('a request that drips past its deadline gets 408 and loses its connection', async (t) => {
  const server = await startServer(['--demo', '--request-timeout', 1], { t });
  const silent = await Wire.open(server);
  const reused = await Wire.open(server, head('GET', '/healthz') + SLOW_HEAD);
  const timer = setInterval(() => reused.socket.write(' '), 200);
  t.after(() => clearInterval(timer));
  const [slowHead, slowBody] = await drip(t, server, 2);
  const events = await server.events('demo');
  for (const wire of [silent, reused, slowHead, slowBody]) await wire.ended();
  assert.deepEqual(slowBody.statuses, [408]);
  assert.match(slowBody.text, /request-timeout/);

  const { revision } = await server.edit('demo', { x: 5, y: 5, tile: 'lava' });
  assert.equal((await events.next())?.data.revision, revision, 'an event stream has no deadline');
});

test('a client that never reads its reply loses its connection', async (t) => {
  const server = await startServer(['--request-timeout', 1], { t });
  await server.putZone('big', { width: 2048, height: 1536, fill: 10 });
  const wire = await Wire.open(server, head('GET', '/v1/zones/big/tiles.csv'));
  await wire.received(/ 200 /);
  wire.socket.pause();
  await reaches(server, 'isobake_http_connections', 1);
  wire.close();
});

const scarce = {
  'max-connections': [['--max-connections', 64], []],
  RLIMIT_NOFILE: [[], ['prlimit', '--nofile=256:256']],
};
for (const [name, [flags, prefix]] of Object.entries(scarce)) {
  test(`past what ${name} allows a client gets 503, and does not hang`, async (t) => {
    const server = await startServer(flags, { t, prefix });
    const wires = [];
    do {
      wires.push(await Wire.open(server, head('GET', '/healthz')));
      await wires.at(-1).received(/\r\n\r\n./s);
    } while (wires.at(-1).statuses[0] === 200 && wires.length < 300);

    assert.ok(wires.length > 32);
    assert.match(await wires.at(-1).ended(), /^HTTP\/1\.1 503 .*Retry-After.*connections/s);
    for (const wire of wires) wire.close();
    await until(async () => (await request(server.url, 'GET', '/healthz')).status === 200);
  });
}
