// Stores that release 0.1.0 wrote give the answers that it gave.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import zlib from 'node:zlib';
import { fixture, interview } from './support/released.js';
import { scratch, startServer } from './support/server.js';
import { Postgres } from './support/services.js';

const unpack = (name) => zlib.gunzipSync(fs.readFileSync(fixture(`${name}.gz`)));

/** Objects may have gained fields. Lists and values are as they were. */
function assertCovers(actual, expected, place) {
  if (typeof expected !== 'object' || !expected || !actual) {
    assert.equal(actual, expected, `${place} is ${actual}; it was ${expected}`);
    return;
  }
  if (Array.isArray(expected)) assertCovers(actual.length, expected.length, `${place}.length`);
  for (const key of Object.keys(expected)) {
    assertCovers(actual[key], expected[key], `${place}.${key}`);
  }
}

async function assertAsReleased(kind, server) {
  // The palette's URLs are read from it, so how their versions are made is free to change.
  const recorded = String(unpack(`${kind}.answers.json`));
  const comparable = (text) => JSON.parse(text.replace(/(\/palette\/\d+\.png)\?v=\w+/g, '$1'));
  assertCovers(comparable(JSON.stringify(await interview(server))), comparable(recorded), kind);

  // The reverts have stored the old maps anew, and they must come back under the same rules.
  const manifests = async () => {
    const { zones } = await server.json('/v1/zones');
    return Promise.all(zones.map(({ name }) => server.json(`/v1/zones/${name}`)));
  };
  const before = await manifests();
  await server.restart();
  assert.deepEqual(await manifests(), before);
}

test('an SQLite store keeps its layers, cells, pixels, history, reverts and exports', async (t) => {
  const data = scratch({ 'isobake.db': unpack('sqlite.db') });
  await assertAsReleased('sqlite.db', await startServer([], { t, data }));
});

test('so does a PostgreSQL store', async (t) => {
  const postgres = await new Postgres().start();
  t.after(() => postgres.crash());
  const url = await postgres.newDatabase();
  execFileSync('psql', ['-Xq', '-v', 'ON_ERROR_STOP=1', url], { input: unpack('postgresql.sql') });
  await assertAsReleased('postgresql.sql', await startServer(['--database', url], { t }));
});
