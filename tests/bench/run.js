// The benchmark: each row is measured beside its peer in the same run. See docs/performance.md.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { root } from '../e2e/support/server.js';
import { bake, painted } from './baking.js';
import { render } from './drawing.js';
import { edit } from './editing.js';
import { frame } from './frames.js';
import { memory, soak } from './memory.js';
import { orientations } from './orientations.js';
import { crossing, link, phone } from './phone.js';
import { smallReads } from './reading.js';
import { review } from './reviewing.js';
import { cached, crowd, unmodified } from './serving.js';
import { sharing } from './sharing.js';
import { waiting } from './waiting.js';
import { walk } from './walk.js';
import { webp } from './webp.js';

// Each gives rows of {work, ours, peer, result, target, holds}; `holds` is absent with no target.
const groups = {
  ...{ bake, painted, webp, render, orientations },
  ...{ cached, unmodified, crowd, edit, waiting, reading: smallReads, review },
  ...{ memory, sharing, soak },
  ...{ walk, phone, link, crossing, frame },
};
const USAGE = `Usage: ./dev bench [--write] [NAME...]

  NAME     only these rows: ${Object.keys(groups).join(', ')}
  --write  run all rows, and put the table into docs/performance.md`;

function line(...cells) {
  return `| ${cells.join(' | ')} |`;
}

function machine() {
  const system = fs.readFileSync('/etc/os-release', 'utf8').match(/PRETTY_NAME="(.*)"/)?.[1];
  return `${os.availableParallelism()} cores of ${os.cpus()[0].model.trim()}, ${system}.`;
}

function writeTable(lines) {
  const file = path.join(root, 'docs/performance.md');
  const table = /(?<=<!-- \.\/dev bench --write -->\n)[^]*(?=\n<!-- end -->)/;
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(table, () => lines.join('\n')));
}

const write = process.argv.includes('--write');
const names = process.argv.slice(2).filter((argument) => argument !== '--write');
if (names.some((name) => !Object.hasOwn(groups, name)) || (write && names.length > 0)) {
  console.error(USAGE);
  process.exit(2);
}
if (os.loadavg()[0] > os.availableParallelism() / 2) {
  console.error(`The load average is ${os.loadavg()[0].toFixed(1)}: figures may be off.\n`);
}

const lines = [machine(), '', line('name', 'work', 'isobake', 'beside', 'result', 'target')];
lines.push('|---|---|---|---|---|---|');
console.log(lines.join('\n'));
for (const name of names.length > 0 ? names : Object.keys(groups)) {
  for (const { work, ours, peer = '', result = '', target = '', holds } of await groups[name]()) {
    const verdict = holds === undefined ? '' : holds ? ': holds' : ': **missed**';
    lines.push(line(`\`${name}\``, work, ours, peer, result, target + verdict));
    console.log(lines.at(-1));
    if (holds === false) process.exitCode = 1;
  }
}
if (write) writeTable(lines);
