// Cached chunks under wrk: beside nginx, and beside other work in the daemon.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { request, scratch, seeded, until } from '../e2e/support/server.js';
import { Connection, DEMO, withServer } from './client.js';
import { execute, factor, inTurns, median, rounded, size } from './figures.js';

const ROUNDS = 7;

async function wrk(url, connections, ...flags) {
  const args = ['-t1', `-c${connections}`, '-d1s', '--latency', ...flags, url];
  const { stdout } = await execute('wrk', args);
  assert.doesNotMatch(stdout, /Socket errors|Non-2xx/);
  const [, p99, unit] = stdout.match(/^ +99% +([\d.]+)(us|ms|s)/m);
  return {
    rate: Number(stdout.match(/Requests\/sec: +([\d.]+)/)[1]),
    p99: p99 * { us: 0.001, ms: 1, s: 1000 }[unit],
  };
}

async function freePort() {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

async function withNginx(file, measure) {
  const port = await freePort();
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  const folder = scratch({
    'html/chunk.png': file,
    'nginx.conf': `daemon off; worker_processes 1; pid nginx.pid;
      events { worker_connections 2048; }
      http {
        access_log off; sendfile on; tcp_nopush on;
        keepalive_requests 100000000; default_type image/png;
        ${temporary.map((kind) => `${kind}_temp_path ${kind};`).join(' ')}
        server { listen 127.0.0.1:${port} backlog=2048; }
      }`,
  });
  fs.chmodSync(folder, 0o755); // under root, the worker is another user
  const flags = ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'];
  const nginx = spawn('nginx', flags, { stdio: 'inherit' });
  try {
    const origin = `http://127.0.0.1:${port}`;
    const reply = await until(() => request(origin, 'GET', '/chunk.png').catch(() => null));
    assert.ok(reply.body.equals(file));
    return await measure({ url: `${origin}/chunk.png`, etag: reply.headers.etag });
  } finally {
    nginx.kill();
    await once(nginx, 'exit');
  }
}

/** Of the demo zone's own chunks, the one of median size. */
async function typicalChunk(server) {
  const { chunks } = await server.json(DEMO);
  const all = [];
  for (const { url } of chunks.filter(({ cx, cy }) => cx >= 0 && cy >= 0)) {
    const { body, headers } = await server.get(url);
    all.push({ url: server.url + url, body, etag: headers.etag });
  }
  const length = median(all.map(({ body }) => body.length));
  return all.find(({ body }) => body.length === length);
}

function besideNginx(measure) {
  return withServer([], async (server) => {
    const chunk = await typicalChunk(server);
    return withNginx(chunk.body, (file) => measure(chunk, file));
  });
}

function rateRow(work, [ours, peer], least) {
  return {
    work,
    ours: `${rounded(ours.rate)}/s`,
    peer: `nginx: ${rounded(peer.rate)}/s`,
    result: factor(ours.rate / peer.rate),
    target: `${least}x`,
    holds: ours.rate / peer.rate >= least,
  };
}

export function cached() {
  return besideNginx(async (chunk, file) => {
    const rows = [];
    for (const count of [32, 256, 1000]) {
      const rates = await inTurns(ROUNDS, ...[chunk, file].map(({ url }) => () => wrk(url, count)));
      const work = `a cached chunk of ${size(chunk.body.length)}, ${rounded(count)} connections`;
      rows.push(rateRow(work, rates, 0.8));
    }
    return rows;
  });
}

/** Not with wrk: that waits for a body if a 304 states the 200's length, as RFC 9110 lets it. */
async function revalidations({ url, etag }) {
  const { port, pathname, search } = new URL(url);
  const open = () => Connection.open({ port: Number(port) });
  const connections = await Promise.all(Array.from({ length: 32 }, open));
  const end = performance.now() + 1000;
  let rate = 0;
  const ask = async (connection) => {
    for (; performance.now() < end; rate++) {
      await connection.get(pathname + search, { header: `If-None-Match: ${etag}`, status: 304 });
    }
    connection.socket.end();
  };
  await Promise.all(connections.map(ask));
  return { rate };
}

export function unmodified() {
  return besideNginx(async (...both) => {
    const revalidate = (target) => () => revalidations(target);
    return [rateRow('304, 32 connections', await inTurns(ROUNDS, ...both.map(revalidate)), 0.9)];
  });
}

/** Gives what `measure` does, and how often each of the `chores` ran meanwhile, back to back. */
async function amid(chores, measure) {
  let busy = true;
  const loops = Object.entries(chores).map(async ([name, chore]) => {
    let count = 0;
    for (; busy; count++) await chore();
    return [name, count];
  });
  const figures = await measure().finally(() => (busy = false));
  return { ...figures, ...Object.fromEntries(await Promise.all(loops)) };
}

export function crowd() {
  return withServer([], async (server) => {
    const { url } = await typicalChunk(server);
    await server.putZone('other', { copy: 'demo' });
    const zone = '/v1/zones/other';
    const [editor, viewer] = [await Connection.open(server), await Connection.open(server)];
    const below = seeded(1);
    const chores = {
      async edits() {
        const dirty = await editor.edit(zone, { x: below(120), y: below(90), tile: 1 + below(7) });
        for (const chunk of dirty) await editor.get(chunk.url);
      },
      previews: () => viewer.get(`${zone}/preview.png?width=${600 + below(200)}`),
    };
    const measure = () => wrk(url, 32);
    const [alone, busy] = await inTurns(ROUNDS, measure, () => amid(chores, measure));
    return [
      {
        work: `its p99 amid ${busy.edits} edits and bakes and ${busy.previews} previews a second`,
        ours: `${rounded(busy.p99)} ms`,
        peer: `alone: ${rounded(alone.p99)} ms`,
        result: factor(busy.p99 / alone.p99),
        target: '5x',
        holds: busy.p99 / alone.p99 <= 5,
      },
    ];
  });
}
