// The alert rules and the dashboard in conf/, with a real Prometheus.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { request, root, scratchFile, startServer, until } from './support/server.js';
import { startPrometheus } from './support/services.js';

const RULES = path.join(root, 'conf/prometheus-alerts.yml');
const CASES = path.join(root, 'tests/e2e/prometheus-alerts.test.yml');
const DASHBOARD = path.join(root, 'conf/grafana-dashboard.json');
const MANUAL = path.join(root, 'docs/operations.md');

function found(file, pattern) {
  return [...new Set(fs.readFileSync(file, 'utf8').match(pattern))].sort();
}

test('the alert rules pass their cases, and each has a case and a row in the manual', () => {
  for (const args of [['check', 'rules', RULES], ['test', 'rules', CASES]]) {
    const result = spawnSync('promtool', args, { encoding: 'utf8' });
    assert.equal(result.status, 0, result.error ?? result.stdout + result.stderr);
  }
  const alerts = found(RULES, /(?<=alert: )\w+/g);
  assert.deepEqual(found(CASES, /(?<=alertname: )\w+/g), alerts);
  assert.deepEqual(found(MANUAL, /(?<=^\| `)Isobake\w+/gm), alerts);
});

test('the manual lists the metrics, and the rules and the dashboard use no other', async (t) => {
  const server = await startServer([], { t });
  const families = (await server.get('/metrics')).text.match(/(?<=^# TYPE )\w+/gm).sort();
  assert.deepEqual(found(MANUAL, /(?<=^\| `)(isobake|process)_\w+/gm), families);
  for (const file of [RULES, DASHBOARD]) {
    const used = found(file, /\b(isobake|process)_\w+/g);
    assert.ok(used.length > 0);
    assert.deepEqual(used.filter((name) => !families.includes(name.replace(/_(bucket|count)$/, ''))), []);
  }
});

test('Prometheus scrapes a private daemon, fills every panel and notices a stop', async (t) => {
  const token = 'a-token-for-prometheus';
  const tokens = scratchFile('tokens', token);
  const flags = ['--demo', '--private-reads', '--token-file', tokens];
  const server = await startServer(flags, { token });
  const prometheus = await startPrometheus({
    global: { scrape_interval: '200ms', evaluation_interval: '200ms' },
    rule_files: [RULES],
    scrape_configs: [
      {
        job_name: 'isobake',
        authorization: { credentials_file: tokens },
        static_configs: [{ targets: [`127.0.0.1:${server.port}`] }],
      },
    ],
  });
  t.after(() => prometheus.stop());
  const ask = async (target) => {
    const reply = await request(prometheus.url, 'GET', `/api/v1/${target}`);
    assert.equal(reply.status, 200, reply.text);
    return reply.json.data;
  };

  const { panels } = JSON.parse(fs.readFileSync(DASHBOARD));
  const queries = panels.flatMap(({ targets = [] }) => targets.map(({ expr }) => expr));
  assert.ok(queries.length > 0);
  let turn = 0;
  for (const query of queries) {
    const filled = query.replaceAll('$instance', '.+').replaceAll('$__rate_interval', '1m');
    await until(async () => {
      await server.edit('demo', { x: 0, y: 0, tile: 1 + (turn++ % 2) });
      await server.bytes('/v1/zones/demo/chunks/0/0.png');
      const { result } = await ask(`query?query=${encodeURIComponent(filled)}`);
      return result.some(({ value }) => Number.isFinite(Number(value[1])));
    }, query);
  }

  await server.stop();
  const isDown = ({ labels }) => labels.alertname === 'IsobakeDown';
  await until(async () => (await ask('alerts')).alerts.some(isDown));
  const [{ rules }] = (await ask('rules')).groups;
  assert.deepEqual(rules.filter(({ lastError }) => lastError), []);
});
