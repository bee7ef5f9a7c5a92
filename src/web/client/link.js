// Keeps a Replica up to date: attaches to the zone or creates it, follows its events, and starts
// over whenever the connection is lost.
/* global RequestError, watchStream */
/* exported ZoneLink */

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
const REFRESH_GAP_MS = 100;

class ZoneLink {
  connected = false;
  /** Whether it has sent the game's grid as the zone. */
  madeZone = false;
  /** Whether the zone is being read. */
  reading = true;
  /**
   * Whether the game's tiles go to the server; null until the server has said.
   * @type {boolean | null}
   */
  writable;
  /**
   * Why the last attempt failed, until one succeeds.
   * @type {Error | null}
   */
  problem = null;

  #api;
  #replica;
  #grid;
  #settings;
  #listener;
  #mustReplace;
  #deleted = false;
  #closed = false;
  #retryMs = FIRST_RETRY_MS;
  #retryTimer = 0;
  /**
   * What the next turn does. Turns never overlap.
   * @type {'attach' | 'refresh' | null}
   */
  #next = null;
  /** @type {Promise<boolean> | null} */
  #turns = null;
  #refreshTimer = 0;
  #before;
  /** @type {(() => void) | null} */
  #unfollow = null;

  /**
   * @param {Api} api
   * @param {Replica} replica
   * @param {GameGrid | null} grid null if the zone must not be written
   * @param {Settings} settings
   * @param {Promise<unknown>} before it asks for nothing until this is settled
   * @param {{attached(): void, failed(error: unknown): void}} listener
   */
  constructor(api, replica, grid, settings, before, listener) {
    this.#api = api;
    this.#replica = replica;
    this.#grid = grid;
    this.#settings = settings;
    this.#before = before;
    this.#listener = listener;
    this.#mustReplace = settings.replace;
    this.writable = grid ? null : false;
  }

  /** Starts over. Resolves to whether this attempt attached. If not, more attempts follow. */
  connect() {
    clearTimeout(this.#retryTimer);
    this.#next = 'attach';
    return (this.#turns ??= this.#takeTurns());
  }

  /** Reads the zone again. Calls that come close together share a request. */
  refresh() {
    if (this.#closed) return;
    this.#refreshTimer ||= setTimeout(() => {
      this.#refreshTimer = 0;
      if (!this.connected && !this.#turns) return; // the next attempt will read it
      this.#next ??= 'refresh';
      this.#turns ??= this.#takeTurns();
    }, REFRESH_GAP_MS);
  }

  /** Resolves when the attempt under way, if any, has ended. */
  async settled() {
    await this.#turns;
  }

  close() {
    this.#closed = true;
    this.#disconnect();
    clearTimeout(this.#retryTimer);
    clearTimeout(this.#refreshTimer);
  }

  /** For a link that closed before it attached: throws unless the game's tiles can be sent. */
  async confirmWritable() {
    await this.settled();
    const access = await this.#api.negotiate(true);
    if (access.write && this.#mustReplace) throw new Error('the zone had yet to be replaced');
    const obstacle = this.#obstacle(access, await this.#api.manifest());
    if (obstacle) throw new Error(obstacle);
  }

  async #takeTurns() {
    this.reading = true;
    await this.#before;
    try {
      while (this.#next && !this.#closed) {
        await (this.#next === 'attach' ? this.#attach() : this.#refresh());
      }
    } catch (error) {
      if (!this.#closed) this.#fail(error);
    }
    this.#next = this.#turns = null;
    this.reading = false;
    return this.connected;
  }

  async #attach() {
    this.#stopFollowing();
    const access = await this.#api.negotiate(Boolean(this.#grid));
    if (this.#closed) return;
    this.#next = null;
    const shape = await this.#findOrCreate(access.write ? this.#grid : null);
    if (this.#closed) return;

    const obstacle = this.#grid && this.#obstacle(access, shape);
    this.writable = Boolean(this.#grid) && !obstacle;
    this.connected = true;
    this.problem = null;
    this.#mustReplace = this.#deleted = false;
    this.#follow();
    this.#listener.attached();
    if (obstacle && access.write) {
      const outcome = 'so its tiles are not sent; configure() with replace: true to replace it';
      this.#listener.failed(`${obstacle}, ${outcome}`);
    } else if (obstacle && this.#settings.token) {
      this.#listener.failed(`tiles are not sent: ${obstacle}`);
    }
  }

  async #refresh() {
    this.#next = null;
    await this.#replica.read(true);
  }

  /** @param {GameGrid | null} grid null if the zone must not be written */
  async #findOrCreate(grid) {
    const api = /** @type {ZoneApi} */ (this.#api); // a pack never gives write access
    if (grid && this.#mustReplace) {
      await api.create(grid, true);
      this.#mustReplace = false;
      this.madeZone = true;
    }
    try {
      return await this.#replica.read(false);
    } catch (error) {
      // A server that lost the zone gets it back. One that was told to delete it does not.
      if (!grid || this.#deleted || this.#closed || !RequestError.has(error, 404)) throw error;
    }
    try {
      await api.create(grid, false);
      this.madeZone = true;
    } catch (error) {
      if (!RequestError.has(error, 412)) throw error; // 412: another player was first
    }
    return this.#replica.read(false);
  }

  /**
   * What keeps the grid's tiles from the zone, if anything does.
   * @param {Access} access
   * @param {{width: number, height: number}} zone
   */
  #obstacle(access, { width, height }) {
    const grid = /** @type {GameGrid} */ (this.#grid);
    if (!access.write) return access.reason ?? 'the server takes no writes';
    if (grid.width === width && grid.height === height) return null;
    const name = this.#settings.zone;
    return `zone "${name}" is ${width}x${height} but the grid is ${grid.width}x${grid.height}`;
  }

  #follow() {
    const { revision, scene } = this.#replica;
    const follows = this.#settings.follow && this.#settings.zone;
    const events = follows && this.#api.events(revision ?? 0, Boolean(scene));
    if (!events) {
      this.#retryMs = FIRST_RETRY_MS;
      return;
    }
    events.addEventListener('open', () => (this.#retryMs = FIRST_RETRY_MS));
    events.addEventListener('edit', ({ data }) => {
      if (!this.#replica.apply(JSON.parse(data))) this.#startOver();
    });
    events.addEventListener('reset', () => this.#startOver());
    events.addEventListener('delete', () => {
      this.#deleted = true;
      this.#replica.clear();
      this.#retry();
    });
    // EventSource would resume by itself, but it gives up on a proxy's 502, and the server may come
    // back with another chunk size, other tokens or older data.
    events.addEventListener('error', () => this.#retry());
    const unwatch = watchStream(events, () => this.#startOver());
    this.#unfollow = () => {
      unwatch();
      events.close();
    };
  }

  #startOver() {
    this.#disconnect();
    this.connect();
  }

  /** @param {unknown} error */
  #fail(error) {
    if (RequestError.has(error, 404)) this.#replica.clear();
    this.problem = /** @type {Error} */ (error);
    this.#retry();
    this.#listener.failed(error);
  }

  #stopFollowing() {
    this.#unfollow?.();
    this.#unfollow = null;
  }

  #disconnect() {
    this.#stopFollowing();
    this.connected = false;
  }

  /** The pause is random, so that a restart does not bring all players back at once. */
  #retry() {
    this.#disconnect();
    clearTimeout(this.#retryTimer);
    this.#retryTimer = setTimeout(() => this.connect(), (this.#retryMs * (1 + Math.random())) / 2);
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
  }
}
