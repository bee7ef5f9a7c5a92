// What `isobake push` does about a zone that is there, and that may have been painted on.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { colourAt, map, project } from './support/push.js';
import { Command, run, scratch, startServer } from './support/server.js';

const [GRASS, ROCK] = [[0, 200, 0], [90, 90, 90]];

const server = await startServer();
after(() => server.stop());

/** A project that has been pushed once, with its rock at x = 8. */
async function pushed(zone) {
  const cwd = scratch(project);
  const command = ['push', 'maps/town.tmx', '--server', server.url, '--zone', zone];
  const push = (...flags) => run([...command, ...flags], { cwd });
  assert.equal((await push()).status, 0);
  return {
    push,
    start: (...flags) => new Command([...command, ...flags], { cwd }),
    moveRock: (x) => fs.writeFileSync(path.join(cwd, 'maps/town.tmx'), map(x)),
    paint: (x, tile) => server.edit(zone, { x, y: 8, tile }),
    colours: (...xs) => Promise.all(xs.map((x) => colourAt(server, zone, x))),
  };
}

test('the same files again make no revision and no event', async (t) => {
  const { push, paint } = await pushed('same');
  const events = await server.events('same', { 'last-event-id': 1 });
  t.after(() => events.close());
  assert.match((await push()).stdout, /revision 1, 0 chunks changed \(already up to date\)/);
  await paint(20, 2);
  const { id, event } = await events.next();
  assert.deepEqual([id, event], ['2', 'edit']);
});

test('a push says how many painted tiles it discards, and where they still are', async () => {
  const { push, paint, moveRock, colours } = await pushed('plain');
  await paint(20, 2);
  await paint(21, 2);
  moveRock(9);
  const { status, stderr } = await push();
  assert.equal(status, 0);
  assert.match(stderr, /discarded 2 tiles painted on the server; revision 3 of plain holds them/);
  assert.deepEqual(await colours(9, 20), [ROCK, GRASS]);
  moveRock(10);
  assert.equal((await push()).stderr, '');
});

test('--merge keeps painted tiles, save after save with --watch', async (t) => {
  const { start, paint, moveRock, colours } = await pushed('watched');
  await paint(20, 2);
  const command = start('--merge', '--watch');
  t.after(() => command.end('SIGINT'));
  await command.printed(/revision 2, .*1 painted tile kept \(already up to date\)/);
  moveRock(9);
  await command.printed(/revision 3, .*1 painted tile kept/);
  await paint(21, 2);
  moveRock(10);
  await command.printed(/revision 5, .*2 painted tiles kept/);
  assert.deepEqual(await colours(8, 9, 10, 20, 21), [GRASS, GRASS, ROCK, ROCK, ROCK]);
});

test('a tile that both sides changed stops a merge, until one is preferred', async () => {
  for (const [side, expected] of [['files', ROCK], ['server', [0, 0, 0]]]) {
    const { push, paint, moveRock, colours } = await pushed(side);
    await paint(9, 0);
    await paint(20, 2);
    moveRock(9);
    const { status, stderr } = await push('--merge');
    assert.equal(status, 1);
    assert.match(stderr, /disagree on 1 painted tile: \(9, 8\) on ground; nothing .* --prefer/);
    assert.deepEqual(await colours(8), [ROCK]);
    assert.equal((await push('--merge', '--prefer', side)).status, 0);
    assert.deepEqual(await colours(8, 9, 20), [GRASS, expected, ROCK]);
  }
});

test('--prefer needs --merge, and a side', async () => {
  const { push } = await pushed('usage');
  assert.match((await push('--prefer', 'files')).stderr, /--prefer needs --merge/);
  assert.match((await push('--merge', '--prefer', 'me')).stderr, /files or server/);
});
