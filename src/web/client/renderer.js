// The calls that a game makes. docs/client.md describes them.
/* global Attachment, GameGrid, Projection, readSettings, watchStream */

/**
 * @typedef {{wx: number, wy: number}} Camera the tile position at the viewport's centre
 * @typedef {{clientWidth: number, clientHeight: number}} ViewportSize
 */

/** Its functions use no `this`, so they can be passed around by themselves. */
function createRenderer() {
  /** @type {Settings | null} */
  let settings = null;
  /** @type {Attachment | null} */
  let current = null;
  /** @type {Promise<unknown>} */
  let closing = Promise.resolve();

  /**
   * Says where the zone is. It takes effect at the next init().
   * @param {Options} options
   */
  function configure(options) {
    settings = readSettings(options);
  }

  /**
   * Attaches to the zone. With a grid and write access, it first creates the zone if need be.
   * @param {ArrayLike<number> | null} [mapGrid] one code a tile, row-major; it is not copied
   * @param {number} [width]
   * @param {number} [height]
   * @param {string | number | null} [biomeId]
   * @returns {Promise<boolean>} whether the first attempt attached; if not, it keeps trying
   */
  function init(mapGrid, width, height, biomeId) {
    if (!settings) throw new Error('call configure({server, zone}) before init()');
    const grid = mapGrid ? new GameGrid(mapGrid, width, height, biomeId) : null;
    const closed = dispose();
    current = new Attachment(settings, grid);
    // Otherwise the last level's last tiles could land in a zone that replaces it.
    const { link } = current;
    return closed.then(() => link.connect());
  }

  /**
   * Draws the chunks that it has and asks for those that it lacks. It does not clear the canvas.
   * @param {Context2D} ctx
   * @param {Camera} camera
   * @param {ViewportSize} viewport
   */
  function render(ctx, camera, viewport) {
    if (!Number.isFinite(camera.wx) || !Number.isFinite(camera.wy)) {
      throw new TypeError(`the camera's wx and wy are ${camera.wx} and ${camera.wy}, not numbers`);
    }
    if (!Number.isFinite(viewport.clientWidth) || !Number.isFinite(viewport.clientHeight)) {
      throw new TypeError('the viewport needs a clientWidth and a clientHeight');
    }
    current?.outbox?.flush();
    current?.painter.paint(ctx, current.link.zone, camera, viewport);
  }

  /**
   * Says that a tile of the grid has changed. With write access it goes to the server with the next
   * frame; without, the client checks that its chunks are still the server's.
   * @param {number} tx
   * @param {number} ty
   */
  function markChunkDirty(tx, ty) {
    if (current?.link.writable === false) current.link.revalidate();
    else current?.outbox?.mark(tx, ty);
  }

  function getMemoryUsage() {
    const { chunks = 0, bytes = 0 } = current?.pool.usage() ?? {};
    const gridBytes = current?.grid?.byteLength ?? 0;
    const bufferBytes = current?.painter.buffer.bytes ?? 0;
    const totalBytes = bytes + gridBytes + bufferBytes;
    return {
      chunks,
      slots: current?.pool.capacity ?? 0,
      chunkBytes: bytes,
      gridBytes,
      bufferBytes,
      totalBytes,
      totalMB: totalBytes / 2 ** 20,
    };
  }

  function getStats() {
    return {
      connected: current?.link.connected ?? false,
      writable: current?.link.writable ?? false,
      revision: current?.link.zone?.revision ?? null,
      visible: current?.painter.visible ?? 0,
      blits: current?.painter.blits ?? 0,
      loading: current?.pool.usage().loading ?? 0,
      unsent: current?.outbox?.size ?? 0,
      fetches: current?.pool.fetches ?? 0,
      decodes: current?.pool.decodes ?? 0,
      evictions: current?.pool.evictions ?? 0,
    };
  }

  /** Frees the chunks and disconnects. Resolves once the last marked tiles have gone. */
  async function dispose() {
    closing = Promise.all([closing, current?.close()]);
    current = null;
    await closing;
  }

  return { configure, init, render, markChunkDirty, getMemoryUsage, getStats, dispose };
}

const TileMapRenderer = { ...createRenderer(), create: createRenderer, Projection, watchStream };

// The server wraps these files in one function, so this is the only name that a page gains.
Object.assign(globalThis, { TileMapRenderer });
