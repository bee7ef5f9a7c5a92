// /metrics and /v1/stats.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { floor, times } from './support/api.js';
import { startServer } from './support/server.js';

/** Three misses, two hits, one dirty bake, and one chunk that is left dirty. */
async function usedServer(t) {
  const server = await startServer(['--cache-bytes', '3M'], { t });
  await server.putZone('a', floor(48, 16));
  const get = (cx) => server.bytes(`/v1/zones/a/chunks/${cx}/0.png`);
  for (const cx of [0, 1, 2, 0, 0]) await get(cx);
  await server.edit('a', { x: 8, y: 8, w: 16, tile: 'water' });
  await get(0);
  return server;
}

test('promtool finds no fault', async (t) => {
  const server = await usedServer(t);
  const { body, headers } = await server.get('/metrics');
  assert.match(headers['content-type'], /^text\/plain; version=0\.0\.4/);
  const result = spawnSync('promtool', ['check', 'metrics'], { input: body, encoding: 'utf8' });
  assert.equal(result.status, 0, result.error ?? result.stdout + result.stderr);
});

test('the metrics count what happened', async (t) => {
  const metrics = await (await usedServer(t)).metrics();
  const expected = {
    'isobake_bakes_total{reason="miss"}': 3,
    'isobake_bakes_total{reason="dirty"}': 1,
    isobake_bake_duration_seconds_count: 4,
    isobake_cache_hits_total: 2,
    isobake_cache_misses_total: 4,
    isobake_cache_evictions_total: 0,
    isobake_cache_limit_bytes: 3 << 20,
    isobake_cache_entries: 3,
    isobake_dirty_chunks: 1,
    isobake_edits_total: 1,
    isobake_zones: 1,
    isobake_store_up: 1,
    'isobake_http_requests_total{route="/v1/zones/{zone}/chunks/{cx}/{cy}.png",code="200"}': 6,
  };
  for (const [series, value] of Object.entries(expected)) {
    assert.equal(metrics[series], value, series);
  }
  const positive = /^(isobake_(cache_bytes|grid_bytes|build_info|http_request_duration_seconds_count)|process_(resident_memory_bytes|open_fds|max_fds|start_time_seconds))\b/;
  const found = Object.keys(metrics).filter((series) => positive.test(series) && metrics[series]);
  assert.equal(new Set(found.map((series) => series.split('{')[0])).size, 8, found.join());
  assert.ok('process_cpu_seconds_total' in metrics);

  const bounds = Object.keys(metrics).map((series) => series.match(/^isobake_bake.*le="(.*)"/)?.[1]);
  assert.ok(bounds.filter((bound) => Number(bound) <= 0.0001).length >= 2, 'too coarse for 0.1 ms');
});

test('no name or path that a client invents becomes a label', async (t) => {
  const server = await startServer([], { t });
  const visit = async (name) => {
    await server.putZone(name, floor(1, 1));
    await server.get(`/v1/zones/${name}/chunks/0/0.png`);
    await server.get(`/v1/zones/no-${name}`);
    await server.get(`/${name}"}`);
    await server.metrics();
  };
  await visit('invented');
  const before = Object.keys(await server.metrics());
  await Promise.all(times(20, (i) => visit(`invented${i}`)));
  assert.deepEqual(Object.keys(await server.metrics()), before);
  assert.doesNotMatch(before.join(), /invented/);
});

test('the stats agree with the metrics', async (t) => {
  const server = await usedServer(t);
  const [stats, metrics] = [await server.json('/v1/stats'), await server.metrics()];
  assert.deepEqual([stats.zones, stats.chunk_size, stats.edits], [1, 16, 1]);
  assert.deepEqual([stats.bakes.total, stats.bakes.miss, stats.bakes.dirty], [4, 3, 1]);
  assert.deepEqual([stats.cache.entries, stats.cache.dirty, stats.cache.hits], [3, 1, 2]);
  assert.equal(stats.cache.bytes, metrics.isobake_cache_bytes);
  assert.equal(stats.grid_bytes, metrics.isobake_grid_bytes);
  assert.ok(Math.abs(stats.cache.hit_rate - 2 / 6) < 0.001);
  assert.ok(stats.total_bytes >= stats.cache.bytes + stats.grid_bytes);
  assert.equal(stats.canvas_equivalent_bytes, 3 * 1024 * 512 * 4);
});

test('a zone that shrinks takes the chunks that it loses out of the cache', async (t) => {
  const server = await usedServer(t);
  await server.post('/v1/zones/a/dirty', {});
  await server.putZone('a', floor(16, 16));
  const { entries, dirty } = (await server.json('/v1/stats')).cache;
  assert.deepEqual([entries, dirty], [2, 2]);
});
