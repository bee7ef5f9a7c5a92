// A static host, as plain as the ones that a packed game is put on.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.mjs': 'text/javascript' };
const BELOW = '/games/one/';

/**
 * Serves `folder` below a path of its own until the process ends: {origin, url, requests}.
 * `requests` gains each path that is asked for, from the folder on.
 */
export async function hostFolder(folder) {
  const requests = [];
  const host = http.createServer((request, reply) => {
    const { pathname } = new URL(request.url, 'http://host');
    const name = pathname.replace(BELOW, '').replace(/(?<=^|\/)$/, 'index.html');
    if (name === '/favicon.ico') return reply.end();
    requests.push(name);
    const file = path.join(folder, name);
    if (!pathname.startsWith(BELOW) || !fs.existsSync(file)) return reply.writeHead(404).end();
    reply.setHeader('content-type', TYPES[path.extname(name)] ?? 'application/octet-stream');
    reply.end(fs.readFileSync(file));
  });
  host.on('connection', (socket) => socket.unref());
  await once(host.listen(0, '127.0.0.1').unref(), 'listening');
  const origin = `http://127.0.0.1:${host.address().port}`;
  return { origin, url: origin + BELOW, requests };
}
