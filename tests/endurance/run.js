// Runs that are too long for CI. Each throws at the first broken promise, or gives its figures.
import { connections } from './connections.js';
import { kills } from './kills.js';

const runs = { kills: [kills, 1000], connections: [connections, 10_000] };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(runs);

for (const [name, count] of chosen.map((argument) => argument.split('='))) {
  if (!Object.hasOwn(runs, name) || !(Number(count ?? 1) >= 1)) {
    console.error('Usage: ./dev endure [kills[=COUNT]] [connections[=COUNT]]');
    process.exit(2);
  }
  const [run, usual] = runs[name];
  console.log(`${name}: ${await run(Number(count ?? usual))}`);
}
