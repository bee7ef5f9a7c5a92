// An origin of its own, for a game's page.
import { once } from 'node:events';
import http from 'node:http';

/** Serves `html()` at / until the process ends, and gives the origin. */
export async function serveSite(html = () => '<!doctype html><title>Game</title>') {
  const site = http.createServer((request, reply) => {
    reply.setHeader('content-type', 'text/html; charset=utf-8');
    reply.end(request.url === '/' ? html() : '');
  });
  site.on('connection', (socket) => socket.unref());
  await once(site.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${site.address().port}`;
}
