// Many connections held open while edits go on: half follow events, and half keep reading.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { head, reaches, times, Wire } from '../e2e/support/api.js';
import { startServer, until } from '../e2e/support/server.js';

const ZONE = '/v1/zones/demo';
const EDITS = 300;
const EDIT_EVERY_MS = 200;
const READ_EVERY_EDITS = 50; // well within the time that an idle connection is given

async function openAll(server, count, request) {
  const wires = [];
  while (wires.length < count) {
    const batch = times(Math.min(250, count - wires.length), () => Wire.open(server, request));
    wires.push(...(await Promise.all(batch)));
  }
  return wires;
}

/** Replaces what has arrived with the ids of its events, so that memory stays small. */
function collectIds(wire) {
  const whole = wire.text.lastIndexOf('\n\n') + 1;
  for (const [, id] of wire.text.slice(0, whole).matchAll(/^id: (\d+)$/gm)) {
    assert.equal(Number(id), (wire.lastId ?? 1) + 1, 'an event was skipped or repeated');
    wire.lastId = Number(id);
  }
  wire.text = wire.text.slice(whole);
}

export async function connections(count) {
  const server = await startServer(['--demo', '--max-connections', count + 100]);
  const read = head('GET', `${ZONE}/view?x=60&y=45&width=1&height=1`);
  const subscribers = await openAll(server, Math.floor(count / 2), head('GET', `${ZONE}/events`));
  await reaches(server, 'isobake_event_subscribers', subscribers.length);
  const readers = await openAll(server, count - subscribers.length, read);
  for (const wire of subscribers) wire.socket.on('data', () => collectIds(wire));

  const [started, waits] = [performance.now(), []];
  for (let edit = 0; edit < EDITS; edit++) {
    const sent = performance.now();
    await server.edit('demo', { x: 0, y: 0, tile: edit % 2 ? 'wall' : 'lava' });
    waits.push(performance.now() - sent);
    for (let i = edit % READ_EVERY_EDITS; i < readers.length; i += READ_EVERY_EDITS) {
      readers[i].socket.write(read);
    }
    await sleep(EDIT_EVERY_MS);
  }
  const reads = 1 + EDITS / READ_EVERY_EDITS;
  await until(() => subscribers.every((wire) => wire.lastId === 1 + EDITS), 'every event');
  await until(() => readers.every((wire) => wire.statuses.length === reads), 'every reply');
  assert.deepEqual(new Set(readers.flatMap((wire) => wire.statuses)), new Set([200]));
  const all = [...subscribers, ...readers];
  assert.equal(all.filter((wire) => wire.closed).length, 0, 'connections were dropped');
  const seconds = (performance.now() - started) / 1000;
  const metrics = await server.metrics();
  assert.ok(metrics.isobake_http_connections >= count);
  for (const wire of all) wire.close();
  await reaches(server, 'isobake_event_subscribers', 0);
  await server.stop();

  waits.sort((a, b) => a - b);
  return (
    `${count} held for ${seconds.toFixed(0)} s, and none dropped. Each of ${subscribers.length} ` +
    `subscribers got all ${EDITS} edits in order, and each of ${readers.length} readers ${reads} ` +
    `replies. An edit took ${waits[EDITS / 2].toFixed(1)} ms by the median, and ` +
    `${waits.at(-1).toFixed(0)} ms at most. The daemon used ` +
    `${metrics.process_cpu_seconds_total.toFixed(1)} s of CPU, and ` +
    `${(metrics.process_resident_memory_bytes / 1e6).toFixed(0)} MB were resident.`
  );
}
