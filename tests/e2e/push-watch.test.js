// `isobake push --watch`, under the ways in which editors save.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { colourAt, map, project, tileImage, tileset } from './support/push.js';
import { Command, run, scratch, startServer, until } from './support/server.js';

const ROCK = [90, 90, 90];

/** A watched project, once its first push is through. */
async function watched(t, files = project, entry = 'maps/town.tmx') {
  const server = await startServer([], { t });
  const folder = scratch(files);
  const flags = ['--server', server.url, '--zone', 'a', '--watch'];
  const command = new Command(['push', entry, ...flags], { cwd: folder });
  t.after(async () => assert.equal((await command.end('SIGINT')).status, 0, command.stderr));
  await command.printed(/pushed/);
  const at = (name) => path.join(folder, name);
  const save = (name, content) => fs.writeFileSync(at(name), content);
  const shows = (x, colour) =>
    until(
      async () => String(await colourAt(server, 'a', x)) === String(colour),
      () => `${colour} at ${x} after:\n${command.stdout}${command.stderr}`,
    );
  return { server, command, at, save, shows };
}

test('a save of the map or of its art is pushed', async (t) => {
  const { save, shows } = await watched(t);
  save('maps/town.tmx', map(20));
  await shows(20, ROCK);
  save('art/tiles/rock.png', tileImage([1, 2, 3]));
  await shows(20, [1, 2, 3]);
});

test('a save by rename is pushed, time after time', async (t) => {
  const { at, save, shows } = await watched(t);
  for (const x of [1, 2, 3]) {
    save('maps/town.tmx.new', map(x));
    if (x === 2) fs.renameSync(at('maps/town.tmx'), at('maps/town.tmx~'));
    fs.renameSync(at('maps/town.tmx.new'), at('maps/town.tmx'));
    await shows(x, ROCK);
  }
});

test('a folder that is replaced, and a link that is saved through, are followed', async (t) => {
  const { at, save, shows } = await watched(t);
  fs.cpSync(at('art'), at('next'), { recursive: true });
  save('maps/rock.png', tileImage([1, 1, 1]));
  fs.rmSync(at('next/tiles/rock.png'));
  fs.symlinkSync(at('maps/rock.png'), at('next/tiles/rock.png'));
  fs.rmSync(at('art'), { recursive: true });
  fs.renameSync(at('next'), at('art'));
  await shows(8, [1, 1, 1]);
  save('maps/rock.png', tileImage([2, 2, 2]));
  await shows(8, [2, 2, 2]);
});

test('a half-written file is reported, and the zone stays until the next save', async (t) => {
  const { command, save, shows } = await watched(t);
  save('maps/town.tmx', map(20).slice(0, 500));
  await command.printed(/town\.tmx.*waiting for the next save/);
  save('art/tiles/rock.png', tileImage([1, 2, 3]).subarray(0, 60));
  save('maps/town.tmx', map(20));
  await command.printed(/rock\.png.*waiting for the next save/);
  await shows(8, ROCK);
  save('art/tiles/rock.png', tileImage([1, 2, 3]));
  await shows(20, [1, 2, 3]);
});

test('half a spreadsheet, though valid, is not pushed while its writer has it open', async (t) => {
  const { server, command, at } = await watched(t, { 'a.csv': '1,1\n1,1\n' }, 'a.csv');
  const file = fs.openSync(at('a.csv'), 'w');
  fs.writeSync(file, '2,2\n');
  await sleep(400); // several times the pause that ends a save
  fs.writeSync(file, '3,3\n');
  fs.closeSync(file);
  await command.printed(/revision 2/);
  assert.equal((await server.get('/v1/zones/a/tiles.csv')).text, '2,2\n3,3\n');
  assert.doesNotMatch(command.stdout, /2x1/);
});

test('a file that is named before it exists is pushed when it comes', async (t) => {
  const { command, at, save, shows } = await watched(t);
  save('art/ground.tsx', tileset('tiles/grass.png', 'New\\Sand.png'));
  await command.printed(/Sand\.png.*waiting/);
  fs.mkdirSync(at('art/new'));
  save('art/new/sand.png', tileImage([200, 200, 0]));
  await shows(8, [200, 200, 0]);
});

test('a save of another file does not undo edits made on the server', async (t) => {
  const { command, save } = await watched(t);
  save('maps/notes.txt', 'later');
  save('art/unused.png', 'still not an image');
  await sleep(400);
  assert.equal(command.stdout.match(/pushed/g).length, 1);
});

test('a save while the server is down is pushed when it is back', async (t) => {
  const { server, command, save, shows } = await watched(t);
  await server.stop();
  save('maps/town.tmx', map(20));
  await command.printed(/trying again/);
  await server.start();
  await shows(20, ROCK);
});

test('a mistyped name is not waited for', async (t) => {
  const { url } = await startServer([], { t });
  const flags = ['--server', url, '--zone', 'a', '--watch'];
  const { status, stderr } = await run(['push', 'twon.tmx', ...flags], { cwd: scratch() });
  assert.equal(status, 1);
  assert.match(stderr, /twon\.tmx.*no such file/);
});
