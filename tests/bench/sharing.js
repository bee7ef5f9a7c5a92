// Many zones of one tileset: the memory that they take, and the time to load them.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startServer } from '../e2e/support/server.js';
import { rounded } from './figures.js';
import { flareMap, push } from './maps.js';
import { anonymousBytes } from './memory.js';

const MAPS = 100;
const MIB = 1 << 20;

async function weigh(server) {
  await sleep(600); // the daemon gives back free memory once it is idle
  return { counted: await server.metric('isobake_zone_bytes'), held: anonymousBytes(server) };
}

function memoryRow(work, bytes, alone, limit) {
  return {
    work,
    ours: `${rounded(bytes / MIB)} MiB`,
    peer: `one such map: ${rounded(alone / MIB)} MiB`,
    target: `${limit} MiB`,
    holds: bytes < limit * MIB,
  };
}

export async function sharing() {
  const server = await startServer();
  const map = flareMap(64, 64);
  const text = fs.readFileSync(map, 'utf8');
  let alone;
  for (let i = 0; i < MAPS; i++) {
    const firstCells = new RegExp(`(?<=csv">)(\\d+,){${i + 1}}`);
    fs.writeFileSync(map, text.replace(firstCells, '0,'.repeat(i + 1)) + `<!-- ${i} -->`);
    await push(server, map, `map${i}`);
    alone ??= await weigh(server);
    await server.putZone(`copy${i}`, { copy: `map${i}` });
  }
  const pushed = await weigh(server);
  await server.restart();
  const seconds = await server.metric('process_cpu_seconds_total');
  const loaded = await weigh(server);
  await server.stop();

  const most = (key) => Math.max(pushed[key], loaded[key]);
  const zones = `${MAPS} painted maps of one tileset and ${MAPS} copies`;
  return [
    memoryRow(`${zones}, as counted`, most('counted'), alone.counted, 100),
    memoryRow('the same, as `RssAnon`', most('held'), alone.held, 120),
    {
      work: 'the same, CPU time to start',
      ours: `${rounded(seconds)} s`,
      target: '3 s',
      holds: seconds < 3,
    },
  ];
}
