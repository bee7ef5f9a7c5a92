// Runs the real binary for a test, and talks to it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';

export const root = fileURLToPath(new URL('../../..', import.meta.url));
export const binary = path.resolve(process.env.ISOBAKE ?? path.join(root, 'build/isobake'));
export const sanitized = Boolean(process.env.ISOBAKE_SANITIZER);
/** The options of a test that runs the daemon under strace. */
export const traced = { skip: sanitized && 'LeakSanitizer does not run under strace' };

// Only a failing test waits this long.
const PATIENCE_MS = 60_000;

const children = new Set();
const folders = [];
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  for (const folder of folders) fs.rmSync(folder, { recursive: true, force: true });
});

/** A new folder that holds `files` ({path: content}). It goes when the test file ends. */
export function scratch(files = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'isobake-test-'));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** The path of a new file with that content. */
export function scratchFile(name, content) {
  return path.join(scratch({ [name]: content }), name);
}

/** Polls until `probe` gives something truthy, and returns that. `what` may be a function. */
export async function until(probe, what = String(probe)) {
  const deadline = Date.now() + PATIENCE_MS;
  for (let pause = 2; Date.now() < deadline; pause = Math.min(2 * pause, 50)) {
    const result = await probe();
    if (result) return result;
    await sleep(pause);
  }
  assert.fail(`gave up waiting for ${typeof what === 'function' ? what() : what}`);
}

/** A seeded source of whole numbers: each call gives one from 0 to `limit` - 1. */
export function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** {width, height, data}, with four bytes a pixel, not premultiplied. */
export function decodePng(bytes) {
  const { width, height, data } = PNG.sync.read(bytes);
  return { width, height, data };
}

/** A running isobake command. `prefix` is a command to run it under, such as prlimit. */
export class Command {
  stdout = '';
  stderr = '';

  constructor(args, { prefix = [], program = binary, env = {}, cwd } = {}) {
    const [first, ...rest] = [...prefix, program, ...args.map(String)];
    this.child = spawn(first, rest, { cwd, env: { ...process.env, ...env } });
    children.add(this.child);
    for (const stream of ['stdout', 'stderr']) {
      this.child[stream].setEncoding('utf8').on('data', (text) => (this[stream] += text));
    }
    this.exited = once(this.child, 'close').then(([status, signal]) => {
      children.delete(this.child);
      return { status, signal, stdout: this.stdout, stderr: this.stderr };
    });
  }

  get running() {
    return children.has(this.child);
  }

  /** The match, once either stream has printed something that fits. */
  printed(pattern) {
    const failure = () => `${pattern} in:\n${this.stdout}${this.stderr}`;
    return until(() => {
      const match = this.stdout.match(pattern) ?? this.stderr.match(pattern);
      assert.ok(match || this.running, `it exited without ${failure()}`);
      return match;
    }, failure);
  }

  /** Signals it, and gives what `exited` does. */
  end(signal = 'SIGTERM') {
    this.child.kill(signal);
    return this.exited;
  }
}

/** Runs `isobake ARGS...` to its end: {status, signal, stdout, stderr}. */
export function run(args, options) {
  return new Command(args, options).exited;
}

/**
 * One request: {status, headers, body, text, json}. Unlike fetch(), it sends the path and the
 * headers exactly as given. A `body` that is not a string or bytes goes as JSON.
 */
export async function request(origin, method, target, { body, headers, token, agent } = {}) {
  const isJson = body !== undefined && typeof body !== 'string' && !ArrayBuffer.isView(body);
  const outgoing = http.request(origin, {
    method,
    path: target,
    agent: agent ?? false,
    headers: {
      ...(isJson && { 'content-type': 'application/json' }),
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
  });
  outgoing.end(isJson ? JSON.stringify(body) : body);
  const [reply] = await once(outgoing, 'response');
  outgoing.on('error', () => {}); // a refusal may close the connection under a long body
  const parts = [];
  for await (const part of reply) parts.push(part);
  const bytes = Buffer.concat(parts);
  const hasJson = bytes.length > 0 && /json/.test(reply.headers['content-type']);
  return {
    status: reply.statusCode,
    headers: reply.headers,
    body: bytes,
    json: hasJson ? JSON.parse(bytes) : undefined,
    get text() {
      return bytes.toString();
    },
  };
}

/** Server-Sent Events, as {id, event, data} with the data parsed. */
export class EventStream {
  /** All that has arrived, comments included. */
  text = '';
  ended = false;
  #events = [];
  #partial = '';
  #news = new EventEmitter();

  /** Resolves once the headers are in. */
  static async open(url, headers = {}) {
    const [reply] = await once(http.get(url, { headers, agent: false }), 'response');
    assert.equal(reply.statusCode, 200, `GET ${url}`);
    return new EventStream(reply);
  }

  constructor(reply) {
    this.reply = reply;
    this.headers = reply.headers;
    reply.setEncoding('utf8').on('data', (text) => this.#receive(text));
    reply.on('error', () => {}); // a cut stream counts as ended
    reply.on('close', () => {
      this.ended = true;
      this.#news.emit('news');
    });
  }

  #receive(text) {
    this.text += text;
    const blocks = (this.#partial + text).split('\n\n');
    this.#partial = blocks.pop();
    for (const block of blocks) {
      const lines = [...block.matchAll(/^(\w+): ?(.*)$/gm)];
      const { id, event, data } = Object.fromEntries(lines.map((line) => line.slice(1)));
      if (data) this.#events.push({ id, event, data: JSON.parse(data) });
    }
    this.#news.emit('news');
  }

  /** The next event, or null once the stream has ended. */
  async next() {
    while (this.#events.length === 0 && !this.ended) {
      await once(this.#news, 'news', { signal: AbortSignal.timeout(PATIENCE_MS) });
    }
    return this.#events.shift() ?? null;
  }

  close() {
    this.reply.destroy();
  }
}

export class Server {
  #agent = new http.Agent({ keepAlive: true });

  constructor(flags, { data = scratch(), host = '127.0.0.1', port = 0, token, ...options }) {
    Object.assign(this, { flags, data, host, port, token, options });
  }

  /** Starts it, or starts it again on the same port and data, with the same flags or with these. */
  async start(flags = this.flags) {
    this.flags = flags;
    const own = ['--listen', `${this.host}:${this.port}`, '--data', this.data];
    this.command = new Command(['serve', ...own, ...flags], this.options);
    const [, port] = await this.command.printed(/listening on http:\S+:(\d+)\//);
    this.port = Number(port);
    /** With no slash at the end. */
    this.url = `http://127.0.0.1:${port}`;
    return this;
  }

  get pid() {
    return this.command.child.pid;
  }

  get log() {
    return this.command.stderr;
  }

  /** SIGTERM. Fails unless the daemon exits cleanly, or kill() has ended it. */
  async stop() {
    this.#agent.destroy();
    const { status, signal } = await this.command.end('SIGTERM');
    if (this.command === this.killed) return;
    assert.equal(signal ?? status, 0, `the daemon ended with ${signal ?? status}:\n${this.log}`);
  }

  async kill() {
    this.killed = this.command;
    await this.command.end('SIGKILL');
    this.#agent.destroy();
  }

  async restart(flags) {
    await this.stop();
    return this.start(flags);
  }

  /** Any status. It sends the server's token, unless `options.token` is null or another. */
  request(method, target, options) {
    return request(this.url, method, target, { agent: this.#agent, token: this.token, ...options });
  }

  get(target, options) {
    return this.request('GET', target, options);
  }

  put(target, body, options) {
    return this.request('PUT', target, { body, ...options });
  }

  post(target, body, options) {
    return this.request('POST', target, { body, ...options });
  }

  delete(target, options) {
    return this.request('DELETE', target, options);
  }

  async #succeed(method, target, options) {
    const reply = await this.request(method, target, options);
    if (reply.status >= 300) assert.fail(`${method} ${target}: ${reply.status} ${reply.text}`);
    return reply;
  }

  // The rest fail the test unless the request succeeds.

  async json(target) {
    return (await this.#succeed('GET', target)).json;
  }

  async bytes(target) {
    return (await this.#succeed('GET', target)).body;
  }

  async png(target) {
    return decodePng(await this.bytes(target));
  }

  /** Creates or replaces a zone, and gives its manifest. */
  async putZone(name, body, options) {
    return (await this.#succeed('PUT', `/v1/zones/${name}`, { body, ...options })).json;
  }

  /** Posts one edit or a list of them: {revision, changed, dirty}. */
  async edit(name, edits) {
    const body = Array.isArray(edits) ? { edits } : edits;
    return (await this.#succeed('POST', `/v1/zones/${name}/tiles`, { body })).json;
  }

  /** {'name{label="value"}': number}, with each series named as the daemon prints it. */
  async metrics() {
    const samples = String(await this.bytes('/metrics')).matchAll(/^([a-z].*) (\S+)$/gm);
    return Object.fromEntries([...samples].map(([, series, value]) => [series, Number(value)]));
  }

  /** One series, or the sum over all the labels of a name. */
  async metric(name) {
    const all = Object.entries(await this.metrics());
    const found = all.filter(([series]) => series === name || series.startsWith(`${name}{`));
    assert.ok(found.length > 0, `there is no metric ${name}`);
    return found.reduce((sum, [, value]) => sum + value, 0);
  }

  /** Subscribes to a zone's events. */
  events(name, headers) {
    const access = this.token && { authorization: `Bearer ${this.token}` };
    return EventStream.open(`${this.url}/v1/zones/${name}/events`, { ...access, ...headers });
  }
}

/**
 * Starts `isobake serve FLAGS...` on a free port. Options: `data` (a folder), `host`, `port`,
 * `token` (sent with requests), those of Command, and `t`, a test at whose end it is stopped.
 */
export async function startServer(flags = [], { t, ...options } = {}) {
  const server = await new Server(flags, options).start();
  t?.after(() => server.stop());
  return server;
}
