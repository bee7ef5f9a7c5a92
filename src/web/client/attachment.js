// Everything that lives from one init() to the next, wired together.
/* global Outbox, PackApi, Painter, Replica, Squares, ZoneApi, ZoneLink */
/* exported Attachment, NO_MEMORY, NO_STATS */

/** @type {Stats} */
const NO_STATS = {
  ...{ connected: false, writable: false, revision: null, source: null, problem: null },
  ...{ visible: 0, blits: 0, missing: 0, animating: false, loading: 0, unsent: 0 },
  ...{ fetches: 0, decodes: 0, bakes: 0, evictions: 0, bytes: 0 },
};

/** @type {MemoryUsage} */
const NO_MEMORY = {
  ...{ chunks: 0, slots: 0, chunkBytes: 0, encodedBytes: 0, atlasBytes: 0, gridBytes: 0 },
  ...{ bufferBytes: 0, totalBytes: 0, totalMB: 0 },
};

class Attachment {
  #lastError = '';
  #mustTell = false;

  /**
   * @param {Settings} settings
   * @param {GameGrid | null} grid
   * @param {Clock} clock
   * @param {Promise<unknown>} before the end of the attachment that it follows
   */
  constructor(settings, grid, clock, before) {
    const api = settings.static ? new PackApi(settings) : new ZoneApi(settings, grid);
    const listener = {
      attached: () => this.#attached(),
      changed: () => this.#changed(),
      outdated: () => void this.link.connect(),
      failed: (/** @type {unknown} */ error) => this.#failed(error),
    };
    const writes = grid && api instanceof ZoneApi && settings.zone && !settings.readOnly;
    this.settings = settings;
    this.grid = grid;
    this.clock = clock;
    this.transport = api.transport;
    this.replica = new Replica(api, settings.zone ? null : grid, settings, listener);
    this.link = new ZoneLink(api, this.replica, writes ? grid : null, settings, before, listener);
    this.outbox = writes ? new Outbox(api, grid, this.link, listener.failed) : null;
    this.painter = new Painter(api, this.replica, clock, settings, listener);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  mark(x, y) {
    const { grid, link, settings } = this;
    if (settings.static) return;
    if (settings.zone && link.writable === false) link.refresh();
    else if (!grid || grid.indexOf(x, y) < 0) {
      this.#failed(`the ${grid?.width}x${grid?.height} grid has no tile (${x}, ${y})`);
    } else if (this.outbox) this.outbox.mark(x, y);
    else this.replica.reread(x, y);
  }

  /** @returns {Stats} */
  stats() {
    const { link, replica, painter } = this;
    const { fetcher, baker } = painter;
    const fetched = replica.zone?.cut instanceof Squares ? 'squares' : 'chunks';
    return {
      connected: link.connected,
      writable: link.writable ?? false,
      revision: replica.revision,
      source: replica.zone ? fetched : replica.scene && 'atlas',
      problem: (link.problem ?? fetcher.problem ?? replica.problem)?.message ?? null,
      visible: painter.visible,
      blits: painter.blits,
      missing: painter.missing,
      animating: baker.animating && this.clock.runs,
      loading: fetcher.loading + Number(link.reading) + Number(replica.filling),
      unsent: this.outbox?.size ?? 0,
      fetches: fetcher.fetches,
      decodes: fetcher.decodes,
      bakes: baker.bakes,
      evictions: fetcher.pool.evictions + baker.pool.evictions,
      bytes: this.transport.bytes,
    };
  }

  /** @returns {MemoryUsage} */
  memory() {
    const { pool, fetcher, screen, actors } = this.painter;
    const { scene } = this.replica;
    const { chunks, bytes } = pool.usage();
    const parts = {
      chunkBytes: bytes + fetcher.backdrop.bytes,
      encodedBytes: fetcher.encodedBytes,
      atlasBytes: scene?.atlas.bytes ?? 0,
      gridBytes: (this.grid?.byteLength ?? 0) + (scene?.bytes ?? 0),
      bufferBytes: screen.bytes + actors.bytes,
    };
    const totalBytes = Object.values(parts).reduce((sum, part) => sum + part);
    return { chunks, slots: pool.capacity, ...parts, totalBytes, totalMB: totalBytes / 2 ** 20 };
  }

  /** Resolves once its last tiles have gone, or onError has been told that they have not. */
  async close() {
    this.link.close();
    this.replica.close();
    this.painter.clear();
    await this.outbox?.close();
  }

  #attached() {
    this.#lastError = '';
    this.outbox?.flush();
  }

  // The game's callbacks run as microtasks, so they may throw, draw or call dispose().

  #changed() {
    if (!this.replica.shape) this.painter.clear();
    if (this.#mustTell) return;
    this.#mustTell = true;
    queueMicrotask(() => {
      this.#mustTell = false;
      const changes = this.replica.scene?.takeChanges();
      if (changes === null || changes?.length) this.settings.onTiles?.(changes ?? [], !changes);
    });
    queueMicrotask(this.settings.onChange);
  }

  /**
   * A failure that repeats with every retry is told once.
   * @param {unknown} cause
   */
  #failed(cause) {
    const error = cause instanceof Error ? cause : new Error(String(cause));
    if (error.message === this.#lastError) return;
    this.#lastError = error.message;
    queueMicrotask(() => this.settings.onError(error));
  }
}
