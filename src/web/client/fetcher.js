// Supplies chunks from the server: first those that show, then those that lie ahead of the camera.
// What is about to show is decoded into a slot, and the rest waits as encoded bytes.
/* global Backdrop, ChunkPool, Lookout, chunkKey */
/* exported Fetcher */

// In pixels of travel. The steps are what puts the chunks in the order in which they will show.
const DECODE_LEADS = [48, 96, 192];
const FETCH_LEADS = [320, 448, 576, 704];
const MARGINS = [48, 96, 160];
// Of a browser's six connections to a host, one is left for events, and one for edits.
const MAX_VISIBLE_FETCHES = 4;
const MAX_FETCHES_AHEAD = 3;
const REFETCH_MS = 1000;

/** @type {{near: Chunk[], far: Chunk[]}} */
const NOTHING_AHEAD = { near: [], far: [] };

class FetchedSlot {
  key = 0;
  lastUse = 0;
  /** @type {ImageBitmap | null} */
  picture = null;
  /** Of the picture. */
  version = '';
  /**
   * The news of the chunk that led to the picture.
   * @type {Chunk | null}
   */
  asked = null;

  get bytes() {
    return this.picture ? 4 * this.picture.width * this.picture.height : 0;
  }

  /** @param {Chunk} chunk */
  shows(chunk) {
    return this.version === chunk.version || this.asked === chunk;
  }

  empty() {
    this.picture?.close();
    this.picture = this.asked = null;
    this.version = '';
  }

  close() {
    this.empty();
  }
}

/** A chunk on its way from the server to a slot. */
class Parcel {
  /** @type {'fetching' | 'held' | 'decoding' | 'failed'} */
  state = 'fetching';
  request = new AbortController();
  /** @type {Blob | null} */
  body = null;
  /** Whether a frame has waited for it. */
  awaited = false;
  /** The last round in which it showed or lay ahead. */
  wantedIn = 0;

  /** @param {Chunk} chunk */
  constructor(chunk) {
    this.chunk = chunk;
    this.version = chunk.version;
  }
}

/**
 * Gives a function that lists the chunks of a rectangle, less those of `view` and of earlier calls.
 * @param {ZoneState} zone
 * @param {SceneRect} view
 */
function explorer(zone, view) {
  const seen = new Set();
  const discover = (/** @type {SceneRect} */ rect) => {
    /** @type {Chunk[]} */
    const found = [];
    zone.cut.cull(zone.chunks, rect, found);
    return found.filter((chunk) => !seen.has(chunk) && seen.add(chunk) && !zone.isEmpty(chunk));
  };
  discover(view);
  return discover;
}

class Fetcher {
  pool = new ChunkPool(() => new FetchedSlot());
  fetches = 0;
  decodes = 0;
  /**
   * Why a chunk that shows is not here.
   * @type {Error | null}
   */
  problem = null;

  #api;
  #listener;
  #lookout = new Lookout();
  /** @type {Map<number, Parcel>} */
  #parcels = new Map();
  /** @type {ZoneState | null} */
  #zone = null;
  /**
   * Of the last frame.
   * @type {Chunk[]}
   */
  #visible = [];
  /** To decode, and only to fetch: each soonest first, until they have all been seen to. */
  #ahead = NOTHING_AHEAD;
  #round = 0;
  #largestBody = 0;

  /**
   * @param {Api} api
   * @param {{changed(): void, failed(error: unknown): void}} listener
   */
  constructor(api, listener) {
    this.#api = api;
    this.#listener = listener;
    this.backdrop = new Backdrop(api, listener.changed);
  }

  /** Leaves out what is fetched around a camera that stands, since no frame may ever need it. */
  get loading() {
    const moving = [...this.#parcels.values()].filter(({ state }) => state !== 'held');
    return moving.filter(({ awaited }) => awaited || this.#lookout.travels).length;
  }

  get encodedBytes() {
    return [...this.#parcels.values()].reduce((sum, { body }) => sum + (body?.size ?? 0), 0);
  }

  /**
   * Sees to a frame's chunks, each of which has a slot. A slot keeps its old picture until the new
   * one is decoded.
   * @param {ZoneState} zone
   * @param {SceneRect} view
   * @param {Chunk[]} chunks
   * @param {number} count
   */
  supply(zone, view, chunks, count) {
    let lacking = false;
    for (let i = 0; i < count; i++) lacking ||= !this.pool.find(chunks[i])?.shows(chunks[i]);
    if (!lacking) this.problem = null;
    this.#zone = zone;

    const guessed = this.#lookout.follow(view);
    if (!this.#lookout.travels) this.#ahead = lacking ? this.#around(zone, view) : NOTHING_AHEAD;
    else if (guessed) this.#ahead = this.#before(zone, view);
    if (!lacking && !guessed && this.#visible.length === 0) return;
    this.#visible = lacking ? chunks.slice(0, count) : [];
    this.#work();
  }

  clear() {
    for (const key of this.#parcels.keys()) this.#drop(key);
    this.#visible = [];
    this.#ahead = NOTHING_AHEAD;
    this.#zone = this.problem = null;
    this.pool.clear();
    this.backdrop.close();
  }

  /**
   * @param {ZoneState} zone
   * @param {SceneRect} view
   */
  #before(zone, view) {
    const discover = explorer(zone, view);
    const at = (/** @type {number} */ lead) => discover(this.#lookout.ahead(view, lead));
    return { near: DECODE_LEADS.flatMap(at), far: FETCH_LEADS.flatMap(at) };
  }

  /**
   * On a link that has proved slow, a player's first steps would outrun it, in any direction.
   * @param {ZoneState} zone
   * @param {SceneRect} view
   */
  #around(zone, view) {
    if (this.backdrop.bytes === 0 || zone.cut.spareBytes === 0) return NOTHING_AHEAD;
    const { left, top, width, height } = view;
    const discover = explorer(zone, view);
    const far = MARGINS.flatMap((by) =>
      discover({ left: left - by, top: top - by, width: width + 2 * by, height: height + 2 * by }),
    );
    return { near: [], far: far.slice(0, MAX_FETCHES_AHEAD) };
  }

  /** Starts all that can start now. */
  #work() {
    if (!this.#zone) return;
    this.#round++;
    const waiting = this.#visible.filter((chunk) => !this.#advance(chunk, true));
    const underWay = this.#fetching().filter(({ wantedIn }) => wantedIn === this.#round).length;
    for (const chunk of waiting.slice(0, Math.max(MAX_VISIBLE_FETCHES - underWay, 0))) {
      this.#fetch(chunk).awaited = true;
    }

    const { near, far } = this.#ahead;
    for (const chunk of near) this.pool.touch(chunk);
    for (const chunk of near) this.pool.takeSpare(chunk);
    const nearUnasked = near.filter((chunk) => !this.#advance(chunk, false));
    const pressing = this.#fetching().some(({ wantedIn }) => wantedIn === this.#round);
    const farUnasked = far.filter((chunk) => !this.#advance(chunk, false));

    // What is needed sooner has the link to itself, but for what is under way and still of use.
    const busy = pressing || nearUnasked.length > 0;
    for (const [key, { state, wantedIn }] of this.#parcels) {
      if (busy && state === 'fetching' && wantedIn < this.#round) this.#drop(key);
    }
    if (underWay + waiting.length === 0) this.#fetchAhead(busy ? nearUnasked : farUnasked);
    this.#trim();
    if (this.loading === 0) this.#ahead = NOTHING_AHEAD;
  }

  /**
   * Takes a chunk a step nearer its slot, if it has one.
   * @param {Chunk} chunk
   * @param {boolean} shows
   * @returns {boolean} false if it has to be fetched
   */
  #advance(chunk, shows) {
    const key = chunkKey(chunk.cx, chunk.cy);
    const slot = this.pool.find(chunk);
    const parcel = this.#parcels.get(key);
    if (slot?.shows(chunk)) return true;
    if (!parcel) return false;
    // One that an edit has overtaken is still better than the hole that a player is looking at.
    const current = parcel.chunk === chunk || parcel.version === chunk.version;
    if (parcel.state === 'held' && !current && !parcel.awaited) {
      this.#drop(key);
      return false;
    }
    parcel.wantedIn = this.#round;
    parcel.awaited ||= shows;
    if (parcel.state === 'held' && slot) this.#decode(parcel);
    return true;
  }

  /** @param {Chunk[]} chunks */
  #fetchAhead(chunks) {
    for (const chunk of chunks) {
      const { length } = this.#fetching();
      if (length >= MAX_FETCHES_AHEAD) return;
      const fits = this.pool.find(chunk) || this.#makeRoom((length + 1) * this.#largestBody);
      if (fits) this.#fetch(chunk);
    }
  }

  #fetching() {
    return [...this.#parcels.values()].filter(({ state }) => state === 'fetching');
  }

  /** Encoded bytes and the backdrop live in the cut's spare bytes, and in unused slots. */
  get #room() {
    const { width, height, spareBytes } = /** @type {ZoneState} */ (this.#zone).cut;
    const unused = Math.max(this.pool.capacity - this.pool.slots.length, 0);
    return unused * 4 * width * height + spareBytes - this.backdrop.bytes - this.encodedBytes;
  }

  /**
   * Drops, oldest first, bytes that no longer lie ahead.
   * @param {number} bytes
   */
  #makeRoom(bytes) {
    for (const [key, { state, wantedIn }] of this.#parcels) {
      if (state === 'held' && wantedIn < this.#round && this.#room < bytes) this.#drop(key);
    }
    return this.#room >= bytes;
  }

  #trim() {
    if (this.#makeRoom(0)) return;
    for (const [key, { state }] of [...this.#parcels].reverse()) {
      if (state === 'held' && this.#room < 0) this.#drop(key);
    }
    const allHere = this.pool.slots.every(({ picture }) => picture);
    if (this.#room < 0 && allHere) this.backdrop.close();
  }

  /** @param {number} key */
  #drop(key) {
    const parcel = this.#parcels.get(key);
    if (parcel?.state === 'fetching') parcel.request.abort();
    this.#parcels.delete(key);
  }

  /** @param {Chunk} chunk */
  #fetch(chunk) {
    const parcel = new Parcel(chunk);
    parcel.wantedIn = this.#round;
    this.#parcels.set(chunkKey(chunk.cx, chunk.cy), parcel);
    this.fetches++;
    this.#step(parcel, async () => {
      const { body, version } = await this.#api.image(chunk.url, parcel.request);
      Object.assign(parcel, { state: 'held', body, version: version ?? chunk.version });
      this.#largestBody = Math.max(this.#largestBody, body.size);
    });
    return parcel;
  }

  /** @param {Parcel} parcel */
  #decode(parcel) {
    const { chunk, version, body } = parcel;
    Object.assign(parcel, { state: 'decoding', body: null });
    this.decodes++;
    this.#step(parcel, async (isLive) => {
      const picture = await createImageBitmap(/** @type {Blob} */ (body));
      if (!isLive()) return picture.close();
      this.#drop(chunkKey(chunk.cx, chunk.cy));
      const slot = this.pool.find(chunk);
      if (!slot) return picture.close();
      slot.empty();
      Object.assign(slot, { picture, version, asked: chunk });
      this.#listener.changed();
    });
  }

  /**
   * Runs one of a parcel's steps. After a failure it pauses, and then the parcel starts over.
   * @param {Parcel} parcel
   * @param {(isLive: () => boolean) => Promise<void>} step
   */
  async #step(parcel, step) {
    const key = chunkKey(parcel.chunk.cx, parcel.chunk.cy);
    const isLive = () => this.#parcels.get(key) === parcel;
    try {
      await step(isLive);
    } catch (error) {
      if (!isLive()) return;
      parcel.state = 'failed';
      if (parcel.awaited) this.problem = /** @type {Error} */ (error);
      this.#ahead = NOTHING_AHEAD;
      this.#listener.failed(error);
      this.#work();
      await new Promise((resolve) => setTimeout(resolve, REFETCH_MS));
      if (isLive()) this.#drop(key);
    }
    this.#work();
  }
}
