// The figures in docs/scaling.md: what the stores, the edge and subscribers cost.
// Usage, after ./dev build: node tests/bench/cluster.js
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { scratchFile, startServer } from '../e2e/support/server.js';
import { Postgres, startNginx, startVarnish } from '../e2e/support/services.js';

const SUBSCRIBERS = 5000;
const TICKS_PER_SECOND = 100;

const row = (work, figure) => console.log(`| ${work} | ${figure} |`);
const rounded = (number) => Number(number.toPrecision(2)).toLocaleString('en');
const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1];

/** Of a process and its children. Unlike a rate, it hardly depends on what shares the cores. */
function cpuSeconds(pid) {
  const [user, system] = fs
    .readFileSync(`/proc/${pid}/stat`, 'utf8')
    .split(') ')[1]
    .split(' ')
    .slice(11);
  const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  const own = (Number(user) + Number(system)) / TICKS_PER_SECOND;
  return children.reduce((sum, child) => sum + cpuSeconds(child), own);
}

/** Microseconds of each process's CPU for each of the things that `work` says it did. */
async function costs(pids, work) {
  const before = pids.map(cpuSeconds);
  const count = await work();
  return pids.map((pid, i) => rounded(((cpuSeconds(pid) - before[i]) * 1e6) / count));
}

const SECONDS = 5;

/** How many requests 32 connections completed. */
async function wrk(url, script) {
  const args = ['-t1', '-c32', `-d${SECONDS}`, '-s', scratchFile('load.lua', script), url];
  const { stdout } = await promisify(execFile)('wrk', args);
  assert.doesNotMatch(stdout, /Non-2xx/);
  return Number(stdout.match(/(\d+) requests in/)[1]);
}

async function editRate(work, nodes) {
  const script = (seed) => `math.randomseed(${seed})
    edit = '{"x":%d,"y":%d,"tile":%d}'
    request = function() return wrk.format("POST", nil, nil, edit:format(
      math.random(0, 119), math.random(0, 89), math.random(1, 7))) end`;
  const revision = async () => (await nodes[0].json('/v1/zones/demo')).revision;
  const first = await revision();
  await Promise.all(nodes.map(({ url, pid }) => wrk(`${url}/v1/zones/demo/tiles`, script(pid))));
  row(work, `${rounded(((await revision()) - first) / SECONDS)} revisions a second`);
}

const QUIET_ZONE = { width: 16, height: 16, fill: 'floor' };
let flip = 0;
const toggle = (node) => node.edit('quiet', { x: 8, y: 8, tile: 3 + (flip++ % 2) });

async function editLatency(work, writer, listener) {
  await writer.putZone('quiet', QUIET_ZONE);
  await toggle(listener);
  const events = await listener.events('quiet');
  const [replies, arrivals] = [[], []];
  for (let i = 0; i < 500; i++) {
    const started = performance.now();
    await Promise.all([
      toggle(writer).then(() => replies.push(performance.now() - started)),
      events.next().then(() => arrivals.push(performance.now() - started)),
    ]);
  }
  events.close();
  row(
    work,
    `reply after ${rounded(median(replies))} ms, event after ${rounded(median(arrivals))} ms`,
  );
}

async function subscribers(node) {
  await node.putZone('quiet', QUIET_ZONE);
  const resident = () => node.metric('process_resident_memory_bytes');
  const before = await resident();
  const streams = [];
  while (streams.length < SUBSCRIBERS) streams.push(await node.events('quiet'));
  const [cost] = await costs([node.pid], async () => {
    for (let i = 0; i < 40; i++) await Promise.all([toggle(node), ...streams.map((s) => s.next())]);
    return 40 * SUBSCRIBERS;
  });
  const kib = rounded(((await resident()) - before) / SUBSCRIBERS / 1024);
  row(`one of ${rounded(SUBSCRIBERS)} subscribers`, `${kib} KiB; ${cost} µs of CPU an event`);
  for (const stream of streams) stream.close();
}

async function edge(nodes) {
  const { chunks } = await nodes[0].json('/v1/zones/demo');
  let bytes = 0;
  for (const { url } of chunks) bytes += (await nodes[0].bytes(url)).length;
  row('the demo zone', `${chunks.length} chunks, ${rounded(bytes / 1e6)} MB`);

  const script = `urls = {${chunks.map(({ url }) => `"${url}"`)}}; n = 0
    request = function() n = n + 1; return wrk.format(nil, urls[n % #urls + 1]) end`;
  const varnish = await startVarnish(nodes);
  const nginx = await startNginx(varnish, nodes);
  const [direct] = await costs([nodes[0].pid], () => wrk(nodes[0].url, script));
  row('a cached chunk from a daemon', `${direct} µs of CPU`);
  const [hit, tls] = await costs([varnish.child.pid, nginx.child.pid], () =>
    wrk(nginx.url, script),
  );
  row('the same through nginx and Varnish', `${tls} µs in nginx, ${hit} µs in Varnish`);
  const [manifest] = await costs([nodes[0].pid], () => wrk(`${nodes[0].url}/v1/zones/demo`, ''));
  row("the demo zone's manifest", `${manifest} µs of CPU`);
  await Promise.all([nginx.stop(), varnish.stop()]);
}

const flags = ['--demo', '--max-connections', 2 * SUBSCRIBERS];
const postgres = await new Postgres().start({ fsync: true });
const shared = [...flags, '--database', postgres.url('postgres')];
const [alone, a, b] = await Promise.all([flags, shared, shared].map((own) => startServer(own)));

console.log('| work | measured |\n|---|---|');
await edge([a, b]);
await editLatency('one edit at a time, SQLite', alone, alone);
await editLatency('the same on PostgreSQL, the event from another node', a, b);
await editRate('32 editors, SQLite', [alone]);
await editRate('32 editors on each of two nodes, PostgreSQL', [a, b]);
await subscribers(alone);

await Promise.all([alone, a, b].map((node) => node.stop()));
await postgres.crash();
