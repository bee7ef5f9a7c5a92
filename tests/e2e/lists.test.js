// The list of zones, and the ETags of what pages poll.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, floor } from './support/api.js';
import { startServer } from './support/server.js';

const server = await startServer();
after(() => server.stop());

const names = ['Cave-2', 'cave-1', 'cave-3', 'field', 'sea-cave'];
for (const name of names) await server.putZone(name, floor(20, 20));

async function list(query) {
  const { zones, ...rest } = await server.json(`/v1/zones?${query}`);
  return { names: zones.map(({ name }) => name), ...rest };
}

test('with no parameters, the list is whole and has nothing else', async () => {
  assert.deepEqual(await list(''), { names });
});

test('it is searched in any letter case, and paged', async () => {
  assert.deepEqual(await list('q=CAVE&limit=2'), {
    names: ['Cave-2', 'cave-1'],
    total: 4,
    next: 'cave-1',
  });
  assert.deepEqual(await list('q=CAVE&limit=2&after=cave-1'), {
    names: ['cave-3', 'sea-cave'],
    total: 4,
    next: null,
  });
  assert.deepEqual(await list('after=d'), { names: ['field', 'sea-cave'], total: 5, next: null });
  assert.deepEqual(await list('q=%25'), { names: [], total: 0, next: null });
  assertProblem(await server.get('/v1/zones?limit=0'), 422, /limit is "0"/);
});

test('the list, the manifest and the grids keep their ETags until the zone changes', async () => {
  const rests = [
    '',
    '/field',
    '/field?cut=squares',
    '/field/tiles.bin',
    '/field/tiles.csv',
    '/field/tiles.json',
  ];
  const targets = rests.map((rest) => `/v1/zones${rest}`);
  const tags = await Promise.all(
    targets.map(async (target) => (await server.get(target)).headers.etag),
  );
  assert.equal(new Set(tags).size, tags.length);
  const statuses = () =>
    Promise.all(
      targets.map(async (target, i) => {
        return (await server.get(target, { headers: { 'if-none-match': tags[i] } })).status;
      }),
    );
  assert.deepEqual(
    await statuses(),
    targets.map(() => 304),
  );
  await server.edit('field', { x: 1, y: 1, tile: 'lava' });
  assert.deepEqual(
    await statuses(),
    targets.map(() => 200),
  );
});

test('the gzipped form has its own strong ETag, and either revalidates', async () => {
  const target = '/v1/zones/cave-1/tiles.csv';
  const plain = (await server.get(target)).headers.etag;
  const zipped = (await server.get(target, { headers: { 'accept-encoding': 'gzip' } })).headers
    .etag;
  assert.match(plain, /^"r1-\w+"$/);
  assert.notEqual(zipped, plain);
  const { status, headers } = await server.get(target, {
    headers: { 'if-none-match': `W/${zipped}` },
  });
  assert.deepEqual([status, headers.etag, headers.vary], [304, plain, 'Accept-Encoding']);
});
