// Guesses where the camera is going.
/* exported Lookout */

const STRIDE = 12; // pixels of travel between guesses, so that a shaking camera makes none

class Lookout {
  /** Whether the camera was travelling at the last guess, and has not jumped since. */
  travels = false;
  #ahead = { left: 0, top: 0, width: 0, height: 0 };
  #left = 0;
  #top = 0;
  #dx = 0;
  #dy = 0;
  #started = false;

  /**
   * @param {SceneRect} view
   * @returns {boolean} whether it has made a new guess
   */
  follow({ left, top, width, height }) {
    const dx = left - this.#left;
    const dy = top - this.#top;
    if (this.#started && Math.abs(dx) < STRIDE && Math.abs(dy) < STRIDE) return false;

    this.travels = this.#started && Math.abs(dx) <= width && Math.abs(dy) <= height;
    this.#started = true;
    this.#left = left;
    this.#top = top;
    this.#dx = dx;
    this.#dy = dy;
    return this.travels;
  }

  /**
   * A view, moved on in the direction of travel. The next call changes the same object.
   * @param {SceneRect} view
   * @param {number} lead in pixels
   * @returns {SceneRect}
   */
  ahead({ left, top, width, height }, lead) {
    const scale = lead / Math.sqrt(this.#dx * this.#dx + this.#dy * this.#dy);
    this.#ahead.left = left + (Math.round(this.#dx * scale) | 0);
    this.#ahead.top = top + (Math.round(this.#dy * scale) | 0);
    this.#ahead.width = width;
    this.#ahead.height = height;
    return this.#ahead;
  }
}
