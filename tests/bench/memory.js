// The daemon's memory: with the demo zone cached, and over a long run.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { seeded } from '../e2e/support/server.js';
import { Connection, DEMO, withServer } from './client.js';
import { execute, factor, size } from './figures.js';

const CANVAS_BYTES = 1024 * 512 * 4;

export function anonymousBytes(server) {
  const status = fs.readFileSync(`/proc/${server.pid}/status`, 'utf8');
  return 1024 * Number(status.match(/RssAnon:\s+(\d+)/)[1]);
}

export function memory() {
  return withServer([], async (server) => {
    const { chunks } = await server.json(DEMO);
    await Promise.all(chunks.map(({ url }) => server.bytes(url)));
    const { cache } = await server.json('/v1/stats');
    assert.equal(cache.entries, chunks.length);

    const load = execute('wrk', ['-t1', '-c256', '-d3s', server.url + chunks[27].url]);
    await sleep(2000);
    const during = anonymousBytes(server);
    await load;
    const after = anonymousBytes(server);
    const whole = await server.metric('process_resident_memory_bytes');
    return [
      {
        work: `all ${chunks.length} chunks of the demo zone, cached`,
        ours: size(cache.bytes),
        peer: `its own 48 as canvases: ${size(48 * CANVAS_BYTES)}`,
        result: `1/${Math.round((48 * CANVAS_BYTES) / cache.bytes)}`,
        target: '3 MB',
        holds: cache.bytes < 3e6,
      },
      {
        work: "the process's own memory (`RssAnon`) then, after load on 256 connections",
        ours: `${size(after)} (under load: ${size(during)}; with its libraries: ${size(whole)})`,
        peer: 'the game, with 8 chunks: 16.02 MB (quoted)',
        result: factor(after / 16.02e6),
        target: '16 MB',
        holds: after <= 16e6,
      },
    ];
  });
}

/** One request, drawn from all that a daemon meets. */
function mixedRequest(connection, below, id) {
  const [x, y] = [below(120), below(90)];
  const chunk = `${DEMO}/chunks/${x >> 4}/${y >> 4}.png`;
  const body = { width: 1 + x, height: 1 + y, fill: 'floor' };
  const kinds = [
    [1, () => connection.get(`${DEMO}/preview.png?width=${100 + x}`)],
    [2, () => connection.get(`${DEMO}/view.png?x=${x}&y=${y}&width=390&height=844`)],
    [1, () => connection.send('PUT', `/v1/zones/own${id}`, { body })],
    [6, () => connection.get(['/metrics', '/v1/stats', DEMO, `${DEMO}/history`][below(4)])],
    [20, () => connection.edit(DEMO, { x, y, tile: 1 + below(7) })],
    [20, () => connection.send('POST', `${DEMO}/tiles`, { body: { x, y: 90 + y }, status: 422 })],
    [50, () => connection.get(`/v1/zones/absent${below(1e9)}`, { status: 404 })],
    [100, () => connection.get(`${DEMO}/view?x=${x}&y=${y}&width=390&height=844`)],
    [400, () => connection.get(chunk, { header: 'If-None-Match: *', status: 304 })],
    [400, () => connection.get(chunk)],
  ];
  let ticket = below(1000);
  return kinds.find(([share]) => (ticket -= share) < 0)[1]();
}

export function soak() {
  // A small cache, so that it is full and evicting from the start.
  return withServer(['--cache-bytes', '4M'], async (server) => {
    const below = seeded(1);
    const clients = Array.from({ length: 20 }, (_, id) => id);
    for (const id of clients) await server.putZone(`own${id}`, { width: 1, height: 1 });
    const readings = [];
    for (let tenth = 0; tenth < 10; tenth++) {
      const work = async (id) => {
        let connection = await Connection.open(server);
        for (let i = 0; i < 5000; i++) {
          const reply = await mixedRequest(connection, below, id);
          // A 304 for a file whose length the daemon has not seen ends its connection.
          if (/^connection: close/im.test(reply?.head)) connection = await Connection.open(server);
        }
        connection.socket.end();
      };
      await Promise.all(clients.map(work));
      await sleep(600); // the daemon gives back free memory once it is idle
      readings.push(anonymousBytes(server));
    }
    const [early, late] = [readings.slice(1, 4), readings.slice(-3)].map((all) => Math.max(...all));
    return [
      {
        work: 'memory at the end of a million mixed requests',
        ours: size(late),
        peer: `after 200,000 to 400,000: ${size(early)}`,
        result: factor(late / early),
        target: '1.1x',
        holds: late / early <= 1.1,
      },
    ];
  });
}
