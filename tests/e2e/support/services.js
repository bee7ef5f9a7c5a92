// The real PostgreSQL, Varnish, nginx and Prometheus, on loopback and free ports.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';
import { root, scratch, until } from './server.js';

const execute = promisify(execFile);
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };

export async function freePort() {
  const listener = net.createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

function accepts(port) {
  const socket = net.connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** A server's process. It ends with the test file at the latest. */
class Service {
  log = '';

  async launch([program, ...args], isReady) {
    const child = (this.child = spawn(program, args.map(String), { env }));
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => (this.log += text));
    this.exited = once(child, 'close');
    await until(() => {
      assert.equal(child.exitCode, null, `${args.join(' ')} failed:\n${this.log}`);
      return isReady();
    });
    return this;
  }

  async stop(signal = 'SIGTERM') {
    this.child.kill(signal);
    await this.exited;
  }
}

export class Postgres extends Service {
  /** As tests/postgres.sh sets it. */
  static password = 'hush-hush';
  #folder = scratch();
  #databases = 0;

  /**
   * Starts it, or starts it again on the same port and data. What a killed server has written
   * outlives it without fsync, which would only slow a test.
   */
  async start({ fsync = false } = {}) {
    this.port ??= await freePort();
    const options = ['-c', 'listen_addresses=127.0.0.1', '-c', `fsync=${fsync}`];
    const command = [path.join(root, 'tests/postgres.sh'), this.#folder, this.port, ...options];
    this.log = '';
    return this.launch(command, () => /ready to accept (read-only )?connections/.test(this.log));
  }

  /** A running standby, with a copy of all that this one holds. */
  async startStandby() {
    const standby = new Postgres();
    const data = path.join(standby.#folder, 'data');
    const source = this.url('postgres');
    await execute('pg_basebackup', ['-d', source, '-D', data, '-R', '--no-sync', '-c', 'fast']);
    await execute('chown', ['-R', `--reference=${this.#folder}`, data]);
    return standby.start();
  }

  /** Without a checkpoint or a word to its clients: the next start recovers as from a crash. */
  crash() {
    return this.stop('SIGQUIT');
  }

  async sql(statement, url = this.url('postgres')) {
    const { stdout } = await execute('psql', ['-XAtq', '-c', statement, url]);
    return stdout.trim();
  }

  url(database) {
    return `postgresql://isobake:${Postgres.password}@127.0.0.1:${this.port}/${database}`;
  }

  /** The URL of a new, empty database. */
  async newDatabase() {
    const name = `maps${++this.#databases}`;
    await this.sql(`CREATE DATABASE ${name} STRATEGY FILE_COPY`);
    return this.url(name);
  }
}

/** A file of conf/, with the changes that an operator would make: {text: replacement}. */
function recipe(name, changes) {
  let text = fs.readFileSync(path.join(root, 'conf', name), 'utf8');
  for (const [from, to] of Object.entries(changes)) {
    assert.ok(text.includes(from), `conf/${name} lacks ${from}`);
    text = text.replaceAll(from, to);
  }
  return text;
}

function addresses([first, second]) {
  return {
    '127.0.0.1:8081': `127.0.0.1:${first.port}`,
    '127.0.0.1:8082': `127.0.0.1:${second.port}`,
  };
}

const WITH_PARENT = ['setpriv', '--pdeathsig', 'TERM'];

/** conf/isobake.vcl in front of two daemons. Its limit on a reply's time is a second. */
export async function startVarnish(nodes, changes = {}) {
  const vcl = recipe('isobake.vcl', { ...addresses(nodes), ...changes });
  const folder = scratch({ 'isobake.vcl': vcl });
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const command = [
    ...[...WITH_PARENT, 'varnishd', '-F', '-j', 'none', '-T', 'none', '-s', 'malloc,32m'],
    ...['-n', path.join(folder, 'work'), '-f', path.join(folder, 'isobake.vcl')],
    ...['-a', `127.0.0.1:${port}`, '-p', 'vsl_space=1m', '-p', 'thread_pool_min=20'],
    ...['-p', 'send_timeout=1'],
  ];
  return Object.assign(await new Service().launch(command, () => accepts(port)), { port, url });
}

/** conf/nginx.conf in front of those, with a new certificate for 127.0.0.1. */
export async function startNginx(varnish, nodes, changes = {}) {
  const folder = scratch();
  const file = (name) => path.join(folder, name);
  await execute('openssl', [
    ...['req', '-x509', '-newkey', 'ed25519', '-nodes', '-subj', '/CN=isobake'],
    ...['-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', file('key'), '-out', file('cert')],
  ]);
  const port = await freePort();
  const site = recipe('nginx.conf', {
    ...changes,
    ...addresses(nodes),
    '127.0.0.1:6081': `127.0.0.1:${varnish.port}`,
    'listen 443': `listen 127.0.0.1:${port}`,
    '/etc/ssl/certs/isobake.pem': file('cert'),
    '/etc/ssl/private/isobake.key': file('key'),
    '/var/log/nginx/isobake.log': file('access.log'),
  });
  const spools = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  fs.writeFileSync(
    file('nginx.conf'),
    `daemon off; master_process off; pid ${file('pid')}; error_log stderr; events {}
     http { access_log off; ${spools.map((use) => `${use}_temp_path ${file(use)};`).join(' ')}
     ${site} }`,
  );
  const command = [...WITH_PARENT, 'nginx', '-e', 'stderr', '-p', folder, '-c', file('nginx.conf')];
  return Object.assign(await new Service().launch(command, () => accepts(port)), {
    url: `https://127.0.0.1:${port}`,
    certificate: fs.readFileSync(file('cert')),
    accessLog: () => fs.readFileSync(file('access.log'), 'utf8'),
  });
}

/** Prometheus with that configuration, given as an object. */
export async function startPrometheus(config) {
  const folder = scratch({ 'prometheus.yml': JSON.stringify(config) });
  const address = `127.0.0.1:${await freePort()}`;
  const command = [
    ...[...WITH_PARENT, 'prometheus', `--config.file=${folder}/prometheus.yml`],
    ...[`--storage.tsdb.path=${folder}/data`, `--web.listen-address=${address}`],
  ];
  const service = new Service();
  await service.launch(command, () => service.log.includes('ready to receive web requests'));
  return Object.assign(service, { url: `http://${address}` });
}

/** The network between a daemon and PostgreSQL, with faults that a test can switch on. */
export class Wire {
  /** Passes the next COMMIT on, and breaks the connection in place of the answer. */
  cutsNextCommit = false;
  /** Swallows what listeners are told. */
  dropsNotices = false;
  /** While this is a promise, nothing reaches the database until it resolves. */
  stall;
  /** How many messages have met a stall. */
  stalled = 0;
  #listener;

  /** Gives the URL by which a daemon reaches that database through this wire. */
  async open(databaseUrl) {
    const url = new URL(databaseUrl);
    const port = Number(url.port);
    this.#listener = net.createServer({ noDelay: true }, (daemon) => this.#join(daemon, port));
    await once(this.#listener.listen(0, '127.0.0.1').unref(), 'listening');
    url.port = this.#listener.address().port;
    return url.href;
  }

  #join(daemon, port) {
    const database = net.connect({ port, host: '127.0.0.1', noDelay: true });
    let [listens, doomed] = [false, false];
    daemon.on('data', async (bytes) => {
      if (this.stall) this.stalled++;
      await this.stall;
      if (this.cutsNextCommit && bytes.includes('COMMIT\0')) {
        [doomed, this.cutsNextCommit] = [true, false];
      }
      database.write(bytes);
    });
    database.on('data', (bytes) => {
      if (doomed) daemon.destroy();
      else if (!(listens && this.dropsNotices)) daemon.write(bytes);
      listens ||= bytes.includes('LISTEN\0');
    });
    for (const [socket, other] of [
      [daemon, database],
      [database, daemon],
    ]) {
      socket.on('error', () => {}).on('close', () => other.end());
    }
  }
}
