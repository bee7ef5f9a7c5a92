// Supplies squares from the atlas, under the server's dirty rule. A square is baked a patch at a
// time, a little ahead of the camera, so that no frame pays for a whole one.
/* global Box, ChunkPool, Lookout, SQUARE_SIDE, Surface */
/* exported Baker */

const PATCH = 128;
const PATCHES_ACROSS = SQUARE_SIDE / PATCH;
const BAKE_LEAD = 96; // pixels; no more than a phone's slots have room for
const PATCH_TRAVEL = 6; // a frame bakes one patch ahead, and one more for each such step it takes

class BakedSlot {
  key = 0;
  lastUse = 0;
  /** Of the square, in the scene. */
  box = new Box();
  /** A bit a patch: those that are baked, and of those, the ones in which something moves. */
  baked = 0;
  moving = 0;
  /** For each patch, the atlas's tick that it shows. */
  ticks = new Int32Array(PATCHES_ACROSS ** 2);
  surface = new Surface(SQUARE_SIDE, SQUARE_SIDE);
  picture = this.surface.canvas;
  bytes = this.surface.bytes;

  constructor() {
    // A phone that is short of memory blanks its canvases.
    this.picture.addEventListener('contextrestored', () => this.empty());
  }

  /**
   * The bits of the patches that meet a region of the scene.
   * @param {Box} region
   */
  patchesIn(region) {
    const { left, top } = this.box;
    if (!this.box.meets(region)) return 0;
    const first = Math.max(Math.floor((region.left - left) / PATCH), 0);
    const end = Math.min(Math.ceil((region.right - left) / PATCH), PATCHES_ACROSS);
    const endRow = Math.min(Math.ceil((region.bottom - top) / PATCH), PATCHES_ACROSS);
    let bits = 0;
    for (let row = Math.max(Math.floor((region.top - top) / PATCH), 0); row < endRow; row++) {
      bits |= ((1 << end) - (1 << first)) << (row * PATCHES_ACROSS);
    }
    return bits;
  }

  empty() {
    this.baked = this.moving = 0;
  }

  close() {
    this.surface.close();
  }
}

class Baker {
  pool = new ChunkPool(() => new BakedSlot());
  bakes = 0;
  /** Whether something moved in the last frame's patches. */
  animating = false;

  #clock;
  #lookout = new Lookout();
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Chunk[]} */
  #found = [];
  /** @type {Surface | null} */
  #reader = null;
  #lastLeft = 0;
  #lastTop = 0;
  #wanted = new Box();
  #patch = new Box();
  /** Of the bake under way. */
  #slot = /** @type {BakedSlot} */ (/** @type {unknown} */ (null));
  #region = new Box();
  #moves = false;
  #shownTick = 0;

  /** @param {Clock} clock */
  constructor(clock) {
    this.#clock = clock;
  }

  /**
   * Brings what a frame shows up to date. Each of its squares has a slot.
   * @param {Scene} scene
   * @param {SceneRect} view
   * @param {Chunk[]} chunks
   * @param {number} count
   */
  supply(scene, view, chunks, count) {
    if (scene !== this.#scene) this.#adopt(scene);
    if (scene.atlas.moves) scene.atlas.advance(this.#clock.time);

    let baked = 0;
    this.animating = false;
    this.#wanted.set(view.left, view.top, view.width, view.height);
    for (let i = 0; i < count; i++) {
      const slot = this.#place(this.pool.take(chunks[i]), chunks[i]);
      const patches = slot.patchesIn(this.#wanted);
      baked += this.#bake(scene, slot, patches, PATCHES_ACROSS ** 2);
      this.#animate(scene, slot, patches & slot.moving);
    }

    const travel = Math.abs(view.left - this.#lastLeft) + Math.abs(view.top - this.#lastTop);
    this.#lastLeft = view.left;
    this.#lastTop = view.top;
    this.#lookout.follow(view);
    if (travel === 0 || !this.#lookout.travels) return;
    this.#bakeAhead(scene, view, 1 + Math.floor(travel / PATCH_TRAVEL) - baked);
  }

  clear() {
    this.#scene = null;
    this.pool.clear();
  }

  /** @param {Scene} scene */
  #adopt(scene) {
    this.#scene = scene;
    for (const slot of this.pool.slots) slot.empty();
    scene.onDirty = (box) => {
      for (const slot of this.pool.slots) slot.baked &= ~slot.patchesIn(box);
    };
  }

  /**
   * @param {BakedSlot} slot
   * @param {Chunk} chunk
   */
  #place(slot, { cx, cy }) {
    slot.box.set(cx * SQUARE_SIDE, cy * SQUARE_SIDE, SQUARE_SIDE, SQUARE_SIDE);
    return slot;
  }

  /**
   * @param {Scene} scene
   * @param {SceneRect} view
   * @param {number} most patches to bake
   */
  #bakeAhead(scene, view, most) {
    const ahead = this.#lookout.ahead(view, BAKE_LEAD);
    const count = scene.cut.cull(scene.chunks, ahead, this.#found);
    this.#wanted.set(ahead.left, ahead.top, ahead.width, ahead.height);
    for (let i = 0; i < count; i++) this.pool.touch(this.#found[i]);
    for (let i = 0; i < count && most > 0; i++) {
      const slot = this.pool.takeSpare(this.#found[i]);
      if (!slot) continue;
      const patches = this.#place(slot, this.#found[i]).patchesIn(this.#wanted);
      const baked = this.#bake(scene, slot, patches, most);
      if (baked > 0) this.#finish(slot);
      most -= baked;
    }
  }

  /**
   * A canvas only queues its work until it is read, which would leave it all to the frame in which
   * the square comes into view.
   * @param {BakedSlot} slot
   */
  #finish({ picture }) {
    const { ctx } = (this.#reader ??= new Surface(1, 1));
    ctx.drawImage(picture, 0, 0);
    ctx.clearRect(0, 0, 1, 1); // lets go of the picture, which the next bake would else copy
  }

  /**
   * @param {Scene} scene
   * @param {BakedSlot} slot
   * @param {number} patches those of them that are not baked
   * @param {number} most
   * @returns {number} how many it baked
   */
  #bake(scene, slot, patches, most) {
    let count = 0;
    for (; count < most && (patches & ~slot.baked) !== 0; count++) {
      const patch = 31 - Math.clz32(patches & ~slot.baked);
      const bit = 1 << patch;
      this.#draw(scene, slot, this.#aim(this.#region, slot, patch));
      slot.baked |= bit;
      slot.moving = this.#moves ? slot.moving | bit : slot.moving & ~bit;
      slot.ticks[patch] = scene.atlas.tick;
    }
    return count;
  }

  /**
   * Draws again, in each patch, the rectangle around the figures that have changed.
   * @param {Scene} scene
   * @param {BakedSlot} slot
   * @param {number} patches
   */
  #animate(scene, slot, patches) {
    this.animating ||= patches !== 0;
    for (let patch = 0; patches >> patch !== 0; patch++) {
      if ((patches & (1 << patch)) === 0 || slot.ticks[patch] === scene.atlas.tick) continue;
      this.#shownTick = slot.ticks[patch];
      slot.ticks[patch] = scene.atlas.tick;
      this.#region.clear();
      scene.visit(this.#aim(this.#patch, slot, patch), this.#noteChange);
      if (!this.#region.clip(this.#patch).isEmpty) this.#draw(scene, slot, this.#region);
    }
  }

  /** @type {SceneVisitor} */
  #noteChange = (figure, x, y) => {
    if (figure.changedAt > this.#shownTick) this.#region.include(figure.box, x, y);
  };

  /**
   * @param {Box} box
   * @param {BakedSlot} slot
   * @param {number} patch
   */
  #aim(box, { box: square }, patch) {
    const left = square.left + (patch % PATCHES_ACROSS) * PATCH;
    return box.set(left, square.top + Math.floor(patch / PATCHES_ACROSS) * PATCH, PATCH, PATCH);
  }

  /**
   * @param {Scene} scene
   * @param {BakedSlot} slot
   * @param {Box} region
   */
  #draw(scene, slot, region) {
    const { left, top, right, bottom } = region;
    const { surface, box } = slot;
    surface.ctx.clearRect(left - box.left, top - box.top, right - left, bottom - top);
    this.#slot = slot;
    this.#moves = false;
    scene.visit(region, this.#drawFigure);
    this.bakes++;
  }

  /** @type {SceneVisitor} */
  #drawFigure = (figure, x, y) => {
    const region = this.#region;
    const { surface, box } = this.#slot;
    this.#moves ||= figure.moves;
    figure.sprite?.draw(surface.ctx, x, y, region, region.left - box.left, region.top - box.top);
  };
}
