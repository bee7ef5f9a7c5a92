// Keeps chunks joined where the canvas is scaled by a fraction.
//
// Scaled one by one, two chunks can round a device pixel on their border differently, and both
// leave it empty. How they round depends on the GPU, so no offset or snapping cures it. Joined at
// their own size first and scaled as one picture, they have no border left to disagree on.
/* exported FrameBuffer */

/** @param {Context2D} ctx */
function keepsWholePixels(ctx) {
  const { a, b, c, d, e, f } = ctx.getTransform();
  return b === 0 && c === 0 && [a, d, e, f].every(Number.isInteger);
}

class FrameBuffer {
  #mode;
  /** @type {OffscreenCanvasRenderingContext2D | null} */
  #buffer = null;
  /** @type {Context2D | null} */
  #ctx = null;
  #canvasWidth = 0;
  #width = 0;
  #height = 0;

  /** @param {Settings['buffer']} mode */
  constructor(mode) {
    this.#mode = mode;
  }

  get bytes() {
    return this.#buffer ? 4 * this.#buffer.canvas.width * this.#buffer.canvas.height : 0;
  }

  /**
   * @param {Context2D} ctx
   * @param {SceneView} view
   * @returns {Context2D} where this frame's chunks go
   */
  begin(ctx, { width, height }) {
    // Reading the transform allocates, so it is read only when it is likely to have changed.
    const sameCanvas = ctx === this.#ctx && ctx.canvas.width === this.#canvasWidth;
    if (!sameCanvas || width !== this.#width || height !== this.#height) {
      this.#fit(ctx, width, height);
    }
    this.#buffer?.clearRect(0, 0, width + 1, height + 1);
    return this.#buffer ?? ctx;
  }

  /** @param {Context2D} ctx */
  finish(ctx) {
    if (this.#buffer) ctx.drawImage(this.#buffer.canvas, 0, 0);
  }

  /**
   * @param {Context2D} ctx
   * @param {number} width
   * @param {number} height
   */
  #fit(ctx, width, height) {
    this.#ctx = ctx;
    this.#canvasWidth = ctx.canvas.width;
    this.#width = width;
    this.#height = height;
    const wanted = this.#mode === 'auto' ? !keepsWholePixels(ctx) : this.#mode === 'always';
    this.#buffer =
      wanted && width > 0 && height > 0
        ? new OffscreenCanvas(Math.ceil(width), Math.ceil(height)).getContext('2d')
        : null;
  }
}
