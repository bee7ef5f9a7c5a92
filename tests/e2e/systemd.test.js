// The daemon's side of systemd's protocols: notifications, the watchdog and socket activation.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { floor, times } from './support/api.js';
import {
  Command,
  request,
  run,
  scratch,
  scratchFile,
  startServer,
  traced,
  until,
} from './support/server.js';
import { freePort } from './support/services.js';

/** Stands in for systemd. `text` is what it has been told, and `env` points a daemon at it. */
async function manager(t) {
  const socket = path.join(scratch(), 'notify');
  const receiver = spawn('socat', ['-u', `UNIX-RECV:${socket}`, '-']);
  t.after(() => receiver.kill());
  const told = {
    text: '',
    env: { NOTIFY_SOCKET: socket, WATCHDOG_USEC: '150000' },
    count: (message) => told.text.split(message).length - 1,
  };
  receiver.stdout.on('data', (text) => (told.text += text));
  await until(() => fs.existsSync(socket));
  return told;
}

test('systemd hears of the start, each reload and the stop, in order', async (t) => {
  const told = await manager(t);
  const config = scratchFile('a.conf', '');
  const server = await startServer(['--config', config], { env: told.env });
  for (const [i, text] of ['cache-bytes = 1M', 'nonsense'].entries()) {
    fs.writeFileSync(config, text);
    server.command.child.kill('SIGHUP');
    await until(() => told.count('READY=1') === i + 2);
  }
  await server.stop();
  await until(() => told.count('STOPPING=1'));

  const ready = `READY=1\nSTATUS=Serving on ${server.url}/`;
  const reloading = 'RELOADING=1\nMONOTONIC_USEC=T';
  assert.equal(
    told.text.replaceAll('WATCHDOG=1', '').replace(/USEC=\d+/g, 'USEC=T'),
    `${ready}${reloading}${ready}${reloading}${ready} (the last reload failed)` +
      'STOPPING=1\nSTATUS=Draining',
  );
});

test('the watchdog is fed only while the event loop turns', traced, async (t) => {
  const told = await manager(t);
  // The first client holds the loop up for longer than the five seconds that it is allowed.
  const stall = ['-e', 'trace=accept4', '-e', 'inject=accept4:delay_exit=7s:when=1'];
  const prefix = ['strace', '-Df', '-o', '/dev/null', ...stall];
  const server = await startServer([], { t, env: told.env, prefix });
  await until(() => told.count('WATCHDOG=1') >= 2);

  const answered = server.get('/healthz');
  const stalls = () => server.log.split('the event loop has stalled').length - 1;
  await until(() => stalls() >= 2);
  const fed = told.count('WATCHDOG=1');
  await until(() => stalls() >= 5);
  assert.equal(told.count('WATCHDOG=1'), fed);
  await answered;
  await until(() => told.count('WATCHDOG=1') > fed);
});

/** A prefix that listens on those ports. It passes on no variable that it is not told to. */
function activator(...ports) {
  const kept = Object.keys(process.env).filter((name) => /SAN_OPTIONS$|^G_SLICE$/.test(name));
  return [
    'systemd-socket-activate',
    ...ports.map((port) => `--listen=127.0.0.1:${port}`),
    ...kept.map((name) => `--setenv=${name}`),
  ];
}

// As systemd does, this holds the socket and starts a daemon each time the last has ended well.
const SUPERVISOR = `
  while sh -c 'echo "pid $$"; LISTEN_PID=$$ exec setpriv --pdeathsig KILL "$@"' - "$@"; do :; done`;

test('with socket activation, restarts under load fail no request and lose no edit', async (t) => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const prefix = [...activator(port), 'sh', '-c', SUPERVISOR, '-'];
  const unit = new Command(['serve', '--data', scratch()], { prefix });
  t.after(() => unit.end('SIGKILL'));
  await unit.printed(/Listening on/);
  assert.equal((await request(url, 'PUT', '/v1/zones/a', { body: floor(4, 1) })).status, 201);
  await unit.printed(new RegExp(`isobake: listening on ${url}/`));

  let [edits, done] = [0, false];
  const paint = async (x) => {
    const agent = x % 2 ? new http.Agent({ keepAlive: true }) : undefined;
    for (let turn = 0; !done; turn++, edits++) {
      const body = { x, y: 0, tile: turn % 2 ? 'floor' : 'wall' };
      const reply = await request(url, 'POST', '/v1/zones/a/tiles', { body, agent });
      assert.equal(reply.json.changed, 1, reply.text);
    }
    agent?.destroy();
  };
  const restart = async () => {
    for (let starts = 1; starts <= 4; starts++) {
      await until(() => unit.stdout.split('listening').length > starts);
      const before = edits;
      await until(() => edits > before + 20 || done);
      if (starts < 4) process.kill(Number(unit.stdout.match(/(?<=pid )\d+/g).at(-1)));
    }
  };
  await Promise.all([...times(4, paint), restart()].map((job) => job.finally(() => (done = true))));
  assert.equal((await request(url, 'GET', '/v1/zones/a')).json.revision, 1 + edits);
  assert.equal(unit.stderr.match(/Z stopped$/gm).length, 3);
});

test('a socket unit with two addresses is refused, with the remedy', async () => {
  const ports = [await freePort(), await freePort()];
  const ended = run(['serve', '--data', scratch()], { prefix: activator(...ports) });
  const knock = () => request(`http://127.0.0.1:${ports[0]}`, 'GET', '/healthz');
  await until(() => knock().catch(({ code }) => code !== 'ECONNREFUSED'));
  const { status, stderr } = await ended;
  assert.equal(status, 1);
  assert.match(stderr, /single ListenStream/);
});
