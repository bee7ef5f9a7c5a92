// The time that animations go by.
/* exported Clock */

class Clock {
  #start = performance.now();
  /** @type {number | null} */
  #held = null;

  /** In whole milliseconds. */
  get time() {
    return this.#held ?? Math.floor(performance.now() - this.#start);
  }

  get runs() {
    return this.#held === null;
  }

  /** @param {number} time */
  hold(time) {
    this.#held = Math.floor(time);
  }

  resume() {
    this.#start = performance.now() - this.time;
    this.#held = null;
  }
}
