// A rectangle that is changed in place, so that frames allocate nothing.
/* exported Box */

const NOWHERE = 2 ** 28;

/** Its right and bottom edges lie outside it. A new one is empty. */
class Box {
  left = NOWHERE;
  top = NOWHERE;
  right = -NOWHERE;
  bottom = -NOWHERE;

  get isEmpty() {
    return this.left >= this.right || this.top >= this.bottom;
  }

  /**
   * @param {number} left
   * @param {number} top
   * @param {number} width
   * @param {number} height
   */
  set(left, top, width, height) {
    this.left = left;
    this.top = top;
    this.right = left + width;
    this.bottom = top + height;
    return this;
  }

  clear() {
    return this.set(NOWHERE, NOWHERE, -2 * NOWHERE, -2 * NOWHERE);
  }

  /**
   * Grows to hold another, moved by (x, y).
   * @param {Box} other
   */
  include(other, x = 0, y = 0) {
    if (other.isEmpty) return this;
    this.left = Math.min(this.left, other.left + x);
    this.top = Math.min(this.top, other.top + y);
    this.right = Math.max(this.right, other.right + x);
    this.bottom = Math.max(this.bottom, other.bottom + y);
    return this;
  }

  /**
   * Shrinks to what it shares with another.
   * @param {Box} other
   */
  clip(other) {
    this.left = Math.max(this.left, other.left);
    this.top = Math.max(this.top, other.top);
    this.right = Math.min(this.right, other.right);
    this.bottom = Math.min(this.bottom, other.bottom);
    return this;
  }

  /**
   * Whether it overlaps another, moved by (x, y).
   * @param {Box} other
   */
  meets(other, x = 0, y = 0) {
    return (
      other.left + x < this.right &&
      other.right + x > this.left &&
      other.top + y < this.bottom &&
      other.bottom + y > this.top
    );
  }
}
