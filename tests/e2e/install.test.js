// `make install`, the units that it puts in place, and the daemon against their sandbox.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { before, test } from 'node:test';
import { floor } from './support/api.js';
import { binary, root, scratch, scratchFile, startServer, traced } from './support/server.js';

const prefix = scratch();
const CONFIG = 'etc/isobake/isobake.conf';
const SERVICE = path.join(prefix, 'lib/systemd/system/isobake.service');
const SOCKET = path.join(prefix, 'lib/systemd/system/isobake.socket');

function make(target, folder) {
  execFileSync('make', ['-s', '-C', path.dirname(binary), target, `prefix=${folder}`]);
}

function filesIn(folder) {
  const names = fs.readdirSync(folder, { recursive: true });
  return names.filter((name) => fs.statSync(path.join(folder, name)).isFile()).sort();
}

function analyze(...args) {
  const result = spawnSync('systemd-analyze', args, { encoding: 'utf8' });
  assert.equal(result.status, 0, result.error ?? result.stdout + result.stderr);
  return result;
}

/** Each value of a key in the service unit. */
function unitValues(key) {
  const text = fs.readFileSync(SERVICE, 'utf8').replaceAll('\\\n', ' ');
  return text.match(new RegExp(`(?<=^${key}=).*`, 'gm'));
}

/** The system calls in a group such as @system-service. */
function callsIn(name) {
  if (!name.startsWith('@')) return [name];
  return analyze('syscall-filter', name).stdout.match(/(?<=^ +)@?[\w-]+$/gm).flatMap(callsIn);
}

function allowedCalls() {
  const allowed = new Set();
  for (const filter of unitValues('SystemCallFilter')) {
    for (const call of filter.replace('~', '').split(' ').flatMap(callsIn)) {
      if (filter.startsWith('~')) allowed.delete(call);
      else allowed.add(call);
    }
  }
  return allowed;
}

before(() => make('install', prefix));

test('the binary, the units, the settings and the manual go under the prefix', () => {
  const files = filesIn(prefix);
  const units = [SERVICE, SOCKET].map((unit) => path.relative(prefix, unit));
  const manual = 'share/man/man1/isobake.1';
  for (const name of ['bin/isobake', CONFIG, manual, ...units]) {
    assert.ok(files.includes(name), name);
  }
  assert.deepEqual(unitValues('ExecStart'), [
    `${prefix}/bin/isobake serve --config ${prefix}/${CONFIG}`,
  ]);
  for (const name of [manual, ...units]) {
    assert.doesNotMatch(fs.readFileSync(path.join(prefix, name), 'utf8'), /\/usr\/local/);
  }
});

test('edited settings outlive another install and an uninstall, and nothing else does', () => {
  const folder = scratch({ [CONFIG]: 'demo = true\n' });
  make('install', folder);
  make('uninstall', folder);
  assert.deepEqual(filesIn(folder), [CONFIG]);
  assert.equal(fs.readFileSync(path.join(folder, CONFIG), 'utf8'), 'demo = true\n');
});

test('the units verify, and the exposure is 1.5 or less', () => {
  const { stderr } = analyze('verify', '--man=no', '--recursive-errors=yes', SERVICE, SOCKET);
  assert.doesNotMatch(stderr, /isobake/);
  analyze('security', '--offline=true', '--threshold=15', SERVICE);
});

test('the check before a reload fails on a bad file, but not for want of the credential', (t) => {
  const config = path.join(prefix, CONFIG);
  t.after(() => fs.writeFileSync(config, ''));
  const check = (text) => {
    fs.writeFileSync(config, text);
    const { status, stdout } = spawnSync(unitValues('ExecReload')[0], { shell: true });
    return [status, String(stdout)];
  };
  assert.deepEqual(check('private-reads = true'), [0, '']);
  assert.deepEqual(check('private-reads = perhaps'), [1, '']);
});

async function useEverything(server) {
  await server.putZone('a', floor(40, 40));
  const events = await server.events('a');
  await server.edit('a', { x: 1, y: 1, tile: 'wall' });
  await events.next();
  const zone = ['chunks/0/0.png', 'preview.png?width=200', 'tiles.csv', 'export.zip', 'history'];
  const own = ['', 'page/leaflet.js', 'client.js', 'metrics', 'v1/stats', 'v1/biomes/forest'];
  for (const target of [...zone.map((name) => `v1/zones/demo/${name}`), ...own]) {
    await server.bytes(`/${target}`);
  }
  await server.delete('/v1/zones/a');
  server.command.child.kill('SIGHUP');
  await server.command.printed(/reloaded/);
  await server.stop();
}

test('the installed daemon fits its sandbox, and needs no checkout', traced, async () => {
  const trace = scratchFile('trace', '');
  const token = 'a-token-for-the-tests';
  const server = await startServer(['--demo', '--access-log', '--config', `${prefix}/${CONFIG}`], {
    program: path.join(prefix, 'bin/isobake'),
    prefix: ['strace', '-Df', '-o', trace],
    env: { CREDENTIALS_DIRECTORY: scratch({ 'isobake.tokens': token }) },
    cwd: '/',
    token,
  });
  await useEverything(server);

  const text = fs.readFileSync(trace, 'utf8');
  const found = (pattern) => [...new Set(text.match(pattern))];
  const calls = found(/(?<=^\d+ +)\w+(?=\()/gm);
  assert.ok(calls.includes('accept4') && calls.includes('exit_group'), calls.join());
  const allowed = allowedCalls();
  if (process.getuid() === 0) allowed.add('fchown'); // SQLite calls it only as root
  assert.deepEqual(calls.filter((call) => !allowed.has(call)), []);

  const [families] = unitValues('RestrictAddressFamilies');
  assert.deepEqual(found(/(?<= socket\()\w+/g).filter((name) => !families.includes(name)), []);
  assert.deepEqual(found(/^.*(PROT_WRITE\|PROT_EXEC|mprotect.*PROT_EXEC).*/gm), []);
  const written = found(/(?<=openat\(AT_FDCWD, ")[^"]*(?=", O_(WRONLY|RDWR))/g);
  assert.ok(written.length > 0);
  assert.deepEqual(written.filter((name) => !name.startsWith(server.data)), []);
  assert.deepEqual(found(/(?<=AT_FDCWD, ")[^"]*/g).filter((name) => name.startsWith(root)), []);
});
