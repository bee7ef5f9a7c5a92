// The time that animations go by.
/* exported Clock */

class Clock {
  /**
   * Set at its first use.
   * @type {number | null}
   */
  #start = null;
  /** @type {number | null} */
  #held = null;

  /** In whole milliseconds. */
  get time() {
    if (this.#held !== null) return this.#held;
    const now = performance.now();
    return Math.floor(now - (this.#start ??= now));
  }

  get runs() {
    return this.#held === null;
  }

  /** @param {number} time */
  hold(time) {
    this.#held = Math.floor(time);
  }

  resume() {
    const { time } = this;
    this.#start = performance.now() - time;
    this.#held = null;
  }
}
