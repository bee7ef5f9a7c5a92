// SIGHUP.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertProblem, floor } from './support/api.js';
import { scratch, startServer, until } from './support/server.js';

const OLD = 'the-token-from-before';
const NEW = 'the-token-from-after';
const CHUNK = '/v1/zones/a/chunks/0/0.png';

function ice(colour) {
  return JSON.stringify({ tiles: [{ code: 1, name: 'floor', colours: { main: colour } }] });
}

const BEFORE = {
  'a.conf': 'token-file = tokens\nbiomes = art\ncache-bytes = 2M\n',
  tokens: `anna ${OLD}\n`,
  'art/ice.json': ice('#0000ff'),
};
const AFTER = {
  'a.conf': 'token-file = tokens\nbiomes = art\ncache-bytes = 3M\ncache-slots = 1\n',
  tokens: `ben ${NEW}\n`,
  'art/ice.json': ice('#ff0000'),
};

/** A daemon with one zone, and `reload`, which saves files (null deletes) and gives the new log. */
async function start(t, flags = []) {
  const folder = scratch(BEFORE);
  const config = path.join(folder, 'a.conf');
  const server = await startServer(['--config', config, ...flags], { t, token: OLD });
  await server.putZone('a', { ...floor(48, 16), biome: 'ice' });
  const reload = async (files) => {
    for (const [name, content] of Object.entries(files)) {
      if (content === null) fs.rmSync(path.join(folder, name));
      else fs.writeFileSync(path.join(folder, name), content);
    }
    const known = server.log.length;
    server.command.child.kill('SIGHUP');
    await until(() => /reloaded|reload failed/.test(server.log.slice(known)));
    return server.log.slice(known);
  };
  return { server, reload };
}

async function holder(server, token) {
  return (await server.get('/v1/access', { token })).json.name;
}

async function colour(server) {
  const { data, width } = await server.png(CHUNK);
  const [red, , blue] = data.subarray(4 * (272 * width + 512));
  return red > blue ? 'red' : 'blue';
}

test('it applies tokens, biomes and cache limits', async (t) => {
  const { server, reload } = await start(t);
  assert.equal(await colour(server), 'blue');
  await server.bytes('/v1/zones/a/chunks/1/0.png');
  const events = await server.events('a');

  assert.match(await reload(AFTER), /reloaded/);
  assert.deepEqual([await holder(server, OLD), await holder(server, NEW)], [null, 'ben']);
  const { cache } = await server.json('/v1/stats');
  assert.deepEqual([cache.limit_bytes, cache.slots, cache.entries], [3 << 20, 1, 1]);
  assert.equal(await colour(server), 'red');
  assert.match((await events.next()).event, /^(edit|reset)$/);
});

test('one bad file leaves every old setting in force, until it is mended', async (t) => {
  const { server, reload } = await start(t);
  const faults = [
    [{ 'a.conf': `${AFTER['a.conf']}workers = many\n` }, /a\.conf:5: workers is "many"/],
    [{ 'a.conf': null }, /a\.conf.*No such file/],
    [{ 'a.conf': 'biomes = art\n' }, /token-file is gone/],
    [{ tokens: '' }, /tokens holds no token/],
    [{ 'art/ice.json': '{"tiles": [' }, /ice\.json/],
    [{ 'art/ice.json': null }, /"ice"/],
    [{ 'art/ice.json': ice('#ff0000').replace('"code":1', '"code":2') }, /zone "a"/],
  ];
  for (const [files, message] of faults) {
    const log = await reload({ ...AFTER, ...files });
    assert.match(log, /error: reload failed/);
    assert.match(log, message);
    assert.deepEqual([await holder(server, OLD), await holder(server, NEW)], ['anna', null]);
    assert.equal(await server.metric('isobake_cache_limit_bytes'), 2 << 20);
    assert.equal(await colour(server), 'blue');
  }
  assert.match(await reload(AFTER), /reloaded/);
  assert.equal(await holder(server, NEW), 'ben');
});

test('a revert to a biome that has since gone is a conflict', async (t) => {
  const { server, reload } = await start(t);
  await server.putZone('a', floor(1, 1));
  assert.match(await reload({ 'art/ice.json': null }), /reloaded/);
  assertProblem(await server.post('/v1/zones/a/revert', { revision: 1 }), 409, /no biome "ice"/);
});

test('flags still win, and a change that takes a restart says so', async (t) => {
  const { server, reload } = await start(t, ['--cache-bytes', '5M']);
  const log = await reload({ 'a.conf': `${AFTER['a.conf']}chunk-size = 8\n` });
  assert.deepEqual(log.match(/\S+(?= has changed, but that takes a restart)/g), ['chunk-size']);
  const { chunk_size, cache } = await server.json('/v1/stats');
  assert.deepEqual([chunk_size, cache.limit_bytes, cache.slots], [16, 5 << 20, 1]);
});

test('a revoked token loses its private event stream, and another keeps its own', async (t) => {
  const { server, reload } = await start(t, ['--private-reads']);
  await reload({ tokens: BEFORE.tokens + AFTER.tokens });
  const revoked = await server.events('a');
  server.token = NEW;
  const kept = await server.events('a');
  await reload({ tokens: AFTER.tokens });
  const { revision } = await server.putZone('a', floor(1, 1));
  assert.equal(await revoked.next(), null);
  assert.equal((await kept.next()).data.revision, revision);
});

test('tokens that only read are told apart, and reloaded like the others', async (t) => {
  const { server, reload } = await start(t, ['--private-reads']);
  const rights = async (token) => {
    const { read, write } = (await server.get('/v1/access', { token })).json;
    return [read, write];
  };
  const config = `${BEFORE['a.conf']}read-token-file = readers\n`;
  await reload({ 'a.conf': config, readers: `game ${NEW}` });
  assert.deepEqual([await rights(OLD), await rights(NEW)], [[true, true], [true, false]]);
  assert.equal((await server.get(CHUNK, { token: NEW })).status, 200);
  assertProblem(await server.delete('/v1/zones/a', { token: NEW }), 403, /may only read/);

  assert.match(await reload({ readers: '' }), /reload failed.*readers holds no token/);
  assert.deepEqual(await rights(NEW), [true, false]);
  await reload({ readers: OLD });
  assert.deepEqual([await rights(OLD), await rights(NEW)], [[true, false], [false, false]]);
});

test('with readers alone, nobody writes, and no reload opens the daemon', async (t) => {
  const folder = scratch({ 'a.conf': 'read-token-file = readers', readers: OLD });
  const config = path.join(folder, 'a.conf');
  const server = await startServer(['--config', config], { t });
  fs.writeFileSync(config, '');
  server.command.child.kill('SIGHUP');
  await server.command.printed(/reload failed.*read-token-file is gone/);
  assertProblem(await server.put('/v1/zones/a', floor(1, 1), { token: OLD }), 403);
  assertProblem(await server.put('/v1/zones/a', floor(1, 1)), 401);
});

test('a refusal to turn tokens off names the file that the last reload took up', async (t) => {
  const { reload } = await start(t);
  const config = 'biomes = art\nread-token-file = tokens\n';
  assert.match(await reload({ 'a.conf': config }), /reloaded/);
  assert.match(await reload({ 'a.conf': 'biomes = art\n' }), /: read-token-file is gone/);
});
