// Starts the system's Chromium, for the tests and the benchmark.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

// The whole browser draws its own toolbars for every window, which slows the tests down.
const PROGRAM = 'chromium-headless-shell';
const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const found = folders.map((folder) => path.join(folder, PROGRAM)).find(fs.existsSync);
  assert.ok(found, `there is no ${PROGRAM} on PATH`);
  return found;
}

export function launchChromium() {
  // In the C locale, Chromium cannot read a file whose name is not ASCII.
  const env = { ...process.env, LC_ALL: 'C.UTF-8' };
  return chromium.launch({ executablePath: findChromium(), args: FLAGS, env });
}

/** The bytes that the page's scripts allocate while `action` runs, by sampling. */
export async function allocatedBy(page, action) {
  const total = ({ selfSize, children }) => children.reduce((sum, c) => sum + total(c), selfSize);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('HeapProfiler.startSampling', {
    samplingInterval: 1024,
    includeObjectsCollectedByMinorGC: true,
    includeObjectsCollectedByMajorGC: true,
  });
  await action();
  const { profile } = await devtools.send('HeapProfiler.stopSampling');
  await devtools.detach();
  return total(profile.head);
}
