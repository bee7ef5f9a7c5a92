// The server's routes, for one zone.
/* exported ZoneApi, RequestError */

const REQUEST_TIMEOUT_MS = 30_000;

/**
 * @typedef {object} Manifest
 * @property {number} width
 * @property {number} height
 * @property {number} revision
 * @property {number} chunk_size
 * @property {string} empty_version
 * @property {Extent} extent
 * @property {Chunk[]} chunks
 */

class RequestError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if no reply came
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  /**
   * @param {unknown} error
   * @param {number} status
   */
  static has(error, status) {
    return error instanceof RequestError && error.status === status;
  }
}

class ZoneApi {
  #server;
  #zonePath;
  #token;
  #readsArePrivate = false;

  /** @param {Settings} settings */
  constructor({ server, zone, token }) {
    this.#server = server;
    this.#zonePath = `/v1/zones/${zone}`;
    this.#token = token;
  }

  /**
   * Asks what this page may do. Call it before the rest, and again after a lost connection.
   * @returns {Promise<{write: boolean, reason: string | null}>}
   */
  async negotiate() {
    const [anyone, bearer] = await Promise.all([
      this.#json('/v1/access'),
      this.#token ? this.#json('/v1/access', { headers: this.#authorization() }) : null,
    ]);
    this.#readsArePrivate = !anyone.read;
    return bearer ?? anyone;
  }

  /** @returns {Promise<Manifest>} */
  manifest() {
    return this.#json(this.#readable(this.#zonePath), { cache: 'no-cache' });
  }

  /**
   * @param {GameGrid} grid
   * @param {boolean} replace if not, a zone that exists gives status 412
   * @returns {Promise<Manifest>}
   */
  create(grid, replace) {
    const biome = grid.biome == null ? '' : `&biome=${encodeURIComponent(grid.biome)}`;
    return this.#json(`${this.#zonePath}?width=${grid.width}&height=${grid.height}${biome}`, {
      method: 'PUT',
      headers: {
        ...this.#authorization(),
        ...(!replace && { 'If-None-Match': '*' }),
        'Content-Type': 'application/octet-stream',
      },
      body: grid.toBytes(),
    });
  }

  /** @param {TileEdit[]} edits */
  async edit(edits) {
    await this.#json(`${this.#zonePath}/tiles`, {
      method: 'POST',
      headers: { ...this.#authorization(), 'Content-Type': 'application/json' },
      body: JSON.stringify({ edits }),
    });
  }

  /**
   * The version is that of the pixels sent, which are newer than `chunk` if an edit came between.
   * @param {Chunk} chunk
   * @param {AbortController} controller
   */
  async chunk(chunk, controller) {
    const { headers, body } = await this.#request(this.#readable(chunk.url), {}, controller);
    return { png: body, version: headers.get('ETag')?.split('"')[1] ?? '' };
  }

  /** @param {number} revision the stream starts after it */
  events(revision) {
    const path = `${this.#zonePath}/events?last_event_id=${revision}`;
    return new EventSource(this.#server + this.#readable(path));
  }

  /** @returns {Record<string, string>} */
  #authorization() {
    return this.#token ? { Authorization: `Bearer ${this.#token}` } : {};
  }

  /**
   * A public read carries no token, so that caches can share it. A private one has it in the query:
   * EventSource cannot send a header, and a header would cost each chunk a preflight.
   * @param {string} path
   */
  #readable(path) {
    if (!this.#readsArePrivate || !this.#token) return path;
    const separator = path.includes('?') ? '&' : '?';
    return `${path}${separator}access_token=${encodeURIComponent(this.#token)}`;
  }

  /**
   * @param {string} path
   * @param {RequestInit} [init]
   */
  async #json(path, init = {}) {
    const { body } = await this.#request(path, init, new AbortController());
    return JSON.parse(await body.text());
  }

  /**
   * @param {string} path
   * @param {RequestInit} init
   * @param {AbortController} controller
   */
  async #request(path, init, controller) {
    const timer = setTimeout(() => controller.abort(), REQUEST_TIMEOUT_MS);
    let reply, body;
    try {
      reply = await fetch(this.#server + path, { ...init, signal: controller.signal });
      body = await reply.blob();
    } catch {
      // A browser does not tell a script which of the two it was.
      const causes = `it is down, or its --allow-origin lacks ${location.origin}`;
      throw new RequestError(`no reply from ${this.#server || location.origin}: ${causes}`, 0);
    } finally {
      clearTimeout(timer);
    }
    if (reply.ok) return { headers: reply.headers, body };

    const explained = body.type.startsWith('application/problem+json');
    const detail = explained && JSON.parse(await body.text()).detail;
    throw new RequestError(detail || `the server replied with ${reply.status}`, reply.status);
  }
}
