// The SQLite store on a small disk of its own, and in folders that it cannot use.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { assertProblem, floor, form } from './support/api.js';
import { Command, run, scratch, startServer, traced, until } from './support/server.js';

const MIB = 1 << 20;
const PRIVATE_MOUNTS = ['unshare', '--map-root-user', '--mount'];
const mounts = {
  skip:
    spawnSync(PRIVATE_MOUNTS[0], [...PRIVATE_MOUNTS.slice(1), 'true']).status !== 0 &&
    'this system lets no test mount a disk',
};

/** A daemon on a new disk of 8 MiB. `disk` is its data folder, as this process can reach it. */
async function startOnSmallDisk(t, flags = []) {
  const data = scratch();
  const script = 'mount -t tmpfs -o size=8m disk "$0" && echo mounted && exec cat';
  const holder = new Command(['-c', script, data], { prefix: PRIVATE_MOUNTS, program: 'sh' });
  await holder.printed(/mounted/);
  const { pid } = holder.child;
  const prefix = ['nsenter', `--target=${pid}`, '--user', '--mount', '--preserve-credentials'];
  const server = await startServer(flags, { t, data, prefix });
  t.after(() => holder.end());
  const disk = `/proc/${pid}/root${data}`;
  const free = () => fs.statfsSync(disk).bavail * fs.statfsSync(disk).bsize;
  const fillUp = () =>
    assert.throws(() => fs.appendFileSync(`${disk}/other`, Buffer.alloc(8 * MIB)), /ENOSPC/);
  return { server, free, fillUp };
}

/** Uploads a map whose sheet is noise, and takes about that many bytes. */
function putNoise(server, zone, bytes) {
  const sheet = new PNG({ width: 512, height: 32 * Math.ceil(bytes / (512 * 32 * 4)) });
  sheet.data = randomBytes(sheet.data.length);
  const sizes = { tilewidth: 64, tileheight: 32 };
  const map = {
    ...{ type: 'map', orientation: 'isometric', width: 1, height: 1, ...sizes },
    tilesets: [{ firstgid: 1, name: 'noise', image: 'noise.png', ...sizes }],
    layers: [{ type: 'tilelayer', name: 'ground', width: 1, height: 1, data: [1] }],
  };
  const png = PNG.sync.write(sheet, { deflateLevel: 0, filterType: 0 });
  const files = { 'map.tmj': JSON.stringify(map), 'noise.png': png };
  return server.put(`/v1/zones/${zone}`, ...form(files));
}

const isReady = async (server) => (await server.get('/readyz')).status === 200;

test('an upload that is larger than the disk gives its room back', mounts, async (t) => {
  const { server, free } = await startOnSmallDisk(t);
  await server.putZone('a', floor(8, 8));
  const before = free();
  assertProblem(await putNoise(server, 'huge', 9 * MIB), 507, /disk is full/);
  assert.ok(free() > before - MIB / 4, `${free()} of ${before} bytes are free`);
  await server.edit('a', { x: 0, y: 0, tile: 'wall' });
  assert.equal((await putNoise(server, 'modest', 2 * MIB)).status, 201);
});

test('deleting zones frees a disk that uploads have filled', mounts, async (t) => {
  const { server, free } = await startOnSmallDisk(t);
  let count = 0;
  for (const bytes of [MIB / 2, 1]) {
    while ((await putNoise(server, `z${count}`, bytes)).status === 201) count++;
  }
  assert.ok(count >= 12, `${count} zones fitted`);
  assertProblem(await putNoise(server, 'more', MIB / 2), 507);
  for (const zone of ['z0', 'z1', 'z2']) {
    assert.equal((await server.delete(`/v1/zones/${zone}`)).status, 204);
  }
  assert.ok(free() > MIB, `${free()} bytes are free`);
  assert.equal((await putNoise(server, 'more', MIB / 2)).status, 201);
  await server.kill();
  assert.equal((await (await server.start()).json('/v1/zones')).zones.length, count - 2);
});

test('on a disk that another program fills, a daemon starts and deletes', mounts, async (t) => {
  const { server, free, fillUp } = await startOnSmallDisk(t);
  for (const zone of ['a', 'b']) assert.equal((await putNoise(server, zone, MIB)).status, 201);
  await server.kill();
  for (const zone of ['a', 'b']) {
    fillUp();
    await server.start();
    fillUp();
    assert.equal(free(), 0);
    assert.equal((await server.delete(`/v1/zones/${zone}`)).status, 204);
    await until(() => isReady(server));
    await server.putZone(zone, floor(8, 8));
    assert.equal((await server.json(`/v1/zones/${zone}/history`)).revisions[0].action, 'create');
    await server.stop();
  }
});

test('old history is folded on a full disk, which frees it', mounts, async (t) => {
  const { server, free, fillUp } = await startOnSmallDisk(t, ['--history', '1']);
  for (let revision = 1; revision <= 15; revision++) await putNoise(server, 'a', MIB / 4);
  await server.restart();
  fillUp();
  assert.equal((await server.edit('a', { x: 0, y: 0, tile: 2 })).revision, 16);
  await until(() => free() > 3 * MIB);
});

for (const [call, status, detail] of [
  ['pwrite64', 503, /^SQLite: disk I\/O error/],
  ['fdatasync', 504, /may or may not have been stored/],
]) {
  test(`a commit whose ${call} fails gets ${status}, and the store recovers`, traced, async (t) => {
    const data = fs.realpathSync(scratch());
    const [log, failing] = ['isobake.db-wal', 'failing'].map((name) => path.join(data, name));
    // The fault lasts for as long as the log has that other name.
    const fault = ['-P', failing, '-e', `trace=${call}`, '-e', `inject=${call}:error=EIO`];
    const prefix = ['strace', '-Df', '-o', '/dev/null', ...fault];
    const server = await startServer([], { t, data, prefix });
    await server.putZone('a', floor(8, 8));
    const wall = { x: 0, y: 0, tile: 'wall' };

    fs.renameSync(log, failing);
    assertProblem(await server.post('/v1/zones/a/tiles', wall), status, detail);
    fs.renameSync(failing, log);

    await until(() => isReady(server));
    assert.equal((await server.edit('a', wall)).revision, 2);
    await server.restart();
    assert.equal((await server.json('/v1/zones/a')).revision, 2);
  });
}

test('a folder or a store that cannot be written stops the start', mounts, async () => {
  const server = await startServer(['--demo']);
  await server.stop();
  for (const locked of [server.data, path.join(server.data, 'isobake.db')]) {
    const script = 'mount -o bind,ro "$0" "$0" && exec "$@"';
    const prefix = [...PRIVATE_MOUNTS, 'sh', '-c', script, locked];
    const args = ['serve', '--listen', '127.0.0.1:0', '--data', server.data];
    const { status, stderr } = await run(args, { prefix });
    assert.equal(status, 1);
    assert.match(stderr, /cannot write to .*Read-only file system/);
    assert.ok(stderr.includes(`the data folder ${server.data}`), stderr);
  }
});
