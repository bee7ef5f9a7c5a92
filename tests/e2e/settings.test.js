// The configuration file, the flags, the token file and --check-config.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root, run, scratch, scratchFile, startServer } from './support/server.js';

const TOKEN = '3f9c1b7d5e2a48c6b0d1';
const read = (name) => fs.readFileSync(path.join(root, name), 'utf8');

/** What --check-config prints, as {key: value}, with null for a setting that is not set. */
async function effective(flags, options) {
  const { status, stdout, stderr } = await run(['serve', '--check-config', ...flags], options);
  assert.equal(status, 0, stderr);
  const lines = stdout.matchAll(/^(?:# )?([a-z-]+) (?:= (.*)|is not set)$/gm);
  return Object.fromEntries([...lines].map(([, key, value]) => [key, value ?? null]));
}

test('settings come from the file, and flags win wherever they stand', async (t) => {
  const config = scratchFile('a.conf', 'demo = yes\nchunk-size = 8\ncache-bytes = 2M\n');
  const server = await startServer(['--cache-bytes', '3M', '--config', config], { t });
  const stats = await server.json('/v1/stats');
  assert.deepEqual([stats.zones, stats.chunk_size, stats.cache.limit_bytes], [1, 8, 3 << 20]);
});

test('a flag turns a switch off, and replaces a list', async () => {
  const config = scratchFile('a.conf', 'demo = on\nallow-origin = https://a.example\n');
  const origins = ['--allow-origin', 'https://b.example', '--allow-origin', 'https://c.example'];
  const settings = await effective(['--config', config, '--demo=false', ...origins]);
  assert.equal(settings.demo, 'false');
  assert.equal(settings['allow-origin'], 'https://b.example https://c.example');
});

test('a mistake stops the start and the check, and names its file and line', async () => {
  const mistakes = [
    [{ 'a.conf': '# Title\n\ncache-byte = 1M\n' }, /a\.conf:3: unknown key "cache-byte"/],
    [{ 'a.conf': 'demo = on\nchunk-size = 12\n' }, /a\.conf:2: chunk-size is "12"; it must be 16/],
    [{ 'a.conf': 'token-file = t', t: `${TOKEN}\nanna:${TOKEN}` }, /t:2: a token cannot hold :/],
    [{ 'a.conf': 'token-file = t', t: `anna=${TOKEN}` }, /t:1: a token cannot hold =/],
    [{ 'a.conf': 'token-file = t', t: `anna "${TOKEN}"` }, /t:1: a token cannot hold "/],
    [{ 'a.conf': 'token-file = t', t: Buffer.from(TOKEN, 'utf16le') }, /t:1: this is UTF-16/],
    [{ 'a.conf': 'token-file = t', t: '# Nobody yet\n' }, /t holds no token/],
    [{ 'a.conf': 'biomes = art', 'art/ice.json': '{\n"tiles": [,]}' }, /ice\.json.*line 2/],
  ];
  for (const [files, message] of mistakes) {
    for (const mode of ['--check-config', '--listen=127.0.0.1:0']) {
      const args = ['serve', '--config', 'a.conf', '--data', 'data', mode];
      const { status, stdout, stderr } = await run(args, { cwd: scratch(files) });
      assert.deepEqual([status, stdout], [1, ''], stderr);
      assert.match(stderr, message);
      assert.ok(!stderr.includes(TOKEN));
    }
  }
});

test('a token file reads the same however it was typed or saved', async (t) => {
  const spellings = [
    `\ufeffanna ${TOKEN}\r\n`,
    `# Team\r\ranna ${TOKEN}\rb2b2b2b2b2b2b2b2b2==\r`,
    `; Team\n  anna\t${TOKEN}  # until May`,
    `anna\u00a0${TOKEN}\n`,
    `anna: ${TOKEN}\n`,
    `anna = ${TOKEN}\n`,
  ];
  for (const text of spellings) {
    const server = await startServer(['--token-file', scratchFile('t', text)], { t, token: TOKEN });
    assert.equal((await server.json('/v1/access')).name, 'anna', text);
    assert.doesNotMatch(server.log, /warning/);
  }
});

test('a heading that reads as a token is warned of', async () => {
  const file = scratchFile('t', `\nOur secrets\nanna ${TOKEN}\n`);
  const { status, stderr } = await run(['serve', '--check-config', '--token-file', file]);
  assert.equal(status, 0);
  assert.match(stderr, /warning: .*t:2: .*easy to guess/);
  assert.doesNotMatch(stderr, /secrets/);
});

test('--check-config leaves the port and the store alone, and hides the password', async (t) => {
  const server = await startServer([], { t });
  await effective(['--listen', `127.0.0.1:${server.port}`, '--data', server.data]);
  const cwd = scratch();
  const flags = ['--data', 'new', '--database', 'postgresql://me:hunter2@127.0.0.1/maps'];
  assert.doesNotMatch((await effective(flags, { cwd })).database, /hunter2/);
  assert.deepEqual(fs.readdirSync(cwd), []);
});

test('the folders that systemd and XDG name are the defaults', async () => {
  const credentials = scratch({ 'isobake.tokens': TOKEN });
  const env = { HOME: '/home/a', XDG_STATE_HOME: '', STATE_DIRECTORY: '' };
  const given = (more) => effective([], { env: { ...env, ...more } });
  assert.equal((await given({})).data, '/home/a/.local/state/isobake');
  assert.equal((await given({ XDG_STATE_HOME: '/x' })).data, '/x/isobake');
  assert.equal((await given({ XDG_STATE_HOME: '/x', STATE_DIRECTORY: '/s:/t' })).data, '/s');
  assert.equal((await given({ CREDENTIALS_DIRECTORY: scratch() }))['token-file'], null);
  assert.equal(
    (await given({ CREDENTIALS_DIRECTORY: credentials }))['token-file'],
    path.join(credentials, 'isobake.tokens'),
  );
  const forReaders = scratch({ 'isobake.read-tokens': TOKEN });
  const { 'read-token-file': readers } = await given({ CREDENTIALS_DIRECTORY: forReaders });
  assert.equal(readers, path.join(forReaders, 'isobake.read-tokens'));
});

test('conf/isobake.conf and the reference hold every setting, with its default', async () => {
  const defaults = await effective([]);
  const keys = Object.keys(defaults).sort();
  assert.deepEqual(await effective(['--config', path.join(root, 'conf/isobake.conf')]), defaults);

  const lines = [...read('conf/isobake.conf').matchAll(/(example:\n)?^#([a-z-]+) = (.*)$/gm)];
  assert.deepEqual(lines.map(([, , key]) => key).sort(), keys);
  for (const [, isExample, key, value] of lines) {
    if (!isExample) assert.equal(value, defaults[key], key);
  }
  const rows = [...read('docs/settings.md').matchAll(/^\| `([a-z-]+)` \| (?:`(.*?)`)?/gm)];
  assert.deepEqual(rows.map(([, key]) => key).sort(), keys);
  for (const [, key, value] of rows) {
    if (value) assert.equal(value, defaults[key], key);
  }
});
