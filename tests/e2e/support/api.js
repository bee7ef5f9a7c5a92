// What the tests of the HTTP API share: checks of replies, forms, and bare sockets.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { until } from './server.js';

/** A PUT body: a zone of flat ground. */
export function floor(width, height) {
  return { width, height, fill: 'floor' };
}

/** Request options for a body of that content type. */
export function typed(type) {
  return { headers: { 'content-type': type } };
}

/** A multipart form of `files` ({path: content}), as the body and the options of a request. */
export function form(files) {
  const parts = Object.entries(files).flatMap(([name, content]) => [
    `--part\r\nContent-Disposition: form-data; name="file"; filename="${name}"\r\n\r\n`,
    content,
    '\r\n',
  ]);
  const body = Buffer.concat([...parts, '--part--\r\n'].map((part) => Buffer.from(part)));
  return [body, typed('multipart/form-data; boundary=part')];
}

/** Checks for a problem+json reply with that status, whose detail fits each pattern. */
export function assertProblem(reply, status, ...patterns) {
  assert.equal(reply.status, status, reply.text.slice(0, 500));
  assert.match(reply.headers['content-type'], /^application\/problem\+json/);
  assert.equal(reply.json.status, status);
  for (const pattern of patterns) assert.match(reply.json.detail, pattern);
}

/** Chunks as sorted "cx,cy". */
export function places(chunks) {
  return chunks.map(({ cx, cy }) => `${cx},${cy}`).sort();
}

/** The counts 0 to `count` - 1, each passed through `make`. */
export function times(count, make) {
  return Array.from({ length: count }, (_, i) => make(i));
}

/** How much a metric grows while `action` runs. */
export async function growth(server, metric, action) {
  const before = await server.metric(metric);
  await action();
  return (await server.metric(metric)) - before;
}

/** Waits until a gauge has that value. */
export function reaches(server, metric, value) {
  return until(async () => (await server.metric(metric)) === value, `${metric} to be ${value}`);
}

/** The head of an HTTP/1.1 request, with a Host. */
export function head(method, target, ...headers) {
  return [`${method} ${target} HTTP/1.1`, 'Host: 127.0.0.1', ...headers, '', ''].join('\r\n');
}

/** A connection for saying what an HTTP library would not. */
export class Wire {
  /** All that has arrived, a character for each byte. */
  text = '';
  closed = false;

  static async open(server, text = '') {
    const wire = new Wire(net.connect(server.port, '127.0.0.1'));
    await once(wire.socket, 'connect');
    wire.socket.write(text);
    return wire;
  }

  constructor(socket) {
    this.socket = socket.setEncoding('latin1').setNoDelay();
    socket.on('data', (text) => (this.text += text));
    socket.on('error', (error) => (this.error = error));
    socket.on('close', () => (this.closed = true));
  }

  /** The status of each reply so far. */
  get statuses() {
    return [...this.text.matchAll(/HTTP\/1\.1 (\d{3}) /g)].map(([, status]) => Number(status));
  }

  /** The match, once something that fits has arrived. */
  received(pattern) {
    const failure = () => `${pattern} in: ${this.text.slice(0, 500)}`;
    return until(() => {
      const match = this.text.match(pattern);
      assert.ok(match || !this.closed, `it closed without ${failure()}`);
      return match;
    }, failure);
  }

  /** All that arrived, once the server has closed the connection. */
  async ended() {
    await until(() => this.closed, 'the server to close the connection');
    return this.text;
  }

  close() {
    this.socket.destroy();
  }
}
