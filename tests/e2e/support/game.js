// A stand-in for the game: a page on an origin of its own, which draws with the real client.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { openPage } from './browser.js';
import { decodePng, seeded } from './server.js';

export const PHONE = { clientWidth: 390, clientHeight: 844 };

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

/** Row-major codes with no void: mixed ground and walls, inside a wall along the border. */
export function mixedTiles(width, height) {
  const random = seeded(width * height);
  return Array.from({ length: width * height }, (_, i) => {
    const [x, y] = [i % width, Math.floor(i / width)];
    return x === 0 || y === 0 || x === width - 1 || y === height - 1 ? 2 : 1 + random(5);
  });
}

/** Runs in the page. */
function installGame(viewport) {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  const ctx = canvas.getContext('2d');

  // Counted here, so that the tests need not take the client's word.
  const seen = { requests: [], decodes: 0, open: new Set() };
  const { fetch, createImageBitmap } = window;
  window.fetch = (url, init) => {
    seen.requests.push(`${init?.method ?? 'GET'} ${url.replace(/^http:\/\/[^/]+/, '')}`);
    return fetch(url, init);
  };
  window.createImageBitmap = async (...args) => {
    seen.decodes++;
    const bitmap = await createImageBitmap(...args);
    seen.open.add(bitmap);
    return bitmap;
  };

  const game = {
    canvas,
    ctx,
    seen,
    viewport,
    renderer: window.TileMapRenderer,
    camera: { wx: 10, wy: 10 },
    scale: devicePixelRatio,
    errors: [],
    /** A closed bitmap has no size. */
    openBitmaps: () => [...seen.open].filter((bitmap) => bitmap.width > 0).length,
    frame() {
      canvas.width = Math.round(game.viewport.clientWidth * game.scale);
      canvas.height = Math.round(game.viewport.clientHeight * game.scale);
      ctx.scale(game.scale, game.scale);
      game.renderer.render(ctx, game.camera, game.viewport);
      return game.renderer.getStats();
    },
    /** Draws a frame that lacks nothing. The frames on the way there are never rasterised. */
    async settle() {
      for (;;) {
        const stats = game.frame();
        if (stats.loading === 0 && stats.unsent === 0) return stats;
        ctx.reset();
        await new Promise((resolve) => setTimeout(resolve, 4));
      }
    },
  };
  window.game = game;
}

export class Game {
  /** Opens `site` with the client of `server` in a script tag. Options are openPage()'s. */
  static async open(t, site, server, options) {
    const page = await openPage(t, site, options);
    await page.addScriptTag({ url: `${server.url}/client.js` });
    await page.evaluate(installGame, PHONE);
    return new Game(page, server);
  }

  constructor(page, server) {
    Object.assign(this, { page, server });
  }

  /** Runs `action(game, argument)` in the page. */
  async run(action, argument) {
    this.handle ??= await this.page.evaluateHandle('game');
    return this.handle.evaluate(action, argument);
  }

  /** configure() and init(). `grid` is {width, height, tiles, biome?}, or absent to attach only. */
  init(settings, grid) {
    this.zone = settings.zone;
    return this.run(
      (game, [given, { tiles, width, height, biome } = {}]) => {
        game.renderer.configure({ ...given, onError: (error) => game.errors.push(error.message) });
        game.grid = tiles && Uint8Array.from(tiles);
        game.width = width;
        return game.renderer.init(game.grid, width, height, biome);
      },
      [{ server: this.server.url, ...settings }, grid],
    );
  }

  /** Writes [x, y, tile] triples to the grid and marks them, between two frames. */
  paint(tiles) {
    return this.run((game, list) => {
      for (const [x, y, tile] of list) {
        game.grid[y * game.width + x] = tile;
        game.renderer.markChunkDirty(x, y);
      }
      game.frame();
    }, tiles);
  }

  /** Moves the camera, and gives the stats of a frame that lacks nothing. */
  lookAt(wx, wy) {
    return this.run((game, camera) => Object.assign(game, { camera }).settle(), { wx, wy });
  }

  stats() {
    return this.run((game) => game.renderer.getStats());
  }

  errors() {
    return this.run((game) => game.errors);
  }

  /** "METHOD /path" of each request since the last call. */
  requests() {
    return this.run((game) => game.seen.requests.splice(0));
  }

  /** Waits until getStats() has these values. */
  reaches(wanted) {
    return this.page.waitForFunction(
      (entries) => entries.every(([key, value]) => window.game.renderer.getStats()[key] === value),
      Object.entries(wanted),
      { polling: 5 },
    );
  }

  /** Fails unless a finished frame has the pixels of the server's view.png. */
  async assertShowsView() {
    const { wx, wy, clientWidth, clientHeight } = await this.run(async (game) => {
      await game.settle();
      return { ...game.camera, ...game.viewport };
    });
    const query = `x=${wx}&y=${wy}&width=${clientWidth}&height=${clientHeight}`;
    await assertCanvasShows(this.page, this.server, `/v1/zones/${this.zone}/view.png?${query}`);
  }
}

export async function canvasPixels(page) {
  const url = await page.evaluate(() => document.querySelector('canvas').toDataURL());
  return decodePng(Buffer.from(url.split(',')[1], 'base64'));
}

export async function assertCanvasShows(page, server, target) {
  const [drawn, wanted] = await Promise.all([canvasPixels(page), server.png(target)]);
  assert.ok(wanted.data.some(Boolean), `${target} is empty`);
  assert.deepEqual([drawn.width, drawn.height], [wanted.width, wanted.height]);
  if (drawn.data.equals(wanted.data)) return;
  const pixel = drawn.data.findIndex((byte, i) => byte !== wanted.data[i]) >> 2;
  const place = `(${pixel % drawn.width}, ${Math.floor(pixel / drawn.width)})`;
  assert.fail(`the canvas differs from ${target}, first at ${place}`);
}
