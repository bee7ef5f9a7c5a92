// ?revision=N: a zone as it was.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, floor, form } from './support/api.js';
import { startServer } from './support/server.js';
import { project, tag } from './support/tiled.js';

const server = await startServer(['--history', 5]);
after(() => server.stop());

const Z = '/v1/zones/a';
const camera = 'x=5&y=5&width=300&height=200';
const FILES = [
  'tiles.bin?',
  'tiles.csv?',
  'tiles.json?',
  'objects?',
  'export.zip?',
  'preview.png?objects=1&',
  `view.png?${camera}&`,
  'map/0/0/0.png?',
  'chunks/0/0.png?',
  'squares/0/0.webp?',
  'palette/2.png?',
];
const LISTS = ['?', '?cut=squares&format=webp&', '/atlas.json?', '/palette?'];

/** All that can be read, with each list's first URL followed. */
async function readAll(query) {
  const found = {};
  for (const file of FILES) {
    const { status, body, headers } = await server.get(`${Z}/${file}${query}`);
    assert.equal(status, 200, file);
    found[file] = file.startsWith('export') ? headers['isobake-revision'] : body;
  }
  for (const list of LISTS) {
    const text = String(await server.bytes(`${Z}${list}${query}`));
    const { headers, body } = await server.get(text.match(/"url":"([^"]+)"/)[1]);
    assert.match(headers['cache-control'], /immutable/, list);
    found[list] = [text.replace(/&revision=\d+/g, ''), body];
  }
  return found;
}

test('each read gives what it gave then, across edits and a replacement', async () => {
  const spawn = tag(
    'objectgroup',
    {},
    tag('object', { id: 1, x: 200, y: 200, width: 40, height: 40 }),
  );
  const changes = [
    () => server.putZone('a', ...form(project(spawn))),
    () => server.edit('a', { x: 0, y: 0, w: 6, h: 6, tile: 5 }),
    () => server.putZone('a', floor(9, 9)),
    () => server.edit('a', { x: 4, y: 4, tile: 'wall' }),
  ];
  const seen = [];
  for (const change of changes) {
    await change();
    seen.push(await readAll(''));
  }
  for (const [i, then] of seen.entries())
    assert.deepEqual(await readAll(`revision=${i + 1}`), then);
  assert.deepEqual(await readAll(''), seen.at(-1));
});

test('a revision that is not kept is 404', async () => {
  await server.putZone('b', floor(9, 9));
  for (let x = 0; x < 7; x++) await server.edit('b', { x, y: 0, tile: 'wall' });
  for (const revision of [0, 1, 9]) {
    assertProblem(await server.get(`/v1/zones/b/tiles.csv?revision=${revision}`), 404, /8/);
  }
  assertProblem(await server.get('/v1/zones/b?revision=last'), 422, /revision is "last"/);
});
