// The recipes in conf/: Varnish and nginx in front of two daemons.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  decodePng,
  EventStream,
  request,
  scratchFile,
  startServer,
  until,
} from './support/server.js';
import { Postgres, startNginx, startVarnish } from './support/services.js';

const token = 't'.repeat(32);
const postgres = new Postgres();
const agent = new http.Agent({ keepAlive: true, maxSockets: 20 });
let flags, nodes, varnish, nginx;

before(async () => {
  await postgres.start();
  flags = ['--database', postgres.url('postgres'), '--token-file', scratchFile('tokens', token)];
  nodes = await Promise.all([0, 1].map(() => startServer(flags, { token })));
  varnish = await startVarnish(nodes);
  nginx = await startNginx(varnish, nodes);
});

after(async () => {
  agent.destroy();
  await Promise.all([nginx, varnish, ...nodes].map((part) => part.stop()));
  await postgres.crash();
});

const get = (target, options) => request(varnish.url, 'GET', target, { agent, ...options });

async function write(method, target, body) {
  const reply = await request(varnish.url, method, `/v1/zones/${target}`, { agent, token, body });
  assert.ok(reply.status < 300, reply.text);
  return reply.json;
}

const create = (zone) => write('PUT', zone, { width: 16, height: 16, fill: 'floor' });
const edit = (zone, tile) => write('POST', `${zone}/tiles`, { x: 8, y: 8, tile });

async function countChunkRequests() {
  const series = (await Promise.all(nodes.map((node) => node.metrics()))).flatMap(Object.entries);
  const ofChunks = series.filter(([name]) => /^isobake_http_requests_total.*chunks/.test(name));
  return ofChunks.reduce((sum, [, value]) => sum + value, 0);
}

async function overTls(method, target, { body, headers, proxy = nginx } = {}) {
  const options = { method, headers, ca: proxy.certificate, agent: false };
  const [reply] = await once(https.request(proxy.url + target, options).end(body), 'response');
  return reply;
}

test('1,000 requests for a chunk reach a daemon once, and an edit makes a new URL', async () => {
  const [{ url }] = (await create('hot')).chunks;
  const headers = (i) => ({ cookie: `player=${i}` });
  const replies = await Promise.all(
    Array.from({ length: 1000 }, (_, i) => get(url, { headers: headers(i) })),
  );
  assert.ok(replies.every(({ status, body }) => status === 200 && body.equals(replies[0].body)));
  const { etag } = replies[0].headers;
  assert.equal((await get(url, { headers: { 'if-none-match': etag } })).status, 304);
  assert.equal(await countChunkRequests(), 1);

  const [dirty] = (await edit('hot', 'lava')).dirty;
  const fresh = decodePng((await get(dirty.url)).body);
  assert.ok(!fresh.data.equals(decodePng(replies[0].body).data));
  assert.ok(fresh.data.equals((await nodes[0].png(dirty.url)).data));
  assert.equal((await get(url)).headers.etag, etag);
});

test('squares and the images of atlases are kept too, in both formats', async () => {
  await create('kinds');
  for (const format of ['png', 'webp']) {
    const listed = async (target) => (await get(`/v1/${target}format=${format}`)).json;
    const images = [
      (await listed('zones/kinds?')).chunks,
      (await listed('zones/kinds?cut=squares&')).chunks,
      (await listed('zones/kinds/atlas.json?')).images,
      (await listed('biomes/forest/atlas.json?')).images,
    ];
    for (const [{ url }] of images) {
      const [first, second] = [await get(url), await get(url)];
      assert.equal(second.headers['content-type'], `image/${format}`);
      assert.match(second.headers['cache-status'], /varnish; hit/, url);
      assert.ok(second.body.equals(first.body));
    }
  }
});

test('nothing but an image under its own version is kept', async () => {
  const [{ url }] = (await create('plain')).chunks;
  const bare = url.split('?')[0];
  const first = await get(bare);
  assert.equal((await get(bare, { headers: { 'if-none-match': first.headers.etag } })).status, 304);
  await get('/v1/zones/plain');
  await edit('plain', 'lava');
  assert.equal((await get('/v1/zones/plain')).json.revision, 2);
  assert.notEqual((await get(bare)).headers.etag, first.headers.etag);

  assert.equal((await get(url)).headers['cache-control'], 'no-store');
  await edit('plain', 'floor');
  assert.equal((await get(url)).headers.etag, first.headers.etag);
  assert.match((await get(url)).headers['cache-status'], /varnish; hit/);
});

test('events stream through Varnish and through nginx as they happen, for good', async () => {
  await create('live');
  const target = '/v1/zones/live/events?last_event_id=1';
  const streams = [
    await EventStream.open(varnish.url + target),
    new EventStream(await overTls('GET', target)),
  ];
  await sleep(1200); // past Varnish's send_timeout
  for (const tile of ['wall', 'water']) {
    const { revision, dirty } = await edit('live', tile);
    for (const stream of streams) assert.deepEqual((await stream.next()).data, { revision, dirty });
  }
  for (const stream of streams) stream.close();
});

test('nginx takes a large write from its own page, hides metrics and logs no token', async () => {
  const headers = {
    authorization: `Bearer ${token}`,
    origin: nginx.url,
    'content-type': 'application/octet-stream',
  };
  const statusOf = async (...args) => (await overTls(...args)).resume().statusCode;
  const body = Buffer.alloc(1100 * 1000);
  assert.equal(
    await statusOf('PUT', '/v1/zones/big?width=1100&height=1000', { headers, body }),
    201,
  );
  assert.equal(await statusOf('GET', '/metrics'), 404);
  assert.equal(await statusOf('GET', `/v1/biomes?access_token=${token}`), 200);
  await until(() => nginx.accessLog().includes('"GET /v1/biomes" 200'));
  assert.ok(!nginx.accessLog().includes(token));
});

test('nginx passes over a daemon that accepts and does not answer', async (t) => {
  await create('thaw');
  await until(async () => (await nodes[1].get('/v1/zones/thaw')).status === 200);
  const proxy = await startNginx(nodes[0], nodes, {
    'server 127.0.0.1:6081;': `server 127.0.0.1:6081; server 127.0.0.1:${nodes[1].port};`,
    'proxy_read_timeout 10s': 'proxy_read_timeout 1s',
    'proxy_read_timeout 15s': 'proxy_read_timeout 1s',
  });
  nodes[0].command.child.kill('SIGSTOP');
  t.after(() => proxy.stop());
  t.after(() => nodes[0].command.child.kill('SIGCONT'));
  const targets = ['/v1/zones/thaw', '/v1/zones/thaw/events'];
  const replies = await Promise.all(targets.map((target) => overTls('GET', target, { proxy })));
  assert.deepEqual(replies.map((reply) => reply.destroy().statusCode), [200, 200]);
  await until(() => proxy.log.match(/upstream timed out/g)?.length >= 2);
});

test('a dead daemon is taken out, and no read fails meanwhile', async () => {
  const zones = Array.from({ length: 12 }, (_, i) => `zone${i}`);
  for (const zone of zones) await create(zone);
  await until(async () => (await nodes[1].get('/v1/zones/zone11')).status === 200);
  await nodes[0].kill();
  for (const zone of zones) assert.equal((await get(`/v1/zones/${zone}`)).status, 200);
  for (const zone of zones.slice(0, 2)) {
    const stream = await overTls('GET', `/v1/zones/${zone}/events`);
    assert.equal(stream.destroy().statusCode, 200);
  }

  const body = { x: 0, y: 0, tile: 'wall' };
  const post = (zone) => request(varnish.url, 'POST', `/v1/zones/${zone}/tiles`, { token, body });
  await until(async () =>
    (await Promise.all(zones.map(post))).every(({ status }) => status === 200),
  );
});

test('private reads are never shared', async () => {
  await nodes[1].restart([...flags, '--private-reads']);
  await until(async () => (await get('/healthz')).status === 200);
  const [{ url }] = (await nodes[1].putZone('secret', { width: 1, height: 1, fill: 1 })).chunks;
  for (const [target, options] of [[url, { token }], [`${url}&access_token=${token}`]]) {
    for (let i = 0; i < 2; i++) {
      const { status, headers } = await get(target, options);
      assert.equal(status, 200);
      assert.doesNotMatch(headers['cache-status'], /varnish; hit/);
    }
    assert.equal((await get(url)).status, 401);
  }
});
