// Holds real requests and replies to /openapi.json; openapi_test.c holds the router to it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import Ajv from 'ajv/dist/2020.js';
import { floor, form, typed } from './support/api.js';
import { root, startServer } from './support/server.js';
import * as tiled from './support/tiled.js';

const server = await startServer();
after(() => server.stop());

const api = await server.json('/openapi.json');
const operations = Object.entries(api.paths).flatMap(([pattern, { parameters = [], ...methods }]) =>
  Object.entries(methods).map(([method, operation]) => ({
    ...operation,
    route: `${method.toUpperCase()} ${pattern}`,
    parameters: [...parameters, ...(operation.parameters ?? [])].map(resolved),
  })),
);

function resolved(value) {
  if (!value.$ref) return value;
  return value.$ref.split('/').slice(1).reduce((parent, key) => parent[key], api);
}

/** A schema with its references written out, and closed, so that an undescribed field fails. */
function closed(schema, isPart = false) {
  if (Array.isArray(schema)) return schema.map((item) => closed(item, isPart));
  if (schema === null || typeof schema !== 'object') return schema;
  const { $ref, ...own } = schema;
  const entries = Object.entries(own).map(([key, value]) => [key, closed(value, key === 'allOf')]);
  const result = Object.fromEntries(entries);
  if ($ref) result.allOf = [closed(resolved(schema), true)];
  return isPart || !(result.allOf || result.properties)
    ? result
    : { ...result, unevaluatedProperties: false };
}

const ajv = new Ajv({ strictTypes: false, formats: { 'date-time': /^\d{4}-\d\d-\d\dT[\d:.]+Z$/ } });
const coercing = new Ajv({ coerceTypes: true });

function assertFits(schema, value, what, validator = ajv) {
  const validate = validator.compile(closed(schema));
  assert.ok(validate(value), `${what}: ${validator.errorsText(validate.errors)}`);
}

const unseen = new Set(
  operations.flatMap(({ route, responses }) =>
    Object.keys(responses).filter((key) => key !== 'default').map((key) => `${route} ${key}`),
  ),
);

const ZONE = '/v1/zones/{zone}';

/** Calls an operation with those parameters, and checks both the request and the reply. */
async function call(route, values = {}, { body, status = 200, headers = {} } = {}) {
  const operation = operations.find((each) => each.route === route.replace('Z', ZONE));
  const [method, pattern] = operation.route.split(' ');
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    const parameter = operation.parameters.find((each) => each.name === name);
    assertFits(parameter.schema, value, `${route}: ${name}`);
    if (parameter.in === 'query') query.set(name, value);
    if (parameter.in === 'header') headers[name] = value;
  }
  if (body && status < 400) {
    const { schema } = operation.requestBody.content[headers['content-type'] ?? 'application/json'];
    if (schema) assertFits(schema, body, `the body of ${route}`);
  }
  const target = pattern.replace(/{(\w+)}/g, (_, name) => values[name] ?? 'z');
  const reply = await server.request(method, `${target}?${query}`, { body, headers });
  assert.equal(reply.status, status, `${route}: ${reply.text.slice(0, 300)}`);
  unseen.delete(`${operation.route} ${status}`);

  const response = resolved(operation.responses[status] ?? operation.responses.default);
  for (const [name, header] of Object.entries(response.headers ?? {})) {
    assert.ok(name.toLowerCase() in reply.headers, `${route} lacks ${name}`);
    assertFits(resolved(header).schema, reply.headers[name.toLowerCase()], name, coercing);
  }
  const type = reply.headers['content-type']?.split(';')[0];
  const media = response.content?.[type] ?? response.content?.['*/*'];
  assert.ok(response.content ? media : reply.body.length === 0, `${route} gave ${type}`);
  if (media?.schema) assertFits(media.schema, reply.json, `the reply to ${route}`);

  if (status === 200 && operation.responses[304]) {
    await call(route, values, { status: 304, headers: { 'if-none-match': reply.headers.etag } });
  }
  return reply.json;
}

test('zones', async () => {
  await call('PUT Z', { 'If-None-Match': '*' }, { body: floor(2, 2), status: 201 });
  await call('PUT Z', { 'If-None-Match': '*' }, { body: floor(2, 2), status: 412 });
  const raw = { body: '\x01\x02', ...typed('application/octet-stream') };
  await call('PUT Z', { width: 2, height: 1 }, raw);
  await call('PUT Z', { biome: 'forest' }, { body: '1,wall', ...typed('text/csv') });
  await call('PUT Z', {}, { body: { fill: 1, tiles: [['wall', null], [4, 5]] } });
  await call('PUT Z', { zone: 'twin' }, { body: { copy: 'z' }, status: 201 });
  await call('PUT Z', { zone: 'twin' }, {
    body: '<map orientation="isometric" width="1" height="1" tilewidth="64" tileheight="32">' +
      '<layer name="a" width="1" height="1"><data encoding="csv">0</data></layer></map>',
    ...typed('application/xml'),
  });
  assert.equal((await call('GET Z', { zone: 'twin' })).biome, null);
  await call('GET /v1/zones');
  await call('GET /v1/zones', { q: 'w', limit: 1, after: 'a' });
  await call('DELETE Z', { zone: 'twin' }, { status: 204 });
  await call('GET Z', { zone: 'twin' }, { status: 404 });
  for (const form of ['bin', 'json', 'csv']) {
    await call(`GET Z/tiles.${form}`, { layer: 'ground', region: '0,0,1,2' });
  }
  await call('GET Z/export.zip');
});

test('chunks and pictures', async () => {
  const [{ cx, cy, version }] = (await call('GET Z')).chunks;
  const camera = { x: 0.5, y: 0, width: 100, height: 50 };
  const style = { layers: 'ground', grid: 1 };
  await call('GET Z/view', { ...camera, cut: 'squares', format: 'webp' });
  await call('POST Z/dirty', {}, { body: { x: 0, y: 0 } });
  for (const suffix of ['png', 'webp']) {
    await call(`GET Z/chunks/{cx}/{cy}.${suffix}`, { cx, cy, v: version });
    await call(`GET Z/squares/{cx}/{cy}.${suffix}`, { cx: 0, cy: 0 });
    await call(`GET Z/view.${suffix}`, { ...camera, ...style });
    await call(`GET Z/preview.${suffix}`, { scale: 0.5, region: '0,0,1,1', ...style });
    await call(`GET Z/preview.${suffix}`, { width: 30 });
    await call(`GET Z/map/{z}/{x}/{y}.${suffix}`, { z: 0, x: 0, y: 0, ...style });
  }
});

test('atlases', async () => {
  for (const format of ['png', 'webp']) {
    await call('GET Z/atlas.json', { format });
    await call('GET Z/atlas.json', { format, tiles: '1,2', look: 0 });
    await call(`GET Z/atlas/{n}.${format}`, { n: 0, tiles: '2' });
    await call('GET /v1/biomes/{name}/atlas.json', { name: 'forest', format });
    await call(`GET /v1/biomes/{name}/atlas/{n}.${format}`, { name: 'forest', n: 0 });
  }
});

test('edits, events and history', async () => {
  const events = await server.events('z');
  const edit = { x: 0, y: 0, w: 2, h: 2, tile: 'door', layer: 0, if_tile: 2 };
  const { revision } = await call('POST Z/tiles', {}, { body: { edits: [edit] } });
  await call('POST Z/tiles', {}, { body: { ...edit, if_revision: revision } });
  await call('POST Z/tiles', {}, { body: { ...edit, if_revision: 1 }, status: 409 });
  await call('POST Z/tiles', {}, { body: { ...edit, x: 9 }, status: 422 });
  await call('POST Z/revert', {}, { body: { revision: 1, if_revision: 1 }, status: 409 });
  await call('POST Z/revert', {}, { body: { revision: 1, if_revision: revision } });
  await call('PUT Z', {}, { body: floor(3, 3) });
  await call('GET Z/history');
  await call('GET Z/history', { limit: 1, before: 3 });

  assert.equal(events.headers['content-type'], 'text/event-stream');
  for (const kind of ['edit', 'edit', 'reset']) {
    const { event, data } = await events.next();
    assert.equal(event, kind);
    assertFits(api.components.schemas.Event, data, kind);
  }
  events.close();
  unseen.delete(`GET ${ZONE}/events 200`);
});

test('review', async () => {
  const put = (zone, body, values, status) => call('PUT Z', { zone, ...values }, { body, status });
  const paint = (zone, body) => call('POST Z/tiles', { zone, 'Idempotency-Key': 'k' }, { body });
  await put('live', floor(4, 4), {}, 201);
  await put('draft', { draft_of: 'live' }, {}, 201);
  await paint('draft', { x: 0, y: 0, tiles: [[2, null, 4]], if_tiles: [[1, null, 5]] });
  await paint('live', { x: 0, y: 0, tile: 'lava' });
  assert.ok((await paint('live', { x: 0, y: 0, tile: 'lava' })).repeated);
  await call('GET Z/diff', { zone: 'draft', from: 'base', limit: 1, offset: 0 });
  await call('GET Z/diff.png', { zone: 'draft', from_zone: 'live', side: 'after', marks: 0 });
  await call('GET Z/diff.webp', { zone: 'live', from: 1, to: 2, width: 100 });

  const publish = (body, status) => call('POST Z/publish', { zone: 'draft' }, { body, status });
  assert.equal((await publish({}, 409)).conflicts.length, 1);
  await publish({ dry_run: true });
  await publish({ settle: [{ layer: 0, x: 0, y: 0, prefer: 'draft' }] });
  const body = { revision: 2, spare_repainted: true };
  await call('POST Z/take-back', { zone: 'live' }, { body });
  for (const values of [{ dry_run: 1 }, { merge: 1, prefer: 'live' }, {}, {}]) {
    await put('live', floor(4, 4), values);
  }
  await call('POST Z/resize', { zone: 'live' }, { body: { width: 5, height: 4, x: -1 } });
  await call('GET Z/diff', { zone: 'live' });
  await call('GET Z/history', { zone: 'live' });
  await call('GET Z', { zone: 'draft', revision: 1 });
});

test('an imported map', async () => {
  const { art, ground, tag, tilesets, tmx } = tiled;
  const property = (value) =>
    tag('properties', {}, tag('property', { name: 'p', type: 'int', value }));
  for (const [x, status] of [[100, 201], [200, 200]]) {
    const objects = tag('objectgroup', { name: 'things' }, property(x),
      tag('object', { id: 1, x, y: 90, width: 9, height: 9 }, property(x)),
      tag('object', { id: x, gid: 5, x, y: 200, width: 64, height: 96 }));
    const files = { ...art, 'map.tmx': tmx({}, property(x), tilesets, ground, objects) };
    assert.equal((await server.put('/v1/zones/map', ...form(files))).status, status);
  }
  for (const rest of ['', '/objects', '/atlas.json', '/palette', '/diff', '/history']) {
    await call(`GET Z${rest}`, { zone: 'map' });
  }
});

test('every write to a zone takes its guards', async () => {
  await call('PUT Z', { zone: 'guarded' }, { body: floor(2, 1), status: 201 });
  await call('PUT Z', { zone: 'sketch' }, { body: { draft_of: 'guarded' }, status: 201 });
  const writes = {
    'PUT Z/tiles.bin': { body: '\x02\x02', ...typed('application/octet-stream') },
    'PUT Z/tiles.csv': { body: '3,3', ...typed('text/csv') },
    'PUT Z/tiles.json': { body: { tiles: [[4, 4]] } },
    'POST Z/tiles': { body: { x: 0, y: 0, tile: 5 } },
    'POST Z/take-back': { body: { revision: 2 } },
    'POST Z/revert': { body: { revision: 3 } },
    'POST Z/publish': { body: {} },
    'POST Z/resize': { body: { width: 3, height: 3 } },
    'PUT Z': { body: floor(2, 1) },
    'DELETE Z': { status: 204 },
  };
  for (const [route, options] of Object.entries(writes)) {
    const send = (values, status) =>
      call(route, { zone: 'sketch', ...values }, { ...structuredClone(options), status });
    await send({ dry_run: 1 }, options.status);
    await send({ if_revision: 99 }, 409);
    await send({ 'If-Match': '"r99-0"' }, 412);
    await send({ 'If-Match': (await server.get('/v1/zones/sketch')).headers.etag }, options.status);
  }
});

test('art', async () => {
  await call('GET Z/palette');
  await call('GET Z/palette/{code}.png', { code: 2 });
  for (const { name } of (await call('GET /v1/biomes')).biomes) {
    const body = await call('GET /v1/biomes/{name}', { name });
    for (const status of [201, 200]) {
      await call('PUT /v1/biomes/{name}', { name: `${name}2` }, { body, status });
    }
  }
  const body = { tiles: [{ code: 0, name: 'void' }] };
  await call('PUT /v1/biomes/{name}', { name: 'dungeon' }, { body, status: 409 });
  const onlyNew = { name: 'forest2', 'If-None-Match': '*' };
  await call('PUT /v1/biomes/{name}', onlyNew, { body, status: 412 });
  await call('DELETE /v1/biomes/{name}', { name: 'forest2', 'If-Match': '"x"' }, { status: 412 });
  await call('DELETE /v1/biomes/{name}', { name: 'forest2' }, { status: 204 });
  await call('DELETE /v1/biomes/{name}', { name: 'forest' }, { status: 409 });
});

test('the daemon and its files', async () => {
  const paths = ['v1/access', 'v1/stats', 'metrics', 'healthz', 'readyz', 'openapi.json'];
  const client = ['js', 'mjs', 'd.ts', 'd.mts'].map((suffix) => `client.${suffix}`);
  for (const name of [...paths, '', ...client]) await call(`GET /${name}`);
  await call('GET /page/{file}', { file: 'leaflet.css' });
});

test('the tests above saw every described reply that a healthy daemon gives', () => {
  assert.deepEqual([...unseen], ['GET /readyz 503']);
});

test('shapes and patterns are those that the daemon and docs/biomes.md list', async () => {
  const manual = fs.readFileSync(path.join(root, 'docs/biomes.md'), 'utf8');
  for (const field of ['shape', 'pattern']) {
    const tile = { code: 1, name: 'a', colours: { main: '#fff' }, [field]: '?' };
    const { json } = await server.put('/v1/biomes/a', { tiles: [tile] });
    const known = json.detail.split('one of ')[1].split(', ');
    assert.deepEqual(api.components.schemas.BiomeTile.properties[field].enum, known);
    const [row] = manual.match(new RegExp(`^\\| \`${field}\` .*`, 'm'));
    assert.deepEqual(row.match(/(?<=`)\w+(?=`)/g).slice(1), known);
  }
});

test('the table in docs/api.md has the same routes', () => {
  const manual = fs.readFileSync(path.join(root, 'docs/api.md'), 'utf8');
  const [table] = manual.match(/^\| route [^]*?\n\n/m);
  const listed = table
    .match(/(?<=`)[A-Z]+ [^`]+/g)
    .flatMap((route) => [...new Set(['png', 'webp'].map((end) => route.replace('IMG', end)))])
    .map((route) => route.replace('Z', ZONE));
  assert.deepEqual(listed.sort(), operations.map(({ route }) => route).sort());
});
