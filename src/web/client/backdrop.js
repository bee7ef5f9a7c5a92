// A coarse picture of the whole zone, shown where a chunk has yet to arrive.
/* exported Backdrop */

const BACKDROP_PIXELS = 65_536;
const PATIENCE_MS = 120; // on a fast link the chunks come first, and it is never fetched

class Backdrop {
  #api;
  #changed;
  /** @type {ZoneState | null} */
  #zone = null;
  /** @type {{bitmap: ImageBitmap, rect: SceneRect} | null} */
  #picture = null;
  /** @type {AbortController | null} */
  #request = null;
  #timer = 0;
  #asked = false;
  /** Whether the browser's cache has this zone's. */
  #fetched = false;

  /**
   * @param {Api} api
   * @param {() => void} changed
   */
  constructor(api, changed) {
    this.#api = api;
    this.#changed = changed;
  }

  get bytes() {
    return this.#picture ? 4 * this.#picture.bitmap.width * this.#picture.bitmap.height : 0;
  }

  /**
   * Draws it over one chunk's rectangle, or sends for it.
   * @param {Context2D} ctx
   * @param {ZoneState} zone
   * @param {Chunk} chunk
   * @param {SceneRect} view
   */
  draw(ctx, zone, chunk, view) {
    if (zone !== this.#zone) {
      this.close();
      this.#zone = zone;
      this.#fetched = false;
    }
    const delay = this.#fetched ? 0 : PATIENCE_MS;
    if (!this.#asked) this.#timer = setTimeout(() => this.#load(zone), delay);
    this.#asked = true;
    if (!this.#picture) return;

    const { bitmap, rect } = this.#picture;
    const { cut } = zone;
    ctx.save();
    ctx.beginPath();
    ctx.rect(cut.left(chunk) - view.left, cut.top(chunk) - view.top, cut.width, cut.height);
    ctx.clip();
    ctx.imageSmoothingEnabled = true;
    ctx.drawImage(bitmap, rect.left - view.left, rect.top - view.top, rect.width, rect.height);
    ctx.restore();
  }

  /** Says that nothing is missing, so a picture that has yet to come is of no use. */
  relax() {
    if (this.#asked && !this.#picture) this.close();
  }

  close() {
    clearTimeout(this.#timer);
    this.#request?.abort();
    this.#picture?.bitmap.close();
    this.#picture = this.#request = null;
    this.#asked = false;
  }

  /** @param {ZoneState} zone */
  async #load({ bounds }) {
    const scale = Math.min(Math.sqrt(BACKDROP_PIXELS / (bounds.width * bounds.height)), 1 / 2);
    const request = (this.#request = new AbortController());
    try {
      const cache = this.#fetched ? 'force-cache' : 'default';
      const preview = await this.#api.preview(Math.ceil(bounds.width * scale), cache, request);
      if (!preview) return;
      const bitmap = await createImageBitmap(preview.body);
      if (request !== this.#request) return bitmap.close();
      this.#picture = { bitmap, rect: preview.rect };
      this.#fetched = true;
      this.#changed();
    } catch {
      // The chunks that it stands in for report whatever is wrong with the server.
    }
  }
}
