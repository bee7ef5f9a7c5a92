// Tiles in rows and columns, to choose one, a block or several from. Only those in view are
// elements, so thousands cost no more than a screenful.
/** @import { Point } from './api.js' */
import { find, make } from './dom.js';
import { areaAround, holds, samePoint, span, tilesOf } from './geometry.js';
import { LazyImage } from './images.js';
import { ARROWS } from './keys.js';

/**
 * @typedef {{code: number, name: string | null, url: string}} PaletteTile
 * @typedef {Point & {cell: number}} Choice A tile, with its column and row.
 */

// In CSS pixels. A list's tiles have a name under them; a sheet's shrink to fit, while they
// can still be hit and made out.
const LISTED = { width: 60, height: 70 };
const ON_SHEET = {
  least: matchMedia('(pointer: coarse)').matches ? 44 : 30,
  legible: 48,
  most: 66,
};
const PADDING = 16;
// A finger that rests this long drags out a block, where it would otherwise scroll.
const HOLD_MS = 350;

export class Sheet {
  #box = find('#palette');
  #surface = find('#sheet');
  /** @type {(PaletteTile | undefined)[]} In rows, with the sheet's gaps. */
  #tiles = [];
  /** 0 for as many as fit. */
  #fixedColumns = 0;
  #least = ON_SHEET.least;
  #grid = { width: 1, height: 0 };
  #cell = LISTED;
  /** @type {Map<number, {element: HTMLElement, image: LazyImage}>} By index. */
  #swatches = new Map();
  /** @type {Set<number>} */
  #chosenCodes = new Set();
  #anchor = { x: 0, y: 0 };
  #current = { x: 0, y: 0 };
  #onChoose;

  /** @param {(block: Choice[], adds: boolean) => void} onChoose */
  constructor(onChoose) {
    this.#onChoose = onChoose;
    this.#box.onscroll = () => this.#fill();
    this.#box.onkeydown = (event) => this.#press(event);
    new ResizeObserver(() => this.#layOut()).observe(this.#box);
    this.#followPointer();
  }

  /** @param {(PaletteTile | undefined)[]} tiles @param {number} columns 0 for a plain list. */
  show(tiles, columns) {
    [this.#tiles, this.#fixedColumns] = [tiles, columns];
    this.#anchor = this.#current = { x: 0, y: 0 };
    this.#box.classList.toggle('as-sheet', columns > 0);
    this.#box.hidden = tiles.length === 0;
    this.#box.scrollTo(0, 0);
    this.#keepOnly(() => false);
    this.#layOut();
  }

  /** @param {number} tileWidth Of the zone's grid. */
  suit(tileWidth) {
    this.#least = Math.max(Math.min(tileWidth, ON_SHEET.legible), ON_SHEET.least);
    this.#box.classList.toggle('pixel-art', tileWidth <= ON_SHEET.least);
  }

  /** @param {Set<number>} codes */
  mark(codes) {
    this.#chosenCodes = codes;
    this.#fill();
  }

  /** @param {number} code */
  reveal(code) {
    const index = this.#tiles.findIndex((tile) => tile?.code === code);
    if (index < 0) return;
    this.#anchor = this.#placeAt(index);
    this.#moveTo(this.#anchor);
  }

  #layOut() {
    const room = this.#box.clientWidth - PADDING;
    if (room <= 0) return;
    const width = this.#fixedColumns || Math.max(Math.floor(room / LISTED.width), 1);
    const share = Math.floor(room / width);
    const side = Math.min(Math.max(share, this.#least), ON_SHEET.most);
    this.#cell = this.#fixedColumns ? { width: side, height: side } : { ...LISTED, width: share };
    const current = this.#indexOf(this.#current);
    this.#grid = { width, height: Math.ceil(this.#tiles.length / width) };
    this.#anchor = this.#current = this.#placeAt(current);
    this.#surface.style.width = `${width * this.#cell.width}px`;
    this.#surface.style.height = `${this.#grid.height * this.#cell.height}px`;
    this.#fill();
  }

  /** @param {Point} place */
  #indexOf({ x, y }) {
    return y * this.#grid.width + x;
  }

  /** @param {number} index */
  #placeAt(index) {
    return { x: index % this.#grid.width, y: Math.floor(index / this.#grid.width) };
  }

  /** @param {(index: number) => boolean} keeps */
  #keepOnly(keeps) {
    for (const [index, { element, image }] of this.#swatches) {
      if (keeps(index)) continue;
      image.dispose();
      element.remove();
      this.#swatches.delete(index);
    }
  }

  #fill() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#box;
    const { width, height } = this.#cell;
    const ends = [0, 1].map((far) => ({
      x: Math.floor((scrollLeft + far * clientWidth) / width),
      y: Math.floor((scrollTop + far * clientHeight) / height) + 2 * far - 1,
    }));
    const inView = areaAround(this.#grid, ends);
    const places = inView ? [...tilesOf(inView)] : [];
    const indexes = new Set(places.map((place) => this.#indexOf(place)));
    this.#keepOnly((index) => indexes.has(index));
    this.#box.removeAttribute('aria-activedescendant');
    for (const place of places) {
      const tile = this.#tiles[this.#indexOf(place)];
      if (!tile) continue;
      const element = this.#swatch(tile, this.#indexOf(place));
      const box = { left: place.x * width, top: place.y * height, width, height };
      for (const [name, pixels] of Object.entries(box))
        element.style.setProperty(name, `${pixels}px`);
      element.setAttribute('aria-selected', String(this.#chosenCodes.has(tile.code)));
      const isCurrent = element.classList.toggle('current', samePoint(place, this.#current));
      if (isCurrent) this.#box.setAttribute('aria-activedescendant', element.id);
    }
  }

  /** @param {PaletteTile} tile @param {number} index */
  #swatch({ code, name, url }, index) {
    const known = this.#swatches.get(index);
    if (known) return known.element;
    const image = new LazyImage();
    image.show(url.replace(/^\//, ''));
    const title = `${name ?? 'tile'} (code ${code})`;
    const className = code === 0 ? 'swatch void' : 'swatch';
    const label = make('span', {}, name ?? String(code));
    const element = make('div', { id: `tile-${code}`, className, title }, image.element, label);
    element.setAttribute('role', 'option');
    this.#swatches.set(index, { element, image });
    return this.#surface.appendChild(element);
  }

  /** @param {Point} place */
  #moveTo(place) {
    const [box, { width, height }] = [this.#box, this.#cell];
    /** @type {(now: number, start: number, size: number, room: number) => number} */
    const showing = (now, start, size, room) => Math.min(Math.max(now, start + size - room), start);
    this.#current = place;
    box.scrollTo(
      showing(box.scrollLeft, place.x * width, width, box.clientWidth - PADDING),
      showing(box.scrollTop, place.y * height, height, box.clientHeight),
    );
    this.#fill();
  }

  /** @param {Point} place @param {{extend?: boolean, adds?: boolean}} how */
  #choose(place, { extend = false, adds = false }) {
    if (!extend) this.#anchor = place;
    this.#moveTo(place);
    const block = [...tilesOf(span([this.#anchor, place]))].flatMap((at) => {
      const tile = this.#tiles[this.#indexOf(at)];
      return tile ? { ...at, cell: tile.code } : [];
    });
    if (block.length > 0) this.#onChoose(block, adds);
  }

  /** @param {Point} place */
  #isOnGrid(place) {
    return holds({ x: 0, y: 0, w: this.#grid.width, h: this.#grid.height }, place);
  }

  /** Arrows choose; with Shift a block. With Ctrl they move. @param {KeyboardEvent} event */
  #press(event) {
    const [right, down] = ARROWS[event.key] ?? [0, 0];
    const beside = { x: this.#current.x + right, y: this.#current.y + down };
    // A list goes on in the next row.
    const place = this.#fixedColumns ? beside : this.#placeAt(this.#indexOf(beside));
    const control = event.ctrlKey || event.metaKey;
    if (!(event.key in ARROWS) && event.key !== ' ' && event.key !== 'Enter') return;
    event.preventDefault();
    if (!this.#isOnGrid(place)) return;
    if (control && event.key in ARROWS) this.#moveTo(place);
    else this.#choose(place, { extend: event.shiftKey, adds: event.key === ' ' });
  }

  /** @param {MouseEvent} event */
  #placeOf({ clientX, clientY }) {
    const { left, top } = this.#surface.getBoundingClientRect();
    const [x, y] = [(clientX - left) / this.#cell.width, (clientY - top) / this.#cell.height];
    return { x: Math.floor(x), y: Math.floor(y) };
  }

  #followPointer() {
    const surface = this.#surface;
    let [dragging, timer] = [false, 0];
    /** @param {PointerEvent} event @param {boolean} adds */
    const start = (event, adds) => {
      if (!this.#isOnGrid(this.#placeOf(event))) return;
      this.#choose(this.#placeOf(event), { extend: event.shiftKey, adds });
      dragging = !adds;
    };
    surface.onpointerdown = (event) => {
      if (event.button !== 0) return;
      surface.setPointerCapture(event.pointerId);
      if (event.pointerType === 'mouse') start(event, event.ctrlKey || event.metaKey);
      else timer = setTimeout(() => start(event, false), HOLD_MS);
    };
    surface.onpointermove = (event) => {
      const place = this.#placeOf(event);
      const moved = dragging && this.#isOnGrid(place) && !samePoint(place, this.#current);
      if (moved) this.#choose(place, { extend: true });
    };
    surface.onpointerup = surface.onpointercancel = (event) => {
      clearTimeout(timer);
      // A finger has no Ctrl key: while painting at random, each tap adds a tile or drops it.
      const isTap = event.type === 'pointerup' && event.pointerType !== 'mouse' && !dragging;
      if (isTap) start(event, find('#random', HTMLInputElement).checked);
      dragging = false;
    };
    surface.oncontextmenu = (event) => event.preventDefault();
    surface.addEventListener('touchmove', (event) => dragging && event.preventDefault());
  }
}
