// Who may write and who may read: tokens, private reads, and listening off loopback.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertProblem, floor, head, Wire } from './support/api.js';
import { EventStream, scratchFile, startServer } from './support/server.js';

const TOKEN = 'the-editors-secret-token';
const NAMELESS = 'a-token-without-a-name';
const tokens = ['--token-file', scratchFile('tokens', `editor ${TOKEN}\n${NAMELESS}\n`)];
const EDIT = { x: 1, y: 1, tile: 'lava' };

/** [method, path] of each route, from the reference, so that a new route is covered too. */
async function routes(server) {
  const samples = { zone: 'demo', name: 'dungeon' };
  return Object.entries((await server.json('/openapi.json')).paths).flatMap(([pattern, item]) => {
    const path = pattern.replace(/\{(\w+)\}/g, (_, name) => samples[name] ?? '0');
    const methods = ['get', 'put', 'post', 'patch', 'delete'].filter((method) => item[method]);
    return methods.map((method) => [method.toUpperCase(), path]);
  });
}

test('every write route is refused without its token', async (t) => {
  const server = await startServer(['--demo', ...tokens], { t });
  const before = await server.json('/v1/zones/demo');
  const writes = (await routes(server)).filter(([method]) => method !== 'GET');
  assert.ok(writes.length >= 6);
  const wrong = [undefined, TOKEN.slice(0, -1), `${TOKEN}x`, TOKEN.toUpperCase(), 'editor'];
  for (const [method, path] of writes) {
    for (const token of wrong) {
      const reply = await server.request(method, path, { token });
      assertProblem(reply, 401);
      assert.match(reply.headers['www-authenticate'], /^Bearer/);
    }
    for (const authorization of ['Bearer', 'Bearer ', `Basic ${TOKEN}`]) {
      assertProblem(await server.request(method, path, { headers: { authorization } }), 401);
    }
    assertProblem(await server.request(method, `${path}?access_token=${TOKEN}`), 401);
  }
  assert.deepEqual(await server.json('/v1/zones/demo'), before);
});

test("a reader's token gets 403 on every write route, and /v1/access says so", async (t) => {
  const token = 'the-token-that-the-game-ships';
  const readers = ['--read-token-file', scratchFile('readers', `game ${token}`)];
  const flags = ['--demo', '--private-reads', ...tokens, ...readers];
  const server = await startServer(flags, { t, token });
  for (const [method, path] of (await routes(server)).filter(([each]) => each !== 'GET')) {
    assertProblem(await server.request(method, path), 403, /may only read/);
  }
  assert.equal((await server.json('/v1/zones/demo')).revision, 1);
  const { read, write, name } = await server.json('/v1/access');
  assert.deepEqual({ read, write, name }, { read: true, write: false, name: 'game' });
});

test('a token lets its holder write, under its name', async (t) => {
  const server = await startServer(tokens, { t, token: TOKEN });
  await server.putZone('a', floor(2, 2));
  const headers = { authorization: `bearer ${NAMELESS}` };
  assert.equal((await server.post('/v1/zones/a/tiles', EDIT, { headers })).status, 200);
  const { revisions } = await server.json('/v1/zones/a/history');
  assert.deepEqual(revisions.map(({ author }) => author), [null, 'editor']);

  const { read, write, name } = await server.json('/v1/access');
  assert.deepEqual([read, write, name], [true, true, 'editor']);
  const stranger = (await server.get('/v1/access', { token: null })).json;
  assert.deepEqual([stranger.read, stranger.write], [true, false]);
  assert.match(stranger.reason, /token/);
});

test('an upload without a token is refused before its body is sent', async (t) => {
  const server = await startServer(tokens, { t });
  const headers = ['Content-Length: 1000000', 'Content-Type: text/csv', 'Expect: 100-continue'];
  const wire = await Wire.open(server, head('PUT', '/v1/zones/a', ...headers));
  await wire.received(/\r\n\r\n/);
  assert.deepEqual(wire.statuses, [401]);
  wire.close();
});

test('private reads close all but the page, the client and the probes', async (t) => {
  const server = await startServer(['--demo', '--private-reads', ...tokens], { t });
  const open = /^\/($|client\.|page\/|openapi\.json|healthz|readyz|v1\/access)/;
  const reads = (await routes(server)).filter(([method]) => method === 'GET');
  assert.ok(reads.length >= 20);
  for (const [, path] of reads) {
    for (const method of ['GET', 'HEAD']) {
      const { status } = await server.request(method, path, { headers: { 'if-none-match': '*' } });
      assert.equal(status === 401, !open.test(path), `${method} ${path} gives ${status}`);
    }
  }
  assertProblem(await server.get('/v1/zones/no-such-zone'), 401);
  assertProblem(await server.get('/v1/zones?access_token=wrong'), 401);
});

test('private reads work for an img and an EventSource, and are never public', async (t) => {
  const server = await startServer(['--demo', '--private-reads', ...tokens], { t, token: TOKEN });
  const [{ url }] = (await server.json('/v1/zones/demo')).chunks;
  for (const target of [url, '/v1/zones/demo/preview.png?width=64', '/v1/zones/demo?']) {
    const reply = await server.get(`${target}&access_token=${TOKEN}`, { token: null });
    assert.equal(reply.status, 200);
    assert.match(reply.headers['cache-control'], /private|no-store/, target);
    assert.doesNotMatch(reply.headers['cache-control'], /public/);
  }
  const unchanged = await server.get(url, { headers: { 'if-none-match': '*' } });
  assert.equal(unchanged.status, 304);
  assert.match(unchanged.headers['cache-control'], /^private/);

  const events = await EventStream.open(`${server.url}/v1/zones/demo/events?access_token=${TOKEN}`);
  const { revision } = await server.edit('demo', EDIT);
  assert.equal((await events.next()).data.revision, revision);
});

test('no token reaches the log or a reply', async (t) => {
  const server = await startServer(['--demo', '--private-reads', '--access-log', ...tokens], { t });
  const replies = [
    await server.get(`/v1/zones/demo?access_token=${TOKEN}`),
    await server.get(`/nothing?access_token=${TOKEN}`),
    await server.post('/v1/zones/demo/tiles', EDIT, { token: `${TOKEN}x` }),
    await server.post('/v1/zones/demo/dirty', {}, { token: TOKEN }),
  ];
  await server.command.printed(/POST \/v1\/zones\/demo\/dirty/);
  for (const text of [server.log, ...replies.map((reply) => reply.text)]) {
    assert.ok(!text.includes(TOKEN), text);
  }
});

test('off loopback, writes wait for a token file', async (t) => {
  const server = await startServer(['--demo'], { t, host: '0.0.0.0', token: TOKEN });
  assertProblem(await server.post('/v1/zones/demo/tiles', EDIT), 403, /--token-file/);
  await server.json('/v1/zones/demo');
  await server.restart(tokens);
  await server.edit('demo', EDIT);
});
