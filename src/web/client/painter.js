// Draws a frame. Once its chunks are in the pool, nothing here allocates.
/* global FrameBuffer, Lookout, SceneView, cull, slotsFor */
/* exported Painter */

/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context2D */

class Painter {
  /** Of the last frame. */
  visible = 0;
  blits = 0;

  #pool;
  #fixedSlots;
  #view = new SceneView();
  #lookout = new Lookout();
  /** @type {Chunk[]} */
  #found = [];
  #chunkSize = 0;

  /**
   * @param {ChunkPool} pool
   * @param {Settings} settings
   */
  constructor(pool, { slots, buffer }) {
    this.buffer = new FrameBuffer(buffer);
    this.#pool = pool;
    this.#fixedSlots = slots;
    pool.capacity = slots || pool.capacity;
  }

  /**
   * @param {Context2D} ctx
   * @param {ZoneState | null} zone
   * @param {Camera} camera
   * @param {ViewportSize} size
   */
  paint(ctx, zone, camera, size) {
    this.visible = this.blits = 0;
    if (!zone) return;
    this.#fitPool(zone.chunkSize, size);
    this.#view.aim(camera, size);

    this.#pool.beginFrame();
    this.visible = this.#findAndTouch(zone, this.#view);
    this.#blit(ctx, zone);
    this.#pool.shrinkTo(Math.max(this.#pool.capacity, this.blits));
    if (this.#lookout.follow(this.#view)) this.#prefetch(zone);
  }

  /**
   * @param {number} chunkSize
   * @param {ViewportSize} size
   */
  #fitPool(chunkSize, { clientWidth, clientHeight }) {
    const resized = clientWidth !== this.#view.width || clientHeight !== this.#view.height;
    if (chunkSize !== this.#chunkSize) this.#pool.clear();
    else if (!resized) return;
    this.#chunkSize = chunkSize;
    this.#pool.capacity = this.#fixedSlots || slotsFor(clientWidth, clientHeight, chunkSize);
  }

  /**
   * @param {ZoneState} zone
   * @param {SceneView} view
   * @returns {number} how many chunks it put in #found
   */
  #findAndTouch(zone, view) {
    const count = cull(zone, view, this.#found);
    for (let i = 0; i < count; i++) {
      if (!zone.isEmpty(this.#found[i])) this.#pool.touch(this.#found[i]);
    }
    return count;
  }

  /**
   * @param {Context2D} ctx
   * @param {ZoneState} zone
   */
  #blit(ctx, zone) {
    const view = this.#view;
    const size = zone.chunkSize;
    const target = this.buffer.begin(ctx, view);
    // Smoothing would blend each chunk's edge with the transparency beside it, and leave a seam.
    const smoothing = ctx.imageSmoothingEnabled;
    ctx.imageSmoothingEnabled = false;
    for (let i = 0; i < this.visible; i++) {
      const chunk = this.#found[i];
      const picture = zone.isEmpty(chunk) ? null : this.#pool.picture(chunk);
      if (!picture) continue;
      target.drawImage(picture, view.destX(chunk, size), view.destY(chunk, size));
      this.blits++;
    }
    this.buffer.finish(ctx);
    ctx.imageSmoothingEnabled = smoothing;
  }

  /** @param {ZoneState} zone */
  #prefetch(zone) {
    const count = this.#findAndTouch(zone, this.#lookout.ahead);
    for (let i = 0; i < count; i++) {
      if (!zone.isEmpty(this.#found[i])) this.#pool.prefetch(this.#found[i]);
    }
  }
}
