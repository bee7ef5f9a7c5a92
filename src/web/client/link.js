// Keeps a ZoneState up to date: attaches to the zone or creates it, follows its events, and starts
// over whenever the connection is lost.
/* global RequestError, ZoneState */
/* exported ZoneLink */

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
const REVALIDATE_GAP_MS = 100;

class ZoneLink {
  /**
   * Null until it has attached, and while the zone is deleted. A lost connection keeps it.
   * @type {ZoneState | null}
   */
  zone = null;
  connected = false;
  /**
   * Whether the game's tiles go to the server; null until the server has said.
   * @type {boolean | null}
   */
  writable = null;

  #api;
  #grid;
  #settings;
  #listener;
  #mustReplace;
  #deleted = false;
  #closed = false;
  #retryMs = FIRST_RETRY_MS;
  #retryTimer = 0;
  #revalidating = false;
  #revalidateAgain = false;
  /** @type {EventSource | null} */
  #events = null;

  /**
   * @param {ZoneApi} api
   * @param {GameGrid | null} grid
   * @param {Settings} settings
   * @param {{attached(): void, changed(): void, failed(error: unknown): void}} listener
   */
  constructor(api, grid, settings, listener) {
    this.#api = api;
    this.#grid = settings.readOnly ? null : grid;
    this.#settings = settings;
    this.#listener = listener;
    this.#mustReplace = settings.replace;
  }

  /** Resolves to whether this attempt attached. If it did not, more attempts follow. */
  async connect() {
    if (this.#closed) return false;
    try {
      const access = await this.#api.negotiate();
      if (this.#closed) return false;
      const manifest = await this.#findOrCreate(access.write ? this.#grid : null);
      if (this.#closed) return false;
      this.#attach(manifest, access);
      return true;
    } catch (error) {
      if (this.#closed) return false;
      if (RequestError.has(error, 404)) this.#setZone(null);
      this.#retry();
      this.#listener.failed(error);
      return false;
    }
  }

  /** Reads the chunks' versions again. Calls that come close together share a request. */
  async revalidate() {
    this.#revalidateAgain = true;
    if (this.#revalidating) return;
    this.#revalidating = true;
    while (this.#revalidateAgain && this.connected) {
      this.#revalidateAgain = false;
      const events = this.#events;
      const manifest = await this.#api.manifest().catch((error) => this.#listener.failed(error));
      const current = events === this.#events && this.zone;
      if (manifest && current && manifest.revision > current.revision) {
        this.#setZone(new ZoneState(manifest));
      }
      await new Promise((resolve) => setTimeout(resolve, REVALIDATE_GAP_MS));
    }
    this.#revalidating = false;
  }

  close() {
    this.#closed = true;
    this.#disconnect();
    clearTimeout(this.#retryTimer);
  }

  /** @param {GameGrid | null} grid null if the zone must not be written */
  async #findOrCreate(grid) {
    if (grid && this.#mustReplace) return this.#api.create(grid, true);
    try {
      return await this.#api.manifest();
    } catch (error) {
      // A server that lost the zone gets it back. One that was told to delete it does not.
      if (!grid || this.#deleted || this.#closed || !RequestError.has(error, 404)) throw error;
    }
    return this.#api.create(grid, false).catch((error) => {
      if (!RequestError.has(error, 412)) throw error;
      return this.#api.manifest(); // another player was first
    });
  }

  /**
   * @param {Manifest} manifest
   * @param {{write: boolean, reason: string | null}} access
   */
  #attach(manifest, access) {
    const grid = this.#grid;
    const fits = grid?.width === manifest.width && grid?.height === manifest.height;
    this.writable = access.write && fits;
    this.#mustReplace = false;
    this.#deleted = false;
    this.#follow(manifest.revision);
    this.#setZone(new ZoneState(manifest));
    this.#listener.attached();

    if (!grid || this.writable) return;
    if (access.write) {
      const zone = `zone "${this.#settings.zone}" is ${manifest.width}x${manifest.height}`;
      const outcome = 'so its tiles are not sent; configure() with replace: true to replace it';
      this.#listener.failed(`${zone} but the grid is ${grid.width}x${grid.height}, ${outcome}`);
    } else if (this.#settings.token) {
      this.#listener.failed(`tiles are not sent: ${access.reason}`);
    }
  }

  /** @param {number} revision */
  #follow(revision) {
    const events = this.#api.events(revision);
    this.#events = events;
    this.connected = true;
    events.addEventListener('open', () => (this.#retryMs = FIRST_RETRY_MS));
    events.addEventListener('edit', ({ data }) => {
      this.zone?.apply(JSON.parse(data));
      this.#listener.changed();
    });
    events.addEventListener('reset', () => {
      this.#disconnect();
      this.connect();
    });
    events.addEventListener('delete', () => {
      this.#deleted = true;
      this.#setZone(null);
      this.#retry();
    });
    // EventSource would resume by itself, but it gives up on a proxy's 502, and the server may come
    // back with another chunk size, other tokens or older data.
    events.addEventListener('error', () => this.#retry());
  }

  /** @param {ZoneState | null} zone */
  #setZone(zone) {
    if (zone === this.zone) return;
    this.zone = zone;
    this.#listener.changed();
  }

  #disconnect() {
    this.#events?.close();
    this.#events = null;
    this.connected = false;
  }

  /** The pause is random, so that a restart does not bring all players back at once. */
  #retry() {
    this.#disconnect();
    this.#retryTimer = setTimeout(() => this.connect(), (this.#retryMs * (1 + Math.random())) / 2);
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
  }
}
