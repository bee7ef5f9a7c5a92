// Drives the system's Chromium. One browser serves a whole test file, and closes when it ends.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { launchChromium } from './chromium.js';

// Only a failing test waits this long.
const PATIENCE_MS = 60_000;

// Chromium logs this by itself when a server is down, as a test's may be before its page closes.
const CONNECTION_LOST = /^Failed to load resource: net::ERR_(CONNECTION|EMPTY|INCOMPLETE|SOCKET)/;

/** For `expectedErrors`: what Chromium logs when a request gets one of these statuses. */
export function status(...codes) {
  return new RegExp(`Failed to load resource: .* status of (${codes.join('|')}) `);
}

let launched;
after(async () => (await launched)?.close());

/**
 * Opens `url` in a profile of its own, which closes when test `t` ends. An uncaught exception or a
 * console error then fails the test, unless it matches one of `expectedErrors`. The other options
 * are those of Playwright's newContext(), such as `viewport` and `deviceScaleFactor`. With no `url`
 * the page is blank, so that routes and listeners can be set before page.goto().
 */
export async function openPage(t, url, { expectedErrors = [], ...options } = {}) {
  launched ??= launchChromium();
  const context = await (await launched).newContext(options);
  context.setDefaultTimeout(PATIENCE_MS);

  const errors = [];
  context.on('weberror', (thrown) => errors.push(thrown.error().stack ?? String(thrown.error())));
  context.on('console', (message) => {
    if (message.type() === 'error') errors.push(`${message.text()} (${message.location().url})`);
  });
  t.after(async () => {
    const expected = [CONNECTION_LOST, ...expectedErrors];
    const unexpected = errors.filter((error) => !expected.some((known) => known.test(error)));
    await context.close();
    assert.deepEqual(unexpected, [], 'the page reported errors');
  });

  const page = await context.newPage();
  if (url) await page.goto(url);
  return page;
}
