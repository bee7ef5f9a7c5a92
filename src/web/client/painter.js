// Draws a frame. Once its chunks are in the pool, nothing here allocates.
/* global ActorPainter, Baker, Fetcher, GameScreen, SceneView, Surface, canDecode */
/* exported Painter */

class Painter {
  /** Of the last frame. */
  visible = 0;
  blits = 0;
  missing = 0;

  #replica;
  #fixedSlots;
  #view = new SceneView();
  /**
   * The visible chunks that are not empty come first.
   * @type {Chunk[]}
   */
  #found = [];
  #chunkWidth = 0;
  #chunkHeight = 0;

  /**
   * @param {Api} api
   * @param {Replica} replica
   * @param {Clock} clock
   * @param {Settings} settings
   * @param {{changed(): void, failed(error: unknown): void}} listener
   */
  constructor(api, replica, clock, settings, listener) {
    this.fetcher = new Fetcher(api, listener);
    this.baker = new Baker(clock);
    this.screen = new GameScreen(settings.buffer);
    this.actors = new ActorPainter(settings);
    this.#replica = replica;
    this.#fixedSlots = settings.slots;
    this.fetcher.pool.capacity = settings.slots || (settings.source === 'chunks' ? 8 : 6);
    this.baker.pool.capacity = this.fetcher.pool.capacity;
  }

  /** The one that is in use. */
  get pool() {
    return this.#replica.zone ? this.fetcher.pool : this.baker.pool;
  }

  /**
   * @param {Context2D} ctx
   * @param {Camera} camera
   * @param {ViewportSize} size
   * @param {Actor[] | null} actors
   */
  paint(ctx, camera, size, actors) {
    const scene = actors ? this.#replica.need(true) : this.#replica.scene;
    const { zone, shape } = this.#replica;
    this.visible = this.blits = this.missing = 0;
    if (!shape || !canDecode() || !(zone || Surface.available)) return; // as under Node
    const view = this.#view.aim(shape.projection, camera, size);
    if (actors) this.actors.place(actors, shape.projection, view);

    const count = this.#takeSlots(shape, zone);
    if (zone) this.fetcher.supply(zone, view, this.#found, count);
    else if (scene) this.baker.supply(scene, view, this.#found, count);

    this.screen.begin(ctx, view, shape.cut);
    if (zone) this.#fillHoles(zone, count);
    this.#blit(shape.cut, count);
    if (actors) this.actors.paint(this.screen.ctx, scene);
    this.screen.finish(ctx);
  }

  /** Frees all of its images. */
  clear() {
    this.fetcher.clear();
    this.baker.clear();
    this.screen.close();
    this.actors.close();
  }

  /**
   * @param {ZoneState | Scene} shape
   * @param {ZoneState | null} zone
   * @returns {number} how many of #found there are to draw
   */
  #takeSlots({ cut, chunks }, zone) {
    const { pool } = this;
    const found = this.#found;
    if (cut.width !== this.#chunkWidth || cut.height !== this.#chunkHeight) this.fetcher.clear();
    this.#chunkWidth = cut.width;
    this.#chunkHeight = cut.height;
    pool.capacity = this.#fixedSlots || cut.slotsFor(this.#view);

    this.visible = cut.cull(chunks, this.#view, found);
    let count = 0;
    for (let i = 0; i < this.visible; i++) if (!zone?.isEmpty(found[i])) found[count++] = found[i];
    pool.beginFrame();
    for (let i = 0; i < count; i++) pool.touch(found[i]);
    for (let i = 0; i < count; i++) pool.take(found[i]);
    pool.shrink();
    return count;
  }

  /**
   * @param {ZoneState} zone
   * @param {number} count
   */
  #fillHoles(zone, count) {
    const { pool, backdrop } = this.fetcher;
    for (let i = 0; i < count; i++) {
      if (pool.find(this.#found[i])?.picture) continue;
      this.missing++;
      backdrop.draw(this.screen.ctx, zone, this.#found[i], this.#view);
    }
    if (this.missing === 0) backdrop.relax();
  }

  /**
   * @param {Cut} cut
   * @param {number} count
   */
  #blit(cut, count) {
    const { left, top } = this.#view;
    for (let i = 0; i < count; i++) {
      const chunk = this.#found[i];
      const picture = this.pool.find(chunk)?.picture;
      if (!picture) continue;
      this.screen.blit(picture, cut.left(chunk) - left, cut.top(chunk) - top, cut);
      this.blits++;
    }
  }
}
