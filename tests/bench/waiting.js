// How long a small write waits while a large one is under way in another zone.
import assert from 'node:assert/strict';
import { seeded, startServer } from '../e2e/support/server.js';
import { Postgres } from '../e2e/support/services.js';
import { Connection } from './client.js';
import { median, rounded } from './figures.js';

const SIDE = 2048;
const ROUNDS = 5;
const LARGE = '/v1/zones/large';

/** Patches of the default biome's tiles, as a map has them. */
function largeGrid(seed) {
  const below = seeded(seed);
  const grid = new Uint8Array(SIDE * SIDE);
  for (let i = 0; i < grid.length;) grid.fill(1 + below(5), i, (i += 1 + below(24)));
  return grid;
}

/** Each gives a function that does the job once. Replies are not parsed: that would hold us up. */
async function largeJobs(server) {
  const send = async (method, target, body) => {
    const headers = typeof body === 'string' ? {} : { 'content-type': 'application/octet-stream' };
    const reply = await fetch(server.url + target, { method, body, headers });
    assert.ok(reply.ok, `${method} ${target}: ${reply.status}`);
    await reply.body.pipeTo(new WritableStream());
  };
  const grids = [largeGrid(1), largeGrid(2)];
  const put = (round) => send('PUT', `${LARGE}?width=${SIDE}&height=${SIDE}`, grids[round % 2]);
  const fill = { x: 0, y: 0, w: SIDE, h: SIDE, tile: 'wall' };
  await put(1);
  return {
    put,
    fill: () => send('POST', `${LARGE}/tiles`, JSON.stringify(fill)),
    revert: (round) => send('POST', `${LARGE}/revert`, JSON.stringify({ revision: 2 + 3 * round })),
  };
}

/** Edits a tile and uploads an 8x8 zone, in turns, until `job` ends: the longest that one took. */
async function longestWait(connection, job) {
  let isOver = false;
  const running = job.finally(() => (isOver = true));
  let longest = 0;
  for (let turn = 0; !isOver; turn++) {
    const tile = 1 + (Math.floor(turn / 2) % 5);
    const started = performance.now();
    if (turn % 2) await connection.edit('/v1/zones/small', { x: 1, y: 1, tile: 6 });
    else
      await connection.send('PUT', '/v1/zones/small', {
        body: { width: 8, height: 8, fill: tile },
      });
    longest = Math.max(longest, performance.now() - started);
  }
  await running;
  return longest;
}

/** The large jobs go to the first daemon, and the small requests to the last. */
async function measure(where, nodes) {
  const [busy, asked] = [nodes[0], nodes.at(-1)];
  await asked.putZone('small', { width: 8, height: 8 });
  const connection = await Connection.open(asked);
  const jobs = Object.entries(await largeJobs(busy));
  const samples = jobs.map(() => []);
  // A job is over once the daemon that is asked has it too: its own write waits until then.
  const settled = () => asked.edit('large', []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, [, job]] of jobs.entries()) {
      await settled();
      const started = performance.now();
      let took;
      const timed = job(round).then(() => (took = performance.now() - started));
      const wait = await longestWait(connection, timed.then(settled));
      samples[i].push({ wait, took });
    }
  }
  return jobs.map(([name], i) => {
    const [wait, took] = ['wait', 'took'].map((key) => median(samples[i].map((one) => one[key])));
    return {
      work: `the longest wait of a small edit or upload beside a 2048x2048 ${name}, ${where}`,
      ours: `${rounded(wait)} ms`,
      peer: `the ${name}: ${rounded(took)} ms`,
      result: `${rounded((100 * wait) / took)}%`,
      target: '10%',
      holds: wait < took / 10,
    };
  });
}

async function withNodes(count, flags, where) {
  const nodes = [];
  try {
    while (nodes.length < count) nodes.push(await startServer(flags));
    return await measure(where, nodes);
  } finally {
    for (const node of nodes) await node.stop();
  }
}

export async function waiting() {
  const alone = await withNodes(1, [], 'on one node');
  const postgres = await new Postgres().start();
  try {
    const flags = ['--database', await postgres.newDatabase()];
    return [...alone, ...(await withNodes(2, flags, 'on another node'))];
  } finally {
    await postgres.crash();
  }
}
