// A stand-in for the game: a page on an origin of its own, which draws with the real client.
import assert from 'node:assert/strict';
import { after, beforeEach } from 'node:test';
import { openPage } from './browser.js';
import { decodePng, seeded, startServer } from './server.js';
import { serveSite } from './site.js';
import { assertAlike } from './tiled.js';

export { serveSite };

export const PHONE = { clientWidth: 390, clientHeight: 844 };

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
    actors: undefined,
    errors: [],
    /** The arguments of each call of onTiles. */
    news: [],
    /** A closed bitmap has no size. */
    openBitmaps: () => [...seen.open].filter((bitmap) => bitmap.width > 0).length,
    frame() {
      canvas.width = Math.round(game.viewport.clientWidth * game.scale);
      canvas.height = Math.round(game.viewport.clientHeight * game.scale);
      ctx.scale(game.scale, game.scale);
      game.renderer.render(ctx, game.camera, game.viewport, game.actors);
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

  /**
   * configure() and init(). `grid` is {width, height, tiles, biome?}, or absent to attach only.
   * `onTiles: true` collects that callback's calls for news().
   */
  init(settings, grid) {
    this.zone = settings.zone;
    return this.run(
      (game, [given, { tiles, width, height, biome } = {}]) => {
        const onTiles = given.onTiles && ((...args) => game.news.push(args));
        const onError = (error) => game.errors.push(error.message);
        game.renderer.configure({ ...given, onTiles, onError });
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

  /** Calls one of the renderer's functions. */
  call(name, ...args) {
    return this.run((game, [name, args]) => game.renderer[name](...args), [name, args]);
  }

  /** [changes, all] of each call of onTiles since the last look. */
  news() {
    return this.run((game) => game.news.splice(0));
  }

  /** Puts a page that several tests share back as it was opened, with this viewport. */
  async reset(viewport = PHONE) {
    await this.page.unrouteAll({ behavior: 'ignoreErrors' });
    await this.run(async (game, viewport) => {
      await game.renderer.dispose();
      Object.assign(game, { viewport, scale: 1, actors: undefined, errors: [], news: [] });
      game.camera = { wx: 10, wy: 10 };
      game.seen.requests = [];
    }, viewport);
  }

  /** Holds the page's requests for `pattern` until release(). */
  async hold(pattern) {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const held = [];
    await this.page.route(pattern, async (route) => {
      held.push(route.request().url());
      await released;
      await route.continue();
    });
    return { held, release };
  }

  /** The pixels of the last frame that are not opaque. */
  gaps() {
    return this.run(({ ctx, canvas: { width, height } }) => {
      // The last row and column may be only partly inside the viewport.
      const { data } = ctx.getImageData(0, 0, width - 1, height - 1);
      let gaps = 0;
      for (let alpha = 3; alpha < data.length; alpha += 4) if (data[alpha] !== 255) gaps++;
      return gaps;
    });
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

  /** Fails unless a finished frame has the pixels of the server's view.png of a zone. */
  async assertShowsView({ zone = this.zone, tolerance = 0 } = {}) {
    const { wx, wy, clientWidth, clientHeight } = await this.run(async (game) => {
      await game.settle();
      return { ...game.camera, ...game.viewport };
    });
    const query = `x=${wx}&y=${wy}&width=${clientWidth}&height=${clientHeight}`;
    const target = `/v1/zones/${zone}/view.png?${query}`;
    await assertCanvasShows(this.page, this.server, target, tolerance);
  }
}

export async function canvasPixels(page) {
  const url = await page.evaluate(() => document.querySelector('canvas').toDataURL());
  return decodePng(Buffer.from(url.split(',')[1], 'base64'));
}

export async function assertCanvasShows(page, server, target, tolerance = 0) {
  const [drawn, wanted] = await Promise.all([canvasPixels(page), server.png(target)]);
  assert.ok(wanted.data.some(Boolean), `${target} is empty`);
  assert.deepEqual([drawn.width, drawn.height], [wanted.width, wanted.height]);
  if (drawn.data.equals(wanted.data)) return;
  if (tolerance > 0) return assertAlike(drawn, wanted, tolerance);
  const pixel = drawn.data.findIndex((byte, i) => byte !== wanted.data[i]) >> 2;
  const place = `(${pixel % drawn.width}, ${Math.floor(pixel / drawn.width)})`;
  assert.fail(`the canvas differs from ${target}, first at ${place}`);
}

/** A daemon and a game for a whole test file. Each test finds the page as it was opened. */
export async function shareGame(viewport, { expectedErrors } = {}) {
  const site = await serveSite();
  const server = await startServer(['--allow-origin', site]);
  const game = await Game.open({ after }, site, server, { expectedErrors });
  beforeEach(() => game.reset(viewport));
  after(() => server.stop());
  return { game, server, site };
}
