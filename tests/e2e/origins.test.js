// Pages from elsewhere: the checks of Origin and Host, and CORS.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, floor } from './support/api.js';
import { scratchFile, startServer } from './support/server.js';

const GAME = 'https://game.example';
const server = await startServer(['--demo', '--allow-origin', GAME]);
after(() => server.stop());

const write = (headers, to = server) => to.put('/v1/zones/a', floor(1, 1), { headers });

function preflight(origin) {
  const headers = {
    origin,
    'access-control-request-method': 'PUT',
    'access-control-request-headers': 'authorization, content-type, if-none-match',
  };
  return server.request('OPTIONS', '/v1/zones/a', { headers });
}

test('a page from elsewhere cannot write', async () => {
  const others = [
    'https://other.example',
    'null',
    `${GAME}.other.example`,
    `${GAME}:8443`,
    'http://game.example',
    `http://127.0.0.1:${server.port + 1}`,
  ];
  for (const origin of others) {
    const reply = await write({ origin, 'content-type': 'text/plain' });
    assertProblem(reply, 403, /--allow-origin/);
    assert.equal(reply.headers['access-control-allow-origin'], undefined);
  }
  assertProblem(await server.get('/v1/zones/a'), 404);
});

test('its own page and an allowed one can', async () => {
  for (const origin of [server.url, GAME]) assert.ok((await write({ origin })).status < 300);
});

test('without a token, a name that was rebound to loopback cannot write', async () => {
  for (const name of ['other.example', 'localhost.other.example', '127.0.0.1.other.example']) {
    const host = `${name}:${server.port}`;
    assertProblem(await write({ host, origin: `http://${host}` }), 403, /Host/);
  }
  for (const name of ['localhost', 'LOCALHOST', '[::1]']) {
    const host = `${name}:${server.port}`;
    assert.ok((await write({ host, origin: `http://${host}` })).status < 300, host);
  }
});

test('with a token, any name will do, as behind a TLS proxy', async (t) => {
  const token = 'a-token-for-this-test';
  const proxied = await startServer(['--token-file', scratchFile('tokens', token)], { t, token });
  const headers = { host: 'maps.example', origin: 'https://maps.example' };
  assert.equal((await write(headers, proxied)).status, 201);
});

test('a preflight succeeds for an allowed origin only', async () => {
  const { status, headers } = await preflight(GAME);
  assert.deepEqual([status, headers['access-control-allow-origin']], [204, GAME]);
  assert.match(headers['access-control-allow-methods'], /PUT/);
  for (const name of [/authorization/i, /content-type/i, /if-none-match/i]) {
    assert.match(headers['access-control-allow-headers'], name);
  }
  const refused = await preflight('https://other.example');
  assert.equal(refused.headers['access-control-allow-origin'], undefined);
});

test('an allowed origin can read every kind of reply, and its ETag', async () => {
  const chunk = '/v1/zones/demo/chunks/0/0.png';
  const replies = [
    await server.get(chunk, { headers: { origin: GAME } }),
    await server.get(chunk, { headers: { origin: GAME, 'if-none-match': '*' } }),
    await server.get('/v1/zones/none', { headers: { origin: GAME } }),
    await server.events('demo', { origin: GAME }),
  ];
  for (const { headers } of replies) {
    assert.equal(headers['access-control-allow-origin'], GAME);
    assert.match(headers['access-control-expose-headers'], /ETag/);
  }
});

test('a shared cache is told that replies depend on the origin', async () => {
  for (const sent of [{}, { origin: 'https://other.example' }]) {
    const { headers } = await server.get('/v1/zones/demo/chunks/0/0.png', { headers: sent });
    assert.match(headers.vary, /Origin/);
    assert.equal(headers['access-control-allow-origin'], undefined);
  }
});
