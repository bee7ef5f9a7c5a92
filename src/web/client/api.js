// The server's routes, for one zone. With no zone, they are those of the grid's biome.
/* global Transport */
/* exported ZoneApi */

/**
 * @typedef {object} Manifest
 * @property {number} width
 * @property {number} height
 * @property {number} revision
 * @property {ProjectionData} projection
 * @property {string | null} background
 * @property {{name: string, kind: string, visible: boolean}[]} layers
 * @property {SceneRect} bounds
 * @property {'diamonds' | 'squares'} cut
 * @property {number} chunk_size
 * @property {string} empty_version
 * @property {Extent} extent
 * @property {Chunk[]} chunks absent from a pack that has no squares
 *
 * @typedef {{write: boolean, reason: string | null}} Access
 * @typedef {MapProperties & {objects: MapObject[]}} Annotations
 * @typedef {ZoneApi | PackApi} Api
 */

class ZoneApi {
  transport = new Transport();
  #server;
  #path;
  #token;
  #format;
  #cut;
  #readsArePrivate = false;

  /**
   * @param {Settings} settings
   * @param {GameGrid | null} grid
   */
  constructor({ server, zone, token, source, format }, grid) {
    const biome = encodeURIComponent(grid?.biome ?? 'dungeon');
    this.#server = server.replace(/\/+$/, '');
    this.#path = zone ? `/v1/zones/${zone}` : `/v1/biomes/${biome}`;
    this.#token = token;
    this.#format = format === 'png' ? null : format;
    this.#cut = source === 'squares' ? source : null;
  }

  /**
   * Asks what this page may do. Call it before the rest, and again after a lost connection.
   * @param {boolean} wantsToWrite
   * @returns {Promise<Access>}
   */
  async negotiate(wantsToWrite) {
    if (!wantsToWrite && !this.#token) return { write: false, reason: null };
    const url = `${this.#server}/v1/access`;
    const [anyone, bearer] = await Promise.all([
      this.transport.json(url),
      this.#token ? this.transport.json(url, { headers: this.#authorization() }) : null,
    ]);
    this.#readsArePrivate = !anyone.read;
    return bearer ?? anyone;
  }

  /** @returns {Promise<Manifest>} */
  manifest() {
    return this.#read('', { cut: this.#cut, format: this.#format });
  }

  /** @returns {Promise<SceneData>} */
  atlas() {
    return this.#read('/atlas.json', { format: this.#format });
  }

  /**
   * @param {number[]} cells that the atlas lacks; one that the art lacks too gives status 422
   * @returns {Promise<SpriteData | null>}
   */
  async sprites(cells) {
    if (this.#path.startsWith('/v1/biomes/')) return null; // its atlas is whole
    return this.#read('/atlas.json', { format: this.#format, tiles: cells.join() });
  }

  /** @returns {Promise<Annotations>} */
  annotations() {
    return this.#read('/objects', {});
  }

  /**
   * The version is that of the pixels sent, which are newer than `url` if an edit came between.
   * @param {string} url as a manifest or an atlas gives it
   * @param {AbortController} controller
   */
  async image(url, controller) {
    const { headers, body } = await this.transport.request(this.#readable(url, {}), {}, controller);
    return { body, version: headers.get('ETag')?.match(/[\da-f]{32}/)?.[0] ?? null };
  }

  /**
   * A small picture of the whole zone, and the part of the scene that it shows.
   * @param {number} width
   * @param {RequestCache} cache
   * @param {AbortController} controller
   * @returns {Promise<{body: Blob, rect: SceneRect} | null>}
   */
  async preview(width, cache, controller) {
    const url = this.#readable(`${this.#path}/preview.${this.#format ?? 'png'}`, { width });
    const { headers, body } = await this.transport.request(url, { cache }, controller);
    const scene = String(headers.get('Isobake-Scene')).split(',').map(Number);
    return { body, rect: { left: scene[0], top: scene[1], width: scene[2], height: scene[3] } };
  }

  /**
   * @param {number} revision the stream starts after it
   * @param {boolean} withCells
   * @returns {EventSource | null} null under Node, which has no EventSource
   */
  events(revision, withCells) {
    const query = { cut: this.#cut, format: this.#format, cells: withCells ? 1 : null };
    const url = this.#readable(`${this.#path}/events`, { last_event_id: revision, ...query });
    return globalThis.EventSource ? new EventSource(url) : null;
  }

  /**
   * @param {GameGrid} grid
   * @param {boolean} replace if not, a zone that exists gives status 412
   */
  async create(grid, replace) {
    const biome = grid.biome == null ? '' : `&biome=${encodeURIComponent(grid.biome)}`;
    const url = `${this.#server}${this.#path}?width=${grid.width}&height=${grid.height}${biome}`;
    await this.transport.json(url, {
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
    await this.transport.json(`${this.#server}${this.#path}/tiles`, {
      method: 'POST',
      headers: { ...this.#authorization(), 'Content-Type': 'application/json' },
      body: JSON.stringify({ edits }),
    });
  }

  /** @returns {Record<string, string>} */
  #authorization() {
    return this.#token ? { Authorization: `Bearer ${this.#token}` } : {};
  }

  /**
   * @param {string} route below the zone's path
   * @param {Record<string, string | null>} query
   */
  #read(route, query) {
    return this.transport.json(this.#readable(this.#path + route, query), { cache: 'no-cache' });
  }

  /**
   * A public read carries no token, so that caches can share it. A private one has it in the query:
   * EventSource cannot send a header, and a header would cost each chunk a preflight.
   * @param {string} path
   * @param {Record<string, string | number | null>} query
   */
  #readable(path, query) {
    const token = this.#readsArePrivate && this.#token ? encodeURIComponent(this.#token) : null;
    const pairs = Object.entries({ ...query, access_token: token })
      .filter(([, value]) => value !== null)
      .map((pair) => pair.join('='));
    const separator = pairs.length === 0 ? '' : path.includes('?') ? '&' : '?';
    return this.#server + path + separator + pairs.join('&');
  }
}
