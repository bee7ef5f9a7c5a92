// Where the player wants to go: by the arrow keys, by W, A, S and D, or towards a finger.

const KEYS = {
  ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1],
  KeyA: [-1, 0], KeyD: [1, 0], KeyW: [0, -1], KeyS: [0, 1],
};

const held = new Set();
let finger = null;

addEventListener('keydown', ({ code }) => code in KEYS && held.add(code));
addEventListener('keyup', ({ code }) => held.delete(code));
addEventListener('blur', () => held.clear());
for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel']) {
  addEventListener(type, (event) => (finger = event.buttons & 1 ? event : null));
}

/** A direction on the screen, of any length, or [0, 0]. The hero is in the middle. */
export function direction() {
  if (finger) return [finger.clientX - innerWidth / 2, finger.clientY - innerHeight / 2];
  const sum = (axis) => [...held].reduce((total, code) => total + KEYS[code][axis], 0);
  return [2 * sum(0), sum(1)]; // two keys at once walk along the grid
}
