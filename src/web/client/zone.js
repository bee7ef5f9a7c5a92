// What the server has said about a zone: its chunks, and the version of each.
/* global chunkKey */
/* exported ZoneState */

class ZoneState {
  /**
   * The listed chunks, by chunkKey(). News of a chunk puts another object in its place.
   * @type {Map<number, Chunk>}
   */
  chunks = new Map();

  /** @param {Manifest} manifest */
  constructor(manifest) {
    this.width = manifest.width;
    this.height = manifest.height;
    this.revision = manifest.revision;
    this.chunkSize = manifest.chunk_size;
    this.extent = manifest.extent;
    this.emptyVersion = manifest.empty_version;
    for (const chunk of manifest.chunks) this.chunks.set(chunkKey(chunk.cx, chunk.cy), chunk);
  }

  /** @param {{revision: number, dirty: Chunk[]}} edit */
  apply({ revision, dirty }) {
    if (revision < this.revision) return; // a manifest has overtaken it
    this.revision = revision;
    for (const chunk of dirty) {
      const key = chunkKey(chunk.cx, chunk.cy);
      if (this.isEmpty(chunk) && this.#isApron(chunk)) this.chunks.delete(key);
      else this.chunks.set(key, chunk);
    }
  }

  /** @param {Chunk} chunk */
  isEmpty(chunk) {
    return chunk.version === this.emptyVersion;
  }

  /** @param {Chunk} chunk */
  #isApron({ cx, cy }) {
    const size = this.chunkSize;
    return cx < 0 || cy < 0 || cx * size >= this.width || cy * size >= this.height;
  }
}
