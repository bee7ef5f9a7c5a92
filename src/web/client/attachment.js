// Everything that lives from one init() to the next, wired together.
/* global ChunkPool, Outbox, Painter, ZoneApi, ZoneLink */
/* exported Attachment */

class Attachment {
  #settings;
  #lastError = '';

  /**
   * @param {Settings} settings
   * @param {GameGrid | null} grid
   */
  constructor(settings, grid) {
    const api = new ZoneApi(settings);
    const listener = {
      attached: () => this.#attached(),
      changed: () => this.#changed(),
      failed: (/** @type {unknown} */ error) => this.#failed(error),
    };
    this.#settings = settings;
    this.grid = grid;
    this.link = new ZoneLink(api, grid, settings, listener);
    this.outbox = grid && new Outbox(api, grid, this.link, listener.failed);
    this.pool = new ChunkPool(api, listener);
    this.painter = new Painter(this.pool, settings);
  }

  /** Resolves once its last tiles have gone. */
  async close() {
    this.link.close();
    this.pool.clear();
    await this.outbox?.close();
  }

  #attached() {
    this.#lastError = '';
    this.outbox?.flush();
  }

  // The game's callbacks run as microtasks, so they may throw, draw or call dispose().

  #changed() {
    if (!this.link.zone) this.pool.clear();
    queueMicrotask(this.#settings.onChange);
  }

  /**
   * A failure that repeats with every retry is told once.
   * @param {unknown} cause
   */
  #failed(cause) {
    const error = cause instanceof Error ? cause : new Error(String(cause));
    if (error.message === this.#lastError) return;
    this.#lastError = error.message;
    queueMicrotask(() => this.#settings.onError(error));
  }
}
