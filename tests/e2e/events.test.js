// Live updates through Server-Sent Events.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { assertProblem, floor, growth, head, reaches, times, Wire } from './support/api.js';
import { EventStream, startServer, until } from './support/server.js';

const server = await startServer();
after(() => server.stop());

// Opened first, so that its wait for a heartbeat overlaps the other tests.
await server.putZone('idle', floor(1, 1));
const idle = await server.events('idle');

const paint = (zone, x, to = server) => to.edit(zone, { x, y: 0, tile: 'lava' });
const resume = (zone, id) => server.events(zone, { 'last-event-id': id });
const notice = (event, id, more) => ({ id: String(id), event, data: { revision: id, ...more } });
const eventOf = ({ revision, dirty }) => notice('edit', revision, { dirty });

test('a stream opens at once, and tells proxies to let it through', async () => {
  assert.match(idle.headers['content-type'], /^text\/event-stream/);
  assert.match(idle.headers['cache-control'], /no-cache|no-store/);
  await until(() => /^retry: 1000$/m.test(idle.text));
});

test('each revision of that zone is one event, in order', async () => {
  for (const zone of ['live', 'other']) await server.putZone(zone, floor(64, 1));
  const events = await server.events('live');
  await paint('other', 0);
  await server.edit('live', { x: 0, y: 0, tile: 'floor' });
  const replies = await Promise.all(times(64, (x) => paint('live', x)));
  replies.sort((a, b) => a.revision - b.revision);
  for (const reply of replies) assert.deepEqual(await events.next(), eventOf(reply));
});

test('a stream resumes after Last-Event-ID', async () => {
  await server.putZone('resume', floor(4, 1));
  const replies = [await paint('resume', 0), await paint('resume', 1), await paint('resume', 2)];
  const seen = replies[0].revision;
  const streams = [
    await resume('resume', seen),
    await EventStream.open(`${server.url}/v1/zones/resume/events?last_event_id=${seen}`),
    // A browser that reconnects keeps its first URL, and adds the header.
    await EventStream.open(`${server.url}/v1/zones/resume/events?last_event_id=0`, {
      'last-event-id': seen,
    }),
  ];
  replies.push(await paint('resume', 3));
  for (const events of streams) {
    for (const reply of replies.slice(1)) assert.deepEqual(await events.next(), eventOf(reply));
  }
});

test('a client that is too far behind, or ahead, gets a reset and goes on', async () => {
  const first = await server.putZone('behind', floor(1101, 1));
  for (let start = 0; start < 1100; start += 100) {
    await Promise.all(times(100, (x) => paint('behind', start + x)));
  }
  const streams = [await resume('behind', first.revision), await resume('behind', 99_999)];
  for (const events of streams) {
    assert.deepEqual(await events.next(), notice('reset', first.revision + 1100));
  }
  const reply = await paint('behind', 1100);
  for (const events of streams) assert.deepEqual(await events.next(), eventOf(reply));
});

test('replacing a zone is a reset, and deleting it ends the stream', async () => {
  await server.putZone('short', floor(4, 1));
  const events = await server.events('short');
  const { revision } = await server.putZone('short', floor(5, 5));
  assert.deepEqual(await events.next(), notice('reset', revision));
  await server.delete('/v1/zones/short');
  assert.deepEqual(await events.next(), notice('delete', revision + 1));
  assert.equal(await events.next(), null);
});

test('1,000 subscribers are held, told, and dropped when they leave', async (t) => {
  const own = await startServer([], { t });
  await own.putZone('a', floor(4, 1));
  const streams = await Promise.all(times(1000, () => own.events('a')));
  assert.equal(await own.metric('isobake_event_subscribers'), 1000);
  const expected = eventOf(await paint('a', 0, own));
  for (const events of streams) assert.deepEqual(await events.next(), expected);
  for (const events of streams) events.close();
  await reaches(own, 'isobake_event_subscribers', 0);
});

test('subscribers cannot take every connection', async (t) => {
  const own = await startServer(['--max-connections', 64], { t });
  await own.putZone('a', floor(4, 1));
  const wires = [];
  do {
    wires.push(await Wire.open(own, head('GET', '/v1/zones/a/events')));
    await wires.at(-1).received(/\r\n\r\n./s);
  } while (wires.at(-1).statuses[0] === 200 && wires.length < 64);
  assertProblem(await own.get('/v1/zones/a/events'), 503, /subscribers/);
  await paint('a', 0, own);
  await wires[0].received(/event: edit/);
});

test('a subscriber that stops reading is dropped, and holds up no other', async (t) => {
  const own = await startServer(['--request-timeout', 1, '--chunk-size', 8], { t });
  await own.putZone('a', { width: 512, height: 512 });
  const stuck = await Wire.open(own, head('GET', '/v1/zones/a/events'));
  await stuck.received(/retry/);
  stuck.socket.pause();
  const events = await own.events('a');
  const everyChunk = (tile) => times(4096, (i) => ({ x: 8 * (i % 64), y: 8 * (i >> 6), tile }));
  let round = 0;
  await until(async () => {
    const { revision } = await own.edit('a', everyChunk(3 + (round++ % 2)));
    assert.equal((await events.next()).data.revision, revision);
    return (await own.metric('isobake_event_subscribers')) === 1;
  });
  stuck.close();
});

test('waiting subscribers cost no processor time, and SIGTERM ends their streams', async () => {
  const own = await startServer();
  await own.putZone('a', floor(1, 1));
  const events = await own.events('a');
  const seconds = await growth(own, 'process_cpu_seconds_total', () => sleep(500));
  assert.ok(seconds < 0.1, `it spun for ${seconds} s`);
  await own.stop();
  assert.equal(await events.next(), null);
  assert.ok(events.reply.complete);
});

test('with cells=1, an edit brings its runs of cells and its art', async () => {
  await server.putZone('runs', floor(100, 100));
  const { art } = await server.json('/v1/zones/runs/atlas.json');
  const stream = await EventStream.open(`${server.url}/v1/zones/runs/events?cells=1`);
  const { dirty } = await server.edit('runs', { x: 2, y: 3, w: 40, h: 2, tile: 5 });
  const cells = [[0, 2, 3, 40, 5], [0, 2, 4, 40, 5]];
  assert.deepEqual(await stream.next(), notice('edit', 2, { dirty, art, cells }));

  const tiles = times(100, (y) => times(100, (x) => 2 + ((x + y) % 2)));
  await server.edit('runs', { x: 0, y: 0, tiles });
  assert.equal((await stream.next()).data.cells, null);
  stream.close();
});

test('an idle stream gets heartbeats', async () => {
  await until(() => idle.text.match(/^:/gm)?.length >= 2);
  assert.deepEqual(await idle.next(), { id: undefined, event: 'heartbeat', data: {} });
});
