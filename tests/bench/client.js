// A daemon to measure, and a client that adds little time of its own.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { startServer } from '../e2e/support/server.js';

export const DEMO = '/v1/zones/demo';

/** Gives what `measure(server)` does, on a daemon of its own that has the demo zone. */
export async function withServer(flags, measure) {
  const server = await startServer(['--demo', ...flags]);
  try {
    return await measure(server);
  } finally {
    await server.stop();
  }
}

/** One keep-alive connection, for one request at a time. */
export class Connection {
  #parts = [];
  #received = 0;
  #head;
  #waiter;

  static async open(server) {
    const socket = net.connect(server.port, '127.0.0.1').setNoDelay();
    await once(socket, 'connect');
    return new Connection(socket);
  }

  constructor(socket) {
    this.socket = socket.unref();
    socket.on('data', (part) => this.#receive(part));
    socket.on('close', () => this.#waiter?.reject(new Error('the daemon closed the connection')));
  }

  #receive(part) {
    this.#parts.push(part);
    this.#received += part.length;
    this.#head ??= part.toString('latin1', 0, part.indexOf('\r\n\r\n') + 4);
    const stated = Number(this.#head.match(/^content-length: (\d+)/im)?.[1] ?? 0);
    const length = this.#head.startsWith('HTTP/1.1 304') ? 0 : stated;
    if (this.#received < this.#head.length + length) return;
    const [head, parts, waiter] = [this.#head, this.#parts, this.#waiter];
    [this.#head, this.#parts, this.#waiter, this.#received] = [undefined, [], undefined, 0];
    waiter.resolve({ head, json: () => JSON.parse(Buffer.concat(parts).subarray(head.length)) });
  }

  /** {head, json()}. Throws unless the status is as expected. */
  async send(method, target, { body, header, status = 200 } = {}) {
    const text = body ? JSON.stringify(body) : '';
    const lines = [`${method} ${target} HTTP/1.1`, 'Host: 127.0.0.1'];
    if (body) lines.push(`Content-Length: ${text.length}`);
    if (header) lines.push(header);
    this.socket.write(`${lines.join('\r\n')}\r\n\r\n${text}`);
    const reply = await new Promise((resolve, reject) => (this.#waiter = { resolve, reject }));
    assert.ok(reply.head.startsWith(`HTTP/1.1 ${status} `), `${method} ${target}: ${reply.head}`);
    return reply;
  }

  get(target, options) {
    return this.send('GET', target, options);
  }

  /** The dirty chunks. */
  async edit(zone, edit) {
    return (await this.send('POST', `${zone}/tiles`, { body: edit })).json().dirty;
  }
}
