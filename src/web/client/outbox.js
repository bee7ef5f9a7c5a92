// The tiles that the game has changed and the server has yet to acknowledge.
/* global RequestError */
/* exported Outbox */

const MAX_BATCH = 20_000; // the server's limit
const NO_FRAME_MS = 100; // a paused game draws no frames, and its tiles still have to go
const RESEND_MS = 1000;

/** One request is out at a time, so a tile's later value cannot overtake its earlier one. */
class Outbox {
  #api;
  #grid;
  #link;
  #failed;
  /**
   * By index into the grid, each as it was when it was marked.
   * @type {Map<number, TileEdit>}
   */
  #marked = new Map();
  #sending = 0;
  #sent = Promise.resolve();
  #holding = false;
  #closed = false;
  #timer = 0;

  /**
   * @param {ZoneApi} api
   * @param {GameGrid} grid
   * @param {ZoneLink} link
   * @param {(error: unknown) => void} failed
   */
  constructor(api, grid, link, failed) {
    this.#api = api;
    this.#grid = grid;
    this.#link = link;
    this.#failed = failed;
  }

  get size() {
    return this.#marked.size + this.#sending;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  mark(x, y) {
    const index = this.#grid.indexOf(x, y);
    this.#marked.set(index, this.#grid.tileAt(index));
    this.#flushIn(NO_FRAME_MS);
  }

  /** Sends what is marked, if it can go now. */
  flush() {
    if (this.#marked.size === 0 || this.#sending > 0 || this.#holding || this.#closed) return;
    if (this.#link.writable === false) this.#marked.clear();
    else if (this.#link.connected) this.#sent = this.#send();
  }

  /**
   * Gives what is marked one last try, since a game may leave a level right after an edit. The grid
   * is not read again: it may hold the next level by now.
   */
  async close() {
    this.#closed = true;
    this.#cancelTimer();
    await this.#sent;
    const edits = [...this.#marked.values()];
    if (edits.length === 0 || this.#link.writable === false) return;
    try {
      if (!this.#link.writable) await this.#link.confirmWritable();
      await this.#post(edits);
    } catch (cause) {
      const error = /** @type {Error} */ (cause);
      const tiles = edits.length === 1 ? 'a marked tile was' : `${edits.length} marked tiles were`;
      error.message = `${tiles} not sent: ${error.message}`;
      this.#failed(error);
    }
  }

  /** @param {number} delay */
  #flushIn(delay) {
    if (this.#closed) return;
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      this.#holding = false;
      this.flush();
    }, delay);
  }

  #cancelTimer() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }

  async #send() {
    const indexes = [...this.#marked.keys()];
    const edits = indexes.map((index) => this.#grid.tileAt(index));
    this.#marked.clear();
    this.#sending = edits.length;
    try {
      await this.#post(edits);
    } catch (error) {
      // Sending a tile twice does no harm, so it does not matter how much of it was applied.
      indexes.forEach((index, i) => this.#marked.set(index, this.#marked.get(index) ?? edits[i]));
      this.#holding = true;
      this.#failed(error);
    }
    this.#sending = 0;
    this.#cancelTimer();
    if (this.#marked.size > 0) this.#flushIn(this.#holding ? RESEND_MS : NO_FRAME_MS);
  }

  /**
   * Throws if it is worth trying again.
   * @param {TileEdit[]} edits
   */
  async #post(edits) {
    for (let start = 0; start < edits.length; start += MAX_BATCH) {
      const batch = edits.slice(start, start + MAX_BATCH);
      await this.#api.edit(batch).catch((error) => this.#salvage(batch, error));
    }
  }

  /**
   * A batch is all or nothing, and a code that the biome lacks must not take the rest with it.
   * @param {TileEdit[]} batch
   * @param {unknown} error
   */
  async #salvage(batch, error) {
    if (!RequestError.has(error, 422)) throw error;
    const codes = new Set(batch.map(({ tile }) => tile));
    if (codes.size === 1) return this.#failed(error);
    for (const code of codes) await this.#post(batch.filter(({ tile }) => Object.is(tile, code)));
  }
}
