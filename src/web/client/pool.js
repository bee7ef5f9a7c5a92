// Images that are ready to draw, under the server's LRU rule: a hit makes one the most recent, a
// miss evicts the least recently used, and a frame never evicts one of its own.
/* global chunkKey */
/* exported ChunkPool */

/**
 * @typedef {object} Slot
 * @property {number} key
 * @property {number} lastUse
 * @property {number} bytes
 * @property {() => void} empty readies it for another chunk
 * @property {() => void} close frees its memory
 */

/** @template {Slot} S */
class ChunkPool {
  /** It holds more only while a single frame needs more. */
  capacity = 0;
  evictions = 0;
  /**
   * They are few, and a search of a list allocates nothing.
   * @type {S[]}
   */
  slots = [];

  #makeSlot;
  #clock = 0;
  #frameStart = 0;

  /** @param {() => S} makeSlot */
  constructor(makeSlot) {
    this.#makeSlot = makeSlot;
  }

  /** The chunks used from here on cannot be evicted until the next frame begins. */
  beginFrame() {
    this.#frameStart = ++this.#clock;
  }

  /** @param {Chunk} chunk */
  find({ cx, cy }) {
    const key = chunkKey(cx, cy);
    for (let i = 0; i < this.slots.length; i++) if (this.slots[i].key === key) return this.slots[i];
    return null;
  }

  /**
   * Call it on all of a frame's chunks before take() on any, or an early miss could evict a later
   * hit.
   * @param {Chunk} chunk
   */
  touch(chunk) {
    const slot = this.find(chunk);
    if (slot) slot.lastUse = ++this.#clock;
    return slot;
  }

  /**
   * The chunk's slot, which is empty after a miss.
   * @param {Chunk} chunk
   */
  take(chunk) {
    return this.takeSpare(chunk) ?? this.#assign(this.#add(), chunk);
  }

  /**
   * The same, but only if that keeps the pool within its capacity.
   * @param {Chunk} chunk
   */
  takeSpare(chunk) {
    const held = this.touch(chunk);
    if (held) return held;
    if (this.slots.length < this.capacity) return this.#assign(this.#add(), chunk);
    const oldest = this.#oldest();
    if (!oldest) return null;
    this.evictions++;
    oldest.empty();
    return this.#assign(oldest, chunk);
  }

  /** Evicts until it is within its capacity, or only this frame's are left. */
  shrink() {
    while (this.slots.length > this.capacity) {
      const oldest = this.#oldest();
      if (!oldest) return;
      this.evictions++;
      this.slots.splice(this.slots.indexOf(oldest), 1);
      oldest.close();
    }
  }

  clear() {
    for (const slot of this.slots.splice(0)) slot.close();
  }

  usage() {
    const held = this.slots.filter(({ bytes }) => bytes > 0);
    return { chunks: held.length, bytes: held.reduce((sum, { bytes }) => sum + bytes, 0) };
  }

  #oldest() {
    let oldest = null;
    for (let i = 0; i < this.slots.length; i++) {
      if (this.slots[i].lastUse < (oldest?.lastUse ?? this.#frameStart)) oldest = this.slots[i];
    }
    return oldest;
  }

  #add() {
    return this.slots[this.slots.push(this.#makeSlot()) - 1];
  }

  /**
   * @param {S} slot
   * @param {Chunk} chunk
   */
  #assign(slot, { cx, cy }) {
    slot.key = chunkKey(cx, cy);
    slot.lastUse = ++this.#clock;
    return slot;
  }
}
