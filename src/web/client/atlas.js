// A zone's sprites, and what each cell looks like at a given time. docs/atlas.md has the format.
/* global Box, RequestError */
/* exported Atlas, Figure */

const MAX_TILES_ASKED = 256; // the server's limit

/**
 * @typedef {number | null | [number | null, number][]} Frames
 *
 * @typedef {object} SpriteData
 * @property {string} art
 * @property {{url: string}[]} images
 * @property {number[][]} sprites
 * @property {Record<string, Frames>[]} looks
 *
 * @typedef {{url: string, bitmap: ImageBitmap | null}} Sheet
 */

class Sprite {
  /**
   * @param {Sheet[]} sheets
   * @param {number[]} data
   */
  constructor(sheets, [image, left, top, width, height, dx, dy, rise]) {
    this.sheet = sheets[image];
    this.sheetX = left;
    this.sheetY = top;
    /** From its anchor. */
    this.box = new Box().set(dx, dy, width, height);
    this.stands = rise > 0;
  }

  /**
   * Draws what lies inside `region` when the anchor is at (x, y), with the region's corner at
   * (toX, toY). Cutting the source is far cheaper than a canvas's clip.
   * @param {Context2D} ctx
   * @param {number} x
   * @param {number} y
   * @param {Box} region
   * @param {number} toX
   * @param {number} toY
   */
  draw(ctx, x, y, region, toX, toY) {
    const { box, sheet } = this;
    const left = Math.max(box.left + x, region.left);
    const top = Math.max(box.top + y, region.top);
    const width = Math.min(box.right + x, region.right) - left;
    const height = Math.min(box.bottom + y, region.bottom) - top;
    if (width <= 0 || height <= 0 || !sheet.bitmap) return;
    const fromX = this.sheetX + left - box.left - x;
    const fromY = this.sheetY + top - box.top - y;
    const destX = toX + left - region.left;
    const destY = toY + top - region.top;
    ctx.drawImage(sheet.bitmap, fromX, fromY, width, height, destX, destY, width, height);
  }
}

/** What a cell or a prop looks like: a sprite, several in turn, or nothing. */
class Figure {
  /**
   * The one that shows now.
   * @type {Sprite | null}
   */
  sprite = null;
  /** Holds all of its sprites. */
  box = new Box();
  /** Whether it rises above the ground, and so can cover an actor. */
  stands = false;
  /** False while its sprites have yet to be fetched. */
  known = false;
  moves = false;
  /** The atlas's tick at which `sprite` last changed. */
  changedAt = 0;
  /** @type {{sprite: Sprite | null, end: number}[]} */
  #frames = [];

  /**
   * @param {Frames} frames
   * @param {Sprite[]} sprites
   */
  define(frames, sprites) {
    let end = 0;
    for (const [index, ms] of Array.isArray(frames) ? frames : [[frames, 0]]) {
      const sprite = index === null ? null : sprites[index];
      this.#frames.push({ sprite, end: (end += ms ?? 0) });
      if (!sprite) continue;
      this.box.include(sprite.box);
      this.stands ||= sprite.stands;
    }
    this.sprite = this.#frames[0]?.sprite ?? null;
    this.moves = this.#frames.length > 1 && end > 0;
    this.known = true;
    return this;
  }

  /** @param {number} time in whole milliseconds */
  spriteAt(time) {
    const frames = this.#frames;
    const phase = time % frames[frames.length - 1].end;
    let i = 0;
    while (frames[i].end <= phase) i++;
    return frames[i].sprite;
  }
}

class Atlas {
  /** Counts the times at which some figure has changed. */
  tick = 0;
  /** Whether its first images are here. */
  loaded = false;
  /** Set once the server no longer has its images, or has other art. */
  stale = false;

  /** @type {Sheet[]} */
  #sheets = [];
  #firstSheets;
  #sprites;
  /** @type {Map<number, Figure>[]} */
  #looks;
  /** @type {Map<string, Figure>} */
  #props = new Map();
  /** @type {Figure[]} */
  #moving = [];
  /** @type {Set<number>} */
  #wanted = new Set();
  /** @type {Set<AbortController>} */
  #requests = new Set();
  #closed = false;

  /** @param {SpriteData} data */
  constructor(data) {
    this.art = data.art;
    this.#firstSheets = data.images.map(({ url }) => ({ url, bitmap: null }));
    this.#looks = data.looks.map(() => new Map());
    this.#sprites = this.#learn(data, this.#firstSheets);
  }

  get bytes() {
    const pixels = (/** @type {Sheet} */ { bitmap }) => (bitmap ? bitmap.width * bitmap.height : 0);
    return this.#sheets.reduce((sum, sheet) => sum + 4 * pixels(sheet), 0);
  }

  get moves() {
    return this.#moving.length > 0;
  }

  /** Whether fill() has work to do. */
  get lacks() {
    return !this.loaded || this.#wanted.size > 0;
  }

  /**
   * Whether it can draw a scene without that scene's own images. Props name sprites by their places
   * in those, and cells by values that hold for all the art.
   * @param {SceneData} data
   */
  serves({ art, images, looks, layers }) {
    if (!this.loaded || this.stale || art !== this.art) return false;
    if (looks.length !== this.#looks.length) return false;
    const urls = (/** @type {{url: string}[]} */ list) => list.map(({ url }) => url).join();
    return urls(images) === urls(this.#firstSheets) || !layers.some(({ props }) => props?.length);
  }

  /**
   * A cell that it lacks has an empty figure, until fill() defines it.
   * @param {number} look
   * @param {number} cell
   */
  figureOfCell(look, cell) {
    const figure = this.#figure(look, cell);
    if (!figure.known) this.#wanted.add(cell);
    return figure;
  }

  /** @param {Frames} frames */
  figureOfProp(frames) {
    const key = String(frames);
    const figure = this.#props.get(key) ?? this.#define(new Figure(), frames, this.#sprites);
    this.#props.set(key, figure);
    return figure;
  }

  /** @param {number} time in whole milliseconds */
  advance(time) {
    const tick = this.tick + 1;
    for (let i = 0; i < this.#moving.length; i++) {
      const figure = this.#moving[i];
      const sprite = figure.spriteAt(time);
      if (sprite === figure.sprite) continue;
      figure.sprite = sprite;
      figure.changedAt = this.tick = tick;
    }
  }

  /**
   * Fetches all that it lacks.
   * @param {Api} api
   * @returns {Promise<number[]>} the cells that the art does not have; they draw nothing
   */
  async fill(api) {
    if (!this.loaded) await this.#load(api, this.#firstSheets);
    this.loaded = true;
    const unknown = [];
    while (this.#wanted.size > 0 && !this.#closed) {
      const cells = [...this.#wanted].slice(0, MAX_TILES_ASKED);
      await this.#extend(api, cells);
      for (const cell of cells) {
        const figures = this.#looks.flatMap((look) => look.get(cell) ?? []);
        const left = figures.filter(({ known }) => !known);
        if (left.length > 0) unknown.push(cell);
        for (const figure of left) figure.define(null, []);
        this.#wanted.delete(cell);
      }
    }
    return unknown;
  }

  close() {
    this.#closed = true;
    for (const request of this.#requests) request.abort();
    for (const sheet of this.#sheets.splice(0)) {
      sheet.bitmap?.close();
      sheet.bitmap = null;
    }
  }

  /**
   * @param {Api} api
   * @param {number[]} cells
   */
  async #extend(api, cells) {
    let data;
    try {
      data = await api.sprites(cells);
    } catch (error) {
      if (!RequestError.has(error, 422)) throw error;
      // One tile that the art lacks must not take the rest with it.
      const half = cells.length >> 1;
      if (half === 0) return;
      await this.#extend(api, cells.slice(0, half));
      await this.#extend(api, cells.slice(half));
      return;
    }
    if (!data?.looks.some((look) => cells.some((cell) => cell in look))) return;
    if (data.art !== this.art) {
      this.stale = true;
      throw new Error("the zone's art has changed");
    }
    const sheets = data.images.map(({ url }) => ({ url, bitmap: null }));
    await this.#load(api, sheets);
    this.#learn(data, sheets);
  }

  /**
   * @param {Api} api
   * @param {Sheet[]} sheets
   */
  async #load(api, sheets) {
    const load = async (/** @type {Sheet} */ sheet) => {
      const request = new AbortController();
      this.#requests.add(request);
      const reply = api.image(sheet.url, request).finally(() => this.#requests.delete(request));
      const bitmap = await createImageBitmap((await reply).body);
      if (this.#closed || sheet.bitmap) return bitmap.close();
      sheet.bitmap = bitmap;
      this.#sheets.push(sheet);
    };
    await Promise.all(sheets.filter(({ bitmap }) => !bitmap).map(load)).catch((error) => {
      if (!RequestError.has(error, 404)) throw error;
      this.stale = true;
      throw new Error("the server no longer has this atlas's images");
    });
  }

  /**
   * @param {SpriteData} data
   * @param {Sheet[]} sheets
   */
  #learn(data, sheets) {
    const sprites = data.sprites.map((sprite) => new Sprite(sheets, sprite));
    for (const [look, cells] of data.looks.entries()) {
      for (const [cell, frames] of Object.entries(cells)) {
        const figure = this.#figure(look, Number(cell));
        if (!figure.known) this.#define(figure, frames, sprites);
      }
    }
    return sprites;
  }

  /**
   * @param {number} look
   * @param {number} cell
   */
  #figure(look, cell) {
    const figure = this.#looks[look].get(cell) ?? new Figure();
    this.#looks[look].set(cell, figure);
    return figure;
  }

  /**
   * @param {Figure} figure
   * @param {Frames} frames
   * @param {Sprite[]} sprites
   */
  #define(figure, frames, sprites) {
    if (figure.define(frames, sprites).moves) this.#moving.push(figure);
    return figure;
  }
}
