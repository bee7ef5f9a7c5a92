// What the server has said about a zone: its chunks, and the version of each.
/* global Diamonds, Projection, Squares, chunkKey */
/* exported ZoneState */

/**
 * @typedef {object} EditEvent
 * @property {number} revision
 * @property {Chunk[]} dirty
 * @property {string} [art]
 * @property {number[][] | null} [cells] runs of [layer, x, y, length, value]; null if too many
 */

class ZoneState {
  /**
   * The listed chunks, by chunkKey(). News of a chunk puts another object in its place.
   * @type {Map<number, Chunk>}
   */
  chunks = new Map();
  #emptyVersion;
  #diamondSize;

  /** @param {Manifest} manifest */
  constructor(manifest) {
    const size = manifest.cut === 'squares' ? 0 : manifest.chunk_size;
    this.width = manifest.width;
    this.height = manifest.height;
    this.revision = manifest.revision;
    this.bounds = manifest.bounds;
    this.background = manifest.background ?? null;
    this.projection = new Projection(manifest.projection);
    this.layers = manifest.layers.map(({ name, visible, kind }) => {
      return { name, visible, hasTiles: kind === 'tiles' };
    });
    /** @type {Cut} */
    this.cut = size ? new Diamonds(size, manifest.extent) : new Squares();
    this.#diamondSize = size;
    this.#emptyVersion = manifest.empty_version;
    for (const chunk of manifest.chunks) this.chunks.set(chunkKey(chunk.cx, chunk.cy), chunk);
  }

  /** @param {EditEvent} edit */
  apply({ revision, dirty }) {
    if (revision < this.revision) return; // a manifest has overtaken it
    this.revision = revision;
    for (const chunk of dirty) {
      const key = chunkKey(chunk.cx, chunk.cy);
      if (this.isEmpty(chunk) && !this.#hasTiles(chunk)) this.chunks.delete(key);
      else this.chunks.set(key, chunk);
    }
  }

  /** @param {Chunk} chunk */
  isEmpty(chunk) {
    return chunk.version === this.#emptyVersion;
  }

  /**
   * The server lists a diamond of the zone's own even when it is empty, but never a square.
   * @param {Chunk} chunk
   */
  #hasTiles({ cx, cy }) {
    const size = this.#diamondSize;
    return size > 0 && cx >= 0 && cy >= 0 && cx * size < this.width && cy * size < this.height;
  }
}
