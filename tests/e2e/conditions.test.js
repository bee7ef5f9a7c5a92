// Writes that are done only if a condition holds, and only once.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertProblem, times, typed } from './support/api.js';
import { at, cells, grid, posted } from './support/review.js';
import { startServer } from './support/server.js';

const server = await startServer();
after(() => server.stop());

const tagOf = async (target) => (await server.get(target)).headers.etag;
const BIOME = { tiles: [{ code: 0, name: 'void' }] };

const writes = {
  'an upload': ['PUT', '', grid('33')],
  'a copy': ['PUT', '', { copy: 'other' }],
  'a deletion': ['DELETE', ''],
  'an edit': ['POST', '/tiles', { x: 1, y: 0, tile: 5 }],
  'a layer': ['PUT', '/tiles.json', grid('44')],
  'a resize': ['POST', '/resize', { width: 1, height: 1 }],
  'a revert': ['POST', '/revert', { revision: 1 }],
  'a take-back': ['POST', '/take-back', { revision: 2 }],
  'a publication': ['POST', '/publish', { prefer: 'draft' }],
};

for (const [index, [name, [method, route, body]]] of Object.entries(writes).entries()) {
  test(`${name} is refused under a stale condition, and of a crowd just one wins`, async () => {
    const zone = `z${index}`;
    await server.putZone('other', grid('11'));
    await server.putZone(zone, { draft_of: 'other' });
    const stale = await tagOf(at(zone));
    await server.edit(zone, { x: 0, y: 0, tile: 2 });
    const fresh = await tagOf(at(zone));
    const send = (headers, query = '') =>
      server.request(method, at(zone, route + query), { body, headers });

    assertProblem(await send({ 'if-match': stale }), 412, /is at revision 2/);
    assertProblem(await send({ 'if-match': '"nonsense"' }), 412);
    assertProblem(await send({ 'if-none-match': '*' }), 412, /exists already/);
    assertProblem(await send({ 'if-none-match': fresh }), 412);
    assertProblem(await send({}, '?if_revision=1'), 409, /is at revision 2/);
    assertProblem(await send({}, '?if_revision=two'), 422, /if_revision/);
    assert.equal(await cells(server, zone), '21');

    const crowd = await Promise.all(times(6, () => send({ 'if-match': `${fresh}, ${stale}` })));
    assert.equal(crowd.filter(({ status }) => status < 300).length, 1);
  });
}

test('a zone that is not there matches nothing but revision 0', async () => {
  const headers = { 'if-match': '*' };
  assertProblem(await server.put(at('new'), grid('1'), { headers }), 412, /no zone "new"/);
  assertProblem(await server.put(at('new?if_revision=1'), grid('1')), 409, /no zone "new"/);
  assert.equal((await server.put(at('new?if_revision=0'), grid('1'))).status, 201);
  assert.equal((await server.put(at('new'), grid('2'), { headers })).status, 200);
});

test('a biome takes the same conditions, and can be deleted once no zone uses it', async () => {
  const mist = '/v1/biomes/mist';
  const put = (headers) => server.put(mist, BIOME, { headers });
  assert.equal((await put({ 'if-none-match': '*' })).status, 201);
  assertProblem(await put({ 'if-none-match': '*' }), 412, /biome "mist" exists/);
  const first = await tagOf(mist);
  assert.equal((await put({ 'if-match': first })).status, 200);
  assertProblem(await server.delete(mist, { headers: { 'if-match': first } }), 412);

  await server.putZone('misty', { width: 1, height: 1, biome: 'mist' });
  assertProblem(await server.delete(mist), 409, /zone "misty" still uses/);
  assertProblem(await server.delete('/v1/biomes/forest'), 409, /only a stored one/);
  await server.delete(at('misty'));
  assert.equal((await server.delete(mist)).status, 204);
  await server.restart();
  assertProblem(await server.delete(mist), 404, /no biome "mist"/);
  assert.equal((await put()).status, 201);
  assertProblem(await put({ 'if-match': first }), 412);
});

test('an edit that names a shape is refused once its tiles mean others', async () => {
  const { shape } = await server.putZone('shaped', grid('11'));
  const edit = (tile) => server.post(at('shaped', '/tiles'), { x: 0, y: 0, tile, if_shape: shape });
  assert.equal((await edit(2)).status, 200);
  await server.putZone('shaped', grid('33'));
  assert.equal((await edit(2)).status, 200);
  await posted(server, at('shaped', '/resize'), { x: -1, width: 2, height: 1 });
  assertProblem(await edit(4), 409, /resized or replaced/);
});

test('a write with a key is done once, however often it is sent', async () => {
  await server.putZone('once', grid('11'));
  const send = (key, body) =>
    server.post(at('once', '/tiles'), body, { headers: { 'idempotency-key': key } });
  const stroke = { x: 0, y: 0, tile: 2, if_revision: 1 };
  const crowd = await Promise.all(times(4, () => send('k', stroke)));
  assert.deepEqual(
    crowd.map(({ json }) => json.revision),
    [2, 2, 2, 2],
  );

  await server.edit('once', { x: 0, y: 0, tile: 3 });
  await server.restart();
  assert.deepEqual((await send('"k"', stroke)).json, {
    revision: 2,
    changed: 1,
    repeated: true,
    dirty: [],
  });
  assert.equal(await cells(server, 'once'), '31');
  const { revisions } = await server.json(at('once', '/history'));
  assert.deepEqual(
    revisions.map(({ key }) => key),
    [undefined, 'k', undefined],
  );
  assertProblem(await send('k', { ...stroke, x: 1 }), 422, /another request/);
  assertProblem(await send('k'.repeat(65), stroke), 400, /1 to 64/);
  const csv = await server.put(at('once', '/tiles.csv?dry_run=1'), '4,4', typed('text/csv'));
  assert.deepEqual([csv.json.changed, await cells(server, 'once')], [2, '31']);
});

test('chunks are marked dirty only under a condition that holds', async () => {
  await server.putZone('marked', grid('11'));
  const mark = (query, headers) => server.post(at('marked', `/dirty${query}`), {}, { headers });
  assertProblem(await mark('?if_revision=2'), 409);
  assertProblem(await mark('', { 'if-match': '"nonsense"' }), 412);
  assert.equal((await mark('', { 'if-match': await tagOf(at('marked')) })).status, 200);
});
