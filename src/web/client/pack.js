// A zone in a folder that `isobake pack` wrote, behind the reading calls of ZoneApi.
/* global RequestError, Transport */
/* exported PackApi */

class PackApi {
  transport = new Transport();
  #entryUrl;
  /**
   * The zone's manifest, and the file that stands in for each route.
   * @type {Manifest & {files: Record<string, string>} | null}
   */
  #entry = null;

  /** @param {Settings} settings */
  constructor({ server, zone }) {
    const folder = (server || '.').replace(/\/*$/, '/');
    const page = globalThis.document?.baseURI ?? globalThis.location?.href;
    this.#entryUrl = new URL(`${folder}zones/${zone}.json`, page).href;
  }

  /**
   * Reads the zone's one file whose name is not its content's.
   * @returns {Promise<Access>}
   */
  async negotiate() {
    this.#entry = await this.#read(this.#entryUrl, 'no-cache').catch((error) => {
      if (!RequestError.has(error, 404)) throw error;
      throw new RequestError(`the pack has no such zone: ${this.#entryUrl} is not found`, 404);
    });
    return { write: false, reason: null };
  }

  async manifest() {
    return /** @type {Manifest} */ (this.#entry);
  }

  /** @returns {Promise<SceneData>} */
  atlas() {
    return this.#file('atlas.json');
  }

  /** @returns {Promise<SpriteData | null>} all that the atlas lacks */
  sprites() {
    return this.#file('spare');
  }

  /** @returns {Promise<Annotations>} */
  annotations() {
    return this.#file('objects');
  }

  /**
   * @param {string} url
   * @param {AbortController} controller
   */
  async image(url, controller) {
    return { body: (await this.transport.request(url, {}, controller)).body, version: null };
  }

  async preview() {
    return null;
  }

  events() {
    return null;
  }

  /** @param {string} name */
  async #file(name) {
    if (!this.#entry) await this.negotiate();
    const path = this.#entry?.files[name];
    return path ? this.#read(new URL(path, this.#entryUrl).href, 'default') : null;
  }

  /**
   * A file's URLs are relative to it, and come back whole.
   * @param {string} url
   * @param {RequestCache} cache
   */
  async #read(url, cache) {
    const data = await this.transport.json(url, { cache });
    for (const image of data.chunks ?? data.images ?? []) image.url = new URL(image.url, url).href;
    return data;
  }
}
