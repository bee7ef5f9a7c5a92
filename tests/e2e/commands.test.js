// What every command has in common: help, exit statuses, and a manual that tells the truth.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root, run, scratch, startServer } from './support/server.js';

const COMMANDS = ['serve', 'push', 'render', 'diff', 'pack', 'backup', 'restore'];
const MANUAL = path.join(root, 'docs/isobake.1');

function flagsIn(text) {
  return [...new Set(text.match(/(?<=--)[a-z][a-z-]*/g))].filter((flag) => flag !== 'help').sort();
}

test('--help lists the commands, and --version gives the version', async () => {
  const help = await run(['--help']);
  assert.equal(help.status, 0);
  assert.deepEqual(help.stdout.match(/(?<=^ {2})\w+/gm), COMMANDS);
  const version = await run(['--version']);
  assert.equal(version.status, 0);
  assert.match(version.stdout, /^isobake \d+\.\d+\.\d+\n$/);
});

for (const command of COMMANDS) {
  test(`${command} --help and the manual list the same options`, async () => {
    const { status, stdout, stderr } = await run([command, '--help']);
    assert.deepEqual([status, stderr], [0, '']);
    const sections = fs.readFileSync(MANUAL, 'utf8').replaceAll('\\-', '-').split(/^\.SH /m);
    const section = (title) => sections.find((text) => text.startsWith(`${title}\n`));
    const own = section(command.toUpperCase());
    const shared = own.match(/options under .*/)?.[0].match(/(?<=\\fB)[A-Z ]+/g) ?? [];
    const tags = [own, ...shared.map(section)].join('').match(/(?<=^\.TP\n).*/gm).join(' ');
    assert.deepEqual(flagsIn(tags), flagsIn(stdout));
  });
}

test('the manual formats without a warning', () => {
  const { status, stderr } = spawnSync('groff', ['-man', '-ww', '-z', MANUAL]);
  assert.deepEqual([status, String(stderr)], [0, '']);
});

test('wrong usage exits with 2 and names the mistake', async () => {
  const mistakes = [
    [[], /Usage: isobake COMMAND/],
    [['server'], /"server" is not a command/],
    ...COMMANDS.map((command) => [[command, '--colour'], /--colour/]),
    [['serve', 'now'], /unexpected argument "now"/],
    [['serve', '--listen'], /--listen/],
    [['serve', '--listen', '8080'], /--listen is "8080"; it must be HOST:PORT/],
    [['serve', '--chunk-size', '12'], /--chunk-size is "12"; it must be 16 or 8/],
    [['serve', '--cache-bytes', '1.5G'], /--cache-bytes is "1.5G"/],
    [['push', 'a.csv', '--zone', 'a'], /--server/],
    [['render', 'a.csv'], /-o/],
    [['backup'], /-o/],
    [['restore'], /FILE|backup/],
  ];
  for (const [args, message] of mistakes) {
    const { status, stdout, stderr } = await run(args);
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
    assert.match(stderr, message);
  }
});

test('a failure exits with 1 and names the cause', async (t) => {
  const server = await startServer([], { t });
  const serve = ['serve', '--data', 'data', '--listen'];
  const failures = [
    [[...serve, `127.0.0.1:${server.port}`], /cannot listen on .*in use.*--listen/],
    [[...serve, '127.0.0.1:0', '--config', 'absent.conf'], /absent\.conf.*No such file/],
    [[...serve, '127.0.0.1:0', '--token-file', 'absent'], /absent.*No such file/],
    [[...serve, '127.0.0.1:0', '--biomes', 'absent'], /absent.*No such file/],
    [[...serve, '127.0.0.1:0', '--private-reads'], /private-reads needs token-file/],
    [['push', 'absent.csv', '--server', server.url, '--zone', 'a'], /absent\.csv/],
    [['render', 'absent.csv', '-o', 'a.png'], /absent\.csv/],
    [['backup', '--data', 'absent', '-o', 'a.db'], /absent/],
    [['restore', 'absent.db', '--data', 'data'], /absent\.db/],
  ];
  for (const [args, message] of failures) {
    const cwd = scratch();
    const { status, stdout, stderr } = await run(args, { cwd });
    assert.deepEqual([status, stdout, fs.readdirSync(cwd)], [1, '', []], args.join(' '));
    assert.match(stderr, message);
  }
});

test('a misplaced database URL does not show its password', async () => {
  const url = 'postgresql://me:hunter2@127.0.0.1/maps';
  for (const args of [[url], [`--database=${url}`], ['serve', url], ['serve', `--db=${url}`]]) {
    const { status, stderr } = await run(args);
    assert.equal(status, 2);
    assert.doesNotMatch(stderr, /hunter2/);
  }
});
