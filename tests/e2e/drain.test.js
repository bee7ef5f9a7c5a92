// SIGTERM and SIGINT.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { floor, head, reaches, Wire } from './support/api.js';
import { request, startServer, until } from './support/server.js';
import { Postgres } from './support/services.js';

const EDIT = JSON.stringify({ x: 0, y: 0, tile: 'wall' });

/** A daemon, and an edit of which it has the head but not the body. */
async function withEditInFlight(flags) {
  const server = await startServer(flags);
  await server.putZone('a', floor(1, 1));
  const headers = [`Content-Length: ${EDIT.length}`, 'Expect: 100-continue'];
  const wire = await Wire.open(server, head('POST', '/v1/zones/a/tiles', ...headers));
  await wire.received(/100 Continue/);
  return { server, wire };
}

function refusesConnections(server) {
  const probe = () => request(server.url, 'GET', '/healthz');
  return until(() => probe().then(() => false, ({ code }) => code === 'ECONNREFUSED'));
}

for (const signal of ['SIGTERM', 'SIGINT']) {
  test(`${signal} refuses new clients, ends streams, and finishes an edit in flight`, async () => {
    const { server, wire } = await withEditInFlight(['--drain-timeout', '3600']);
    const events = await server.events('a');
    const exited = server.command.end(signal);
    await refusesConnections(server);
    assert.equal(await events.next(), null);
    assert.ok(events.reply.complete);

    wire.socket.write(EDIT);
    assert.match(await wire.ended(), /200 OK[^]*Connection: close[^]*"changed": ?1/);
    const { status, stderr } = await exited;
    assert.equal(status, 0);
    assert.match(stderr, /stopping\n.* stopped\n$/);

    await server.start();
    assert.deepEqual([...(await server.bytes('/v1/zones/a/tiles.bin'))], [2]);
    await server.stop();
  });
}

test('a reply that is being read slowly arrives whole', async () => {
  const server = await startServer(['--drain-timeout', '3600']);
  await server.putZone('a', floor(2048, 2048));
  const wire = await Wire.open(server, head('GET', '/v1/zones/a/tiles.json'));
  wire.socket.once('data', () => wire.socket.pause());
  const [, length] = await wire.received(/Content-Length: (\d+)/);
  const exited = server.command.end();
  await refusesConnections(server);
  wire.socket.resume();
  assert.equal((await wire.ended()).split('\r\n\r\n')[1].length, Number(length));
  assert.equal((await exited).status, 0);
});

test('an idle connection does not hold the daemon', async () => {
  const server = await startServer(['--drain-timeout', '3600', '--request-timeout', '3600']);
  const wire = await Wire.open(server);
  await reaches(server, 'isobake_http_connections', 2);
  await server.stop();
  assert.equal(await wire.ended(), '');
});

test('a request that outlasts the deadline is cut, and the log says so', async () => {
  const flags = ['--drain-timeout', '1', '--request-timeout', '3600'];
  const { server, wire } = await withEditInFlight(flags);
  await server.stop();
  await wire.ended();
  assert.deepEqual(wire.statuses, [100]);
  assert.match(server.log, /warning: drain-timeout has passed; unfinished requests: 1$/m);
});

test('work that outlasts the deadline is left, with no crash', async () => {
  const server = await startServer(['--demo', '--drain-timeout', '0', '--workers', '1']);
  const streams = [await server.events('demo')];
  const picture = (i) => head('GET', `/v1/zones/demo/preview.png?width=${6000 + i}`);
  for (let i = 0; i < 50; i++) streams.push(await Wire.open(server, picture(i)));
  await reaches(server, 'isobake_http_connections', 52);
  await server.stop();
  assert.match(server.log, /without waiting for work/);
});

test('a database that has stopped answering does not hold the daemon', async (t) => {
  const postgres = await new Postgres().start();
  const url = await postgres.newDatabase();
  const server = await startServer(['--database', url, '--drain-timeout', '0']);
  const query = "SELECT pid FROM pg_stat_activity WHERE application_name = 'isobake'";
  const backends = (await postgres.sql(query)).match(/\d+/g).map(Number);
  t.after(() => {
    for (const pid of backends) process.kill(pid, 'SIGCONT');
    return postgres.stop();
  });
  for (const pid of backends) process.kill(pid, 'SIGSTOP');
  // Before it calls a zone absent, the daemon asks the database, and waits a while for an answer.
  assert.equal((await server.get('/v1/zones/a')).status, 404);
  await server.stop();
  assert.match(server.log, /without waiting for work/);
});

test('a second Ctrl-C cuts the drain short', async () => {
  const { server } = await withEditInFlight(['--drain-timeout', '3600']);
  server.command.end('SIGINT');
  await server.command.printed(/stopping/);
  assert.equal((await server.command.end('SIGINT')).signal, 'SIGINT');
});
