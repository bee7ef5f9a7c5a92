// Decoded chunks, under the server's LRU rule: a hit makes a chunk the most recent, a miss evicts
// the least recently used, and a frame never evicts a chunk of its own.
/* global TILE_WIDTH, TILE_HEIGHT, chunkKey */
/* exported ChunkPool, slotsFor */

const PHONE_SLOTS = 8;
const SPARE_SLOTS = 1.25; // times the mean, for the worst camera position and for prefetching
const REFETCH_MS = 1000;

/**
 * How many slots a viewport deserves. It meets a chunk wherever that chunk's centre lies within an
 * octagon, so on average it meets as many as there are chunks' areas in that octagon.
 * @param {number} width
 * @param {number} height
 * @param {number} chunkSize
 */
function slotsFor(width, height, chunkSize) {
  const across = width / (TILE_WIDTH * chunkSize);
  const down = height / (TILE_HEIGHT * chunkSize);
  const mean = 2 * (across * down + across + down) + 1;
  return Math.max(PHONE_SLOTS, Math.ceil(mean * SPARE_SLOTS));
}

class PoolSlot {
  /** @type {ImageBitmap | null} */
  bitmap = null;
  /** Of the bitmap. */
  version = '';
  /**
   * The last news of the chunk that led to a request.
   * @type {Chunk | null}
   */
  asked = null;
  /**
   * Set while it is being fetched or decoded, or waits to try again.
   * @type {AbortController | null}
   */
  loading = null;
  lastUse = 0;

  /** @param {number} key */
  constructor(key) {
    this.key = key;
  }

  close() {
    this.loading?.abort();
    this.bitmap?.close();
  }
}

class ChunkPool {
  /** It holds more only while a single frame needs more. */
  capacity = PHONE_SLOTS;
  fetches = 0;
  decodes = 0;
  evictions = 0;

  #api;
  #listener;
  /** @type {Map<number, PoolSlot>} */
  #slots = new Map();
  #clock = 0;
  #frameStart = 0;

  /**
   * @param {ZoneApi} api
   * @param {{changed(): void, failed(error: unknown): void}} listener
   */
  constructor(api, listener) {
    this.#api = api;
    this.#listener = listener;
  }

  /** The chunks used from here on cannot be evicted until the next frame begins. */
  beginFrame() {
    this.#frameStart = ++this.#clock;
  }

  /**
   * Call it on all of a frame's chunks before picture() on any, or an early miss could evict a
   * later hit.
   * @param {Chunk} chunk
   */
  touch(chunk) {
    const slot = this.#slots.get(chunkKey(chunk.cx, chunk.cy));
    if (slot) slot.lastUse = ++this.#clock;
    return slot;
  }

  /**
   * The newest picture there is of a chunk, if any. Starts loading it if it is absent or old.
   * @param {Chunk} chunk
   */
  picture(chunk) {
    const slot = this.touch(chunk) ?? this.#add(chunk);
    if (slot.version !== chunk.version && slot.asked !== chunk && !slot.loading) {
      this.#load(slot, chunk);
    }
    return slot.bitmap;
  }

  /**
   * Loads a chunk only if that keeps the pool within its capacity.
   * @param {Chunk} chunk
   */
  prefetch(chunk) {
    if (this.touch(chunk) || this.shrinkTo(this.capacity - 1)) this.picture(chunk);
  }

  /**
   * Evicts until `size` slots are left, or only this frame's.
   * @param {number} size
   * @returns {boolean} whether it got there
   */
  shrinkTo(size) {
    while (this.#slots.size > size) {
      if (!this.#evictOldest()) return false;
    }
    return true;
  }

  clear() {
    for (const slot of this.#slots.values()) slot.close();
    this.#slots.clear();
  }

  usage() {
    const usage = { chunks: 0, bytes: 0, loading: 0 };
    for (const { bitmap, loading } of this.#slots.values()) {
      if (loading) usage.loading++;
      if (!bitmap) continue;
      usage.chunks++;
      usage.bytes += 4 * bitmap.width * bitmap.height;
    }
    return usage;
  }

  #evictOldest() {
    let oldest = null;
    for (const slot of this.#slots.values()) {
      if (slot.lastUse < (oldest?.lastUse ?? this.#frameStart)) oldest = slot;
    }
    if (!oldest) return false;
    oldest.close();
    this.#slots.delete(oldest.key);
    this.evictions++;
    return true;
  }

  /** @param {Chunk} chunk */
  #add(chunk) {
    this.shrinkTo(this.capacity - 1);
    const slot = new PoolSlot(chunkKey(chunk.cx, chunk.cy));
    slot.lastUse = ++this.#clock;
    this.#slots.set(slot.key, slot);
    return slot;
  }

  /**
   * The slot keeps its old picture until the new one is decoded.
   * @param {PoolSlot} slot
   * @param {Chunk} chunk
   */
  async #load(slot, chunk) {
    const evicted = () => this.#slots.get(slot.key) !== slot;
    slot.loading = new AbortController();
    slot.asked = chunk;
    try {
      this.fetches++;
      const { png, version } = await this.#api.chunk(chunk, slot.loading);
      this.decodes++;
      const bitmap = await createImageBitmap(png);
      if (evicted()) return bitmap.close();
      slot.bitmap?.close();
      slot.bitmap = bitmap;
      slot.version = version;
    } catch (error) {
      if (evicted()) return;
      this.#listener.failed(error);
      await new Promise((resolve) => setTimeout(resolve, REFETCH_MS));
      slot.asked = null;
    }
    slot.loading = null;
    this.#listener.changed();
  }
}
