// Runs the shell examples of the manual's pages in order, and compares the replies that they show.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { binary, root, scratch, startServer, until } from './support/server.js';

// curl succeeds whatever the status, so it is made to report each one.
const curlHome = scratch({
  '.curlrc': 'silent\nshow-error\nnoproxy = "*"\nwrite-out = "%{stderr}status %{http_code}\\n"\n',
});

/** Each `sh` block, with the block that directly follows it, if any. */
function examplesOf(page) {
  const text = fs.readFileSync(path.join(root, 'docs', page), 'utf8');
  const blocks = text.matchAll(/^```sh\n([^`]*)```\n(?:\n```(?:json|http|text)\n([^`]*)```)?/gm);
  return [...blocks].map(([, script, shown]) => ({ script, shown }));
}

/** White space does not count, and "…" stands for anything. */
function fits(output, shown) {
  const squeeze = (text) => text.replace(/\s/g, '');
  const pieces = squeeze(shown).split('…');
  const escaped = pieces.map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${escaped.join('.*')}$`).test(squeeze(output));
}

async function runExample({ script, shown }, cwd) {
  const endless = script.includes('curl -N');
  const PATH = `${path.dirname(binary)}:${process.env.PATH}`;
  const shell = spawn('bash', ['-e', '-o', 'pipefail', '-c', script], {
    cwd,
    env: { ...process.env, PATH, CURL_HOME: curlHome },
    detached: true,
  });
  let [output, errors, status] = ['', '', undefined];
  shell.stdout.setEncoding('utf8').on('data', (text) => (output += text));
  shell.stderr.setEncoding('utf8').on('data', (text) => (errors += text));
  shell.on('close', (code) => (status = code));
  const report = () => `${script}\n${output.slice(0, 2000)}\n${errors}`;
  try {
    await until(() => status !== undefined || (endless && fits(output, shown)), report);
  } finally {
    if (status === undefined) process.kill(-shell.pid);
  }

  assert.equal(status, endless ? undefined : 0, report());
  if (shown) assert.ok(fits(output, shown), `${report()}\nThe page shows:\n${shown}`);
  else assert.doesNotMatch(errors, /^status [^2]/m, report());
}

// A reader keeps one daemon from page to page.
const server = await startServer(['--demo']);
after(() => server.stop());

for (const page of ['api.md', 'atlas.md', 'biomes.md', 'grids.md', 'maps.md', 'review.md']) {
  test(`the examples in docs/${page} run as written`, async () => {
    const folder = scratch();
    const examples = examplesOf(page);
    assert.ok(examples.length >= 3);
    let variables = '';
    for (const example of examples) {
      const script = example.script.replaceAll('http://127.0.0.1:8080', server.url);
      await runExample({ ...example, script: variables + script }, folder);
      variables += (script.match(/^\w+=.*\n/gm) ?? []).join('');
    }
  });
}
