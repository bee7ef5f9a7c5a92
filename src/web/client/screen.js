// Puts chunks on the game's canvas, and keeps them joined where that is scaled by a fraction.
//
// Scaled one by one, two diamonds can round a device pixel on their border differently, and both
// leave it empty. How they round depends on the GPU, so no offset or snapping cures it. Joined in a
// buffer at their own size first and scaled as one picture, they have no border left to disagree
// on. Squares need no buffer: their edges are straight, and can be moved onto device pixels.
/* global Squares */
/* exported GameScreen, Surface */

/** A canvas off screen. */
class Surface {
  static get available() {
    return 'OffscreenCanvas' in globalThis || 'document' in globalThis;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    // iOS has had OffscreenCanvas only since 16.4.
    this.canvas = globalThis.OffscreenCanvas
      ? new OffscreenCanvas(width, height)
      : Object.assign(document.createElement('canvas'), { width, height });
    this.ctx = /** @type {Context2D} */ (this.canvas.getContext('2d'));
    this.ctx.imageSmoothingEnabled = false;
    this.width = width;
    this.height = height;
    this.bytes = 4 * width * height;
  }

  /** Safari frees a canvas late, and limits their sum. */
  close() {
    this.canvas.width = this.canvas.height = 0;
  }
}

class GameScreen {
  /** Where this frame is drawn, in the viewport's pixels: the game's context, or the buffer's. */
  ctx = /** @type {Context2D} */ (/** @type {unknown} */ (null));

  #mode;
  /** @type {Surface | null} */
  #buffer = null;
  /**
   * The context's transform, if edges are moved onto device pixels.
   * @type {{a: number, d: number, e: number, f: number} | null}
   */
  #snapping = null;
  /** @type {Context2D | null} */
  #gameCtx = null;
  #smoothing = true;
  #upright = false;
  /** A square from the atlas is baked only as far as the viewport, and a canvas may be larger. */
  #clips = false;
  #canvasWidth = 0;
  #width = 0;
  #height = 0;

  /** @param {Settings['buffer']} mode */
  constructor(mode) {
    this.#mode = mode;
  }

  get bytes() {
    return this.#buffer?.bytes ?? 0;
  }

  /**
   * @param {Context2D} ctx
   * @param {SceneRect} view
   * @param {Cut} cut
   */
  begin(ctx, { width, height }, cut) {
    // Reading the transform allocates, so it is read only when it is likely to have changed.
    const upright = cut instanceof Squares;
    const sameCanvas = ctx === this.#gameCtx && ctx.canvas.width === this.#canvasWidth;
    const sameView = width === this.#width && height === this.#height && upright === this.#upright;
    if (!sameCanvas || !sameView) this.#fit(ctx, width, height, upright);
    this.#buffer?.ctx.clearRect(0, 0, width, height);
    // Smoothing would blend each chunk's edge with what lies beside it, and leave a seam.
    this.#smoothing = ctx.imageSmoothingEnabled;
    ctx.imageSmoothingEnabled = false;
    if (!this.#clips) return;
    ctx.save();
    ctx.beginPath();
    ctx.rect(0, 0, width, height);
    ctx.clip();
  }

  /**
   * @param {CanvasImageSource} picture of a chunk
   * @param {number} x of its corner, in the viewport
   * @param {number} y
   * @param {Cut} cut
   */
  blit(picture, x, y, cut) {
    // Drawn whole, since a part of an image takes twice as long without a GPU.
    if (!this.#snapping) return this.ctx.drawImage(picture, x, y);
    const { a, d, e, f } = this.#snapping;
    const left = (Math.round(x * a + e) - e) / a;
    const top = (Math.round(y * d + f) - f) / d;
    const right = (Math.round((x + cut.width) * a + e) - e) / a;
    const bottom = (Math.round((y + cut.height) * d + f) - f) / d;
    this.ctx.drawImage(picture, left, top, right - left, bottom - top);
  }

  /** @param {Context2D} ctx */
  finish(ctx) {
    if (this.#buffer) ctx.drawImage(this.#buffer.canvas, 0, 0);
    if (this.#clips) ctx.restore();
    ctx.imageSmoothingEnabled = this.#smoothing;
  }

  close() {
    this.#buffer?.close();
    this.#buffer = this.#gameCtx = null;
  }

  /**
   * @param {Context2D} ctx
   * @param {number} width
   * @param {number} height
   * @param {boolean} upright whether the chunks are squares
   */
  #fit(ctx, width, height, upright) {
    this.close();
    this.#gameCtx = ctx;
    this.#canvasWidth = ctx.canvas.width;
    this.#width = width;
    this.#height = height;
    this.#upright = upright;

    const { a, b, c, d, e, f } = ctx.getTransform();
    const straight = b === 0 && c === 0;
    const whole = straight && [a, d, e, f].every(Number.isInteger);
    const joinsUnaided = whole || (upright && straight);
    const buffered = this.#mode === 'auto' ? !joinsUnaided : this.#mode === 'always';
    this.#buffer = buffered && width > 0 && height > 0 ? new Surface(width, height) : null;
    this.#snapping = upright && !buffered && straight && !whole ? { a, d, e, f } : null;
    const beyond = e + a * width + 1 < ctx.canvas.width || f + d * height + 1 < ctx.canvas.height;
    this.#clips = upright && !buffered && (beyond || e > 0 || f > 0);
    this.ctx = this.#buffer?.ctx ?? ctx;
  }
}
