// Guesses where the camera is going.
/* global SceneView */
/* exported Lookout */

const STRIDE = 32; // pixels of travel between guesses, so that a shaking camera makes none
const LEAD = 192; // pixels

class Lookout {
  /** The viewport, moved on in the direction of travel. */
  ahead = new SceneView();
  #left = 0;
  #top = 0;
  #started = false;

  /**
   * @param {SceneView} view
   * @returns {boolean} whether `ahead` holds a new guess
   */
  follow({ left, top, width, height }) {
    const dx = left - this.#left;
    const dy = top - this.#top;
    if (this.#started && Math.abs(dx) < STRIDE && Math.abs(dy) < STRIDE) return false;

    const jumped = !this.#started || Math.abs(dx) > width || Math.abs(dy) > height;
    this.#started = true;
    this.#left = left;
    this.#top = top;
    if (jumped) return false;

    const scale = LEAD / Math.sqrt(dx * dx + dy * dy);
    this.ahead.left = left + Math.round(dx * scale);
    this.ahead.top = top + Math.round(dy * scale);
    this.ahead.width = width;
    this.ahead.height = height;
    return true;
  }
}
