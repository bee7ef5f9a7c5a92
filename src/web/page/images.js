// Thumbnails and tile art. An <img> cannot send the token, so its picture is fetched for it, and
// only while it is in view.
import { dataUrl, hasStatus, request } from './api.js';
import { make } from './dom.js';
import { latest } from './latest.js';

const RETRY_MS = 2000;
const BLANK = 'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg"/>';

/** @type {WeakMap<Element, LazyImage>} */
const owners = new WeakMap();
const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) owners.get(target)?.setSeen(isIntersecting);
});

export class LazyImage {
  element = make('img', { src: BLANK, alt: '', draggable: false });
  #path = '';
  #loaded = '';
  #seen = false;
  #disposed = new AbortController();

  constructor() {
    owners.set(this.element, this);
    observer.observe(this.element);
  }

  // A picture that cannot be had leaves a blank beside its label, which is all the harm it does.
  #load = latest(
    async () => {
      const path = this.#path;
      if (!this.#seen || path === this.#loaded) return;
      const { signal } = this.#disposed;
      this.element.src = await dataUrl(await request(path, { priority: 'low', signal }));
      this.#loaded = path;
    },
    (error) => hasStatus(error, 0, 503) && setTimeout(() => this.#load(), RETRY_MS),
  );

  /** @param {string} path The old picture stays until this one has arrived. */
  show(path) {
    this.#path = path;
    this.#load();
  }

  /** @param {boolean} seen */
  setSeen(seen) {
    this.#seen = seen;
    this.#load();
  }

  dispose() {
    this.#seen = false;
    this.#disposed.abort();
    observer.unobserve(this.element);
  }
}
