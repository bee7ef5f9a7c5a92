// The log, and the access log.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { floor, head, Wire } from './support/api.js';
import { scratchFile, startServer } from './support/server.js';

const TOKEN = 'a-token-for-the-tests';

/** The lines but the start's and the stop's, without times. A request's may follow "stopping". */
async function linesOf(server) {
  await server.stop();
  const lines = server.log.trimEnd().split('\n');
  for (const line of lines) assert.match(line, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ \S/);
  return lines
    .slice(1, -1)
    .map((line) => line.replace(/^\S+ /, '').replace(/[\d.]+ ms/, 'T ms'))
    .filter((line) => line !== 'stopping');
}

test('requests are not logged unless that is asked for', async () => {
  const server = await startServer();
  await server.putZone('a', floor(1, 1));
  await server.get('/absent');
  assert.deepEqual(await linesOf(server), []);
});

test('a request is one line, with its author and without its token', async () => {
  const tokens = scratchFile('tokens', `Zoë Ash ${TOKEN}\n`);
  const server = await startServer(['--access-log', '--private-reads', '--token-file', tokens]);
  const put = await server.put('/v1/zones/a', floor(1, 1), { token: TOKEN });
  const get = await server.get(`/v1/zones/a/chunks/0/0.png?access_token=${TOKEN}`);
  const refused = await server.delete('/v1/zones/a', { token: `${TOKEN}-not` });
  assert.deepEqual(await linesOf(server), [
    `127.0.0.1 PUT /v1/zones/a 201 ${put.body.length} bytes T ms by Zoë Ash`,
    `127.0.0.1 GET /v1/zones/a/chunks/0/0.png 200 ${get.body.length} bytes T ms`,
    `127.0.0.1 DELETE /v1/zones/a 401 ${refused.body.length} bytes T ms`,
  ]);
});

test('whatever a path holds, it stays one field of one line', async () => {
  const server = await startServer(['--access-log']);
  const paths = {
    '/a%0Ab': '/a%0Ab',
    '/%s%n': '/%s%n',
    '/a 200 by anna': '/a%20200%20by%20anna',
    '/\x1b[2J\x9b\u2028': '/%1B%5B2J%C2%9B%E2%80%A8',
  };
  for (const target of Object.keys(paths)) {
    await (await Wire.open(server, head('GET', target, 'Connection: close'))).ended();
  }
  const fields = (await linesOf(server)).map((line) => line.split(' ').slice(2, 4));
  assert.deepEqual(fields, Object.values(paths).map((logged) => [logged, '404']));
});

test('other text has its line breaks and controls escaped', async () => {
  const tokens = scratchFile('tokens', `a\x1b\x9b\u2028\u202eb ${TOKEN}\n`);
  const server = await startServer(['--access-log', '--token-file', tokens], { token: TOKEN });
  await server.putZone('a', floor(1, 1));
  const [line] = await linesOf(server);
  assert.equal(line.split(' by ')[1], String.raw`a\x1b\xc2\x9b\xe2\x80\xa8\xe2\x80\xaeb`);
});
