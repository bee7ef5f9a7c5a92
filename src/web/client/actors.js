// Draws actors into a frame that already shows the whole scene.
//
// An actor with something in front of it goes onto a scratch canvas first, and what is in front is
// drawn there again with `source-atop`. As `over` is linear in what lies under it, laying that on
// the frame gives just what drawing all in order would have, at soft edges too.
/* global Box, Depth, Surface */
/* exported ActorPainter */

// Reading a canvas that was just drawn on is slow, so one holds many actors and is read once.
const SCRATCH_WIDTH = 512;
const SCRATCH_HEIGHT = 256;

/** An actor, as one frame places it. */
class Placing {
  image = /** @type {Actor['image']} */ (/** @type {unknown} */ (null));
  footX = 0;
  footY = 0;
  /** What shows of it, in the scene, and where that starts in its image. */
  box = new Box();
  imageX = 0;
  imageY = 0;
  /** Where it is on the scratch canvas; -1 if nothing covers it. */
  scratchX = -1;
  scratchY = 0;
  /** Whether the scene draws, over what covers it, something that does not. */
  isOverlaid = false;

  /** @param {number} index in the game's list */
  constructor(index) {
    this.index = index;
  }

  /**
   * @param {Actor} actor
   * @param {Projection} projection
   * @param {Box} view
   */
  place(actor, projection, view) {
    const { wx, wy, image, part, anchor } = actor;
    if (!Number.isFinite(wx) || !Number.isFinite(wy) || !image) {
      throw new TypeError(`actor ${this.index} needs an image, and numbers as wx and wy`);
    }
    const wholeWidth = 'naturalWidth' in image ? image.naturalWidth : image.width;
    const wholeHeight = 'naturalHeight' in image ? image.naturalHeight : image.height;
    const width = part ? part.width | 0 : wholeWidth;
    const height = part ? part.height | 0 : wholeHeight;
    // Rounded as the view's corner is, so that an actor whom the camera follows does not shake.
    const biasX = (view.right - view.left) & 1 ? 0 : 0.5;
    const biasY = (view.bottom - view.top) & 1 ? 0 : 0.5;
    this.footX = Math.ceil(projection.sceneX(wx, wy) - biasX) | 0;
    this.footY = Math.ceil(projection.sceneY(wx, wy) - biasY) | 0;

    const left = this.footX - (anchor ? anchor.x | 0 : width >> 1);
    const top = this.footY - (anchor ? anchor.y | 0 : height);
    this.image = image;
    this.box.set(left, top, wholeWidth > 0 ? width : 0, height).clip(view); // 0 until it has loaded
    this.imageX = (part ? part.x | 0 : 0) + this.box.left - left;
    this.imageY = (part ? part.y | 0 : 0) + this.box.top - top;
  }

  /** @param {Placing} other */
  isBehind({ footX, footY, index }) {
    return (this.footY - footY || this.footX - footX || this.index - index) < 0;
  }

  /**
   * @param {Context2D} ctx
   * @param {number} x
   * @param {number} y
   * @param {Surface | null} [scratch] to copy it from, in place of its image
   */
  draw(ctx, x, y, scratch) {
    const width = this.box.right - this.box.left;
    const height = this.box.bottom - this.box.top;
    const fromX = scratch ? this.scratchX : this.imageX;
    const fromY = scratch ? this.scratchY : this.imageY;
    ctx.drawImage(scratch?.canvas ?? this.image, fromX, fromY, width, height, x, y, width, height);
  }

  /**
   * Comes to the same as drawing it first, but lets an overlay fall on its covers alone. Slower.
   * @param {Context2D} ctx of the scratch canvas, which has those already
   */
  drawUnder(ctx) {
    const { box, scratchX, scratchY } = this;
    ctx.save();
    ctx.beginPath();
    ctx.rect(scratchX, scratchY, box.right - box.left, box.bottom - box.top);
    ctx.clip();
    ctx.globalCompositeOperation = 'destination-atop';
    this.draw(ctx, scratchX, scratchY);
    ctx.restore();
  }
}

class ActorPainter {
  #depth;
  /**
   * From back to front. They keep their order from frame to frame, so sorting them costs little.
   * @type {Placing[]}
   */
  #placings = [];
  #view = new Box();
  /** @type {Surface | null} */
  #scratch = null;
  /** The scratch canvas is filled in shelves. */
  #shelf = new Box();
  /**
   * What covers the actors on it. The list is never shortened.
   * @type {{placing: Placing, sprite: Sprite, x: number, y: number, inFront: boolean}[]}
   */
  #covers = [];
  #coverCount = 0;
  #current = new Placing(0);

  /** @param {Settings} settings */
  constructor(settings) {
    this.#depth = new Depth(settings);
  }

  get bytes() {
    return this.#scratch?.bytes ?? 0;
  }

  /**
   * Call it before the frame is begun, since it throws on an actor that is none.
   * @param {Actor[]} actors
   * @param {Projection} projection
   * @param {SceneRect} view
   */
  place(actors, projection, { left, top, width, height }) {
    if (this.#placings.length > actors.length) {
      this.#placings = this.#placings.filter(({ index }) => index < actors.length);
    }
    const placings = this.#placings;
    while (placings.length < actors.length) placings.push(new Placing(placings.length));
    this.#view.set(left, top, width, height);
    for (let i = 0; i < placings.length; i++) {
      const placing = placings[i];
      placing.place(actors[placing.index], projection, this.#view);
      let to = i;
      for (; to > 0 && placing.isBehind(placings[to - 1]); to--) placings[to] = placings[to - 1];
      placings[to] = placing;
    }
  }

  /**
   * @param {Context2D} ctx
   * @param {Scene | null} scene until it is here, nothing covers them
   */
  paint(ctx, scene) {
    const placings = this.#placings;
    for (let start = 0, end = 0; start < placings.length; start = end) {
      this.#coverCount = 0;
      this.#shelf.set(0, 0, 0, 0);
      while (end < placings.length && this.#cover(placings[end], scene)) end++;
      this.#prepareScratch(start, end);
      this.#draw(ctx, start, end);
    }
  }

  close() {
    this.#scratch?.close();
    this.#scratch = null;
  }

  /**
   * Finds what covers an actor, and if anything does, a place for it on the scratch canvas.
   * @param {Placing} placing
   * @param {Scene | null} scene
   * @returns {boolean} false if that is full
   */
  #cover(placing, scene) {
    const before = this.#coverCount;
    placing.scratchX = -1;
    placing.isOverlaid = false;
    this.#current = placing;
    if (scene && !placing.box.isEmpty) this.#depth.visitCovers(scene, placing, this.#addCover);
    if (this.#coverCount === before || this.#shelve(placing, before === 0)) return true;
    this.#coverCount = before;
    return false;
  }

  /** @type {CoverVisitor} */
  #addCover = ({ sprite }, x, y, inFront) => {
    if (!sprite) return;
    const placing = this.#current;
    const cover = (this.#covers[this.#coverCount++] ??= { placing, sprite, x, y, inFront });
    cover.placing = placing;
    cover.sprite = sprite;
    cover.x = x;
    cover.y = y;
    cover.inFront = inFront;
    placing.isOverlaid ||= !inFront;
  };

  /**
   * @param {Placing} placing
   * @param {boolean} first on the scratch canvas, which then grows to hold it
   */
  #shelve(placing, first) {
    const { box } = placing;
    const shelf = this.#shelf;
    // A pixel is left between them, in case a scaled copy samples beyond its edge.
    const width = box.right - box.left + 1;
    const height = box.bottom - box.top + 1;
    const scratch = first ? this.#scratchFor(width, height) : this.#scratchFor(0, 0);
    const wraps = shelf.right + width > scratch.width;
    const top = wraps ? shelf.bottom : shelf.top;
    if (width > scratch.width || top + height > scratch.height) return false;
    placing.scratchX = wraps ? 0 : shelf.right;
    placing.scratchY = shelf.top = top;
    shelf.right = placing.scratchX + width;
    shelf.bottom = Math.max(shelf.bottom, top + height);
    return true;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #scratchFor(width, height) {
    const old = this.#scratch;
    if (old && width <= old.width && height <= old.height) return old;
    old?.close();
    return (this.#scratch = new Surface(
      Math.max(width, old?.width ?? SCRATCH_WIDTH),
      Math.max(height, old?.height ?? SCRATCH_HEIGHT),
    ));
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  #prepareScratch(start, end) {
    if (this.#coverCount === 0) return;
    const { ctx, width } = /** @type {Surface} */ (this.#scratch);
    ctx.clearRect(0, 0, width, this.#shelf.bottom);
    ctx.globalCompositeOperation = 'source-over';
    for (let i = start; i < end; i++) {
      const placing = this.#placings[i];
      const { scratchX, scratchY, isOverlaid } = placing;
      if (scratchX >= 0 && !isOverlaid) placing.draw(ctx, scratchX, scratchY);
    }
    ctx.globalCompositeOperation = 'source-atop';
    for (let i = 0; i < this.#coverCount; i++) {
      const { placing, sprite, x, y, inFront } = this.#covers[i];
      const alone = placing.isOverlaid && inFront;
      if (alone) ctx.globalCompositeOperation = 'source-over';
      sprite.draw(ctx, x, y, placing.box, placing.scratchX, placing.scratchY);
      if (alone) ctx.globalCompositeOperation = 'source-atop';
    }
    for (let i = start; i < end; i++) {
      if (this.#placings[i].isOverlaid) this.#placings[i].drawUnder(ctx);
    }
  }

  /**
   * @param {Context2D} ctx
   * @param {number} start
   * @param {number} end
   */
  #draw(ctx, start, end) {
    for (let i = start; i < end; i++) {
      const placing = this.#placings[i];
      const { box, scratchX } = placing;
      if (box.isEmpty) continue;
      const scratch = scratchX >= 0 ? this.#scratch : null;
      placing.draw(ctx, box.left - this.#view.left, box.top - this.#view.top, scratch);
    }
  }
}
