// The play view: a phone's screen, drawn by the game's own client.
/** @import { Point } from './api.js' */
import TileMapRenderer from '../client.mjs';
import { token } from './api.js';
import { find, setText } from './dom.js';
import { size } from './format.js';
import { sceneToTile } from './geometry.js';
import { ARROWS } from './keys.js';
import { cause } from './notices.js';
import { openZone, zone } from './state.js';
import { centre } from './viewer.js';

/** @typedef {ReturnType<typeof TileMapRenderer.create>} Renderer */

const PORTRAIT = { clientWidth: 390, clientHeight: 844 };
const LANDSCAPE = { clientWidth: 880, clientHeight: 420 };
const PIXELS_A_SECOND = 300;
const RUNNING = 3;
// A frame after a pause moves no further than one this long.
const LONGEST_STEP_MS = 100;

// By KeyboardEvent.code, so that the letters keep their places on any layout.
/** @type {typeof ARROWS} */
const DIRECTIONS = { ...ARROWS, KeyA: [-1, 0], KeyD: [1, 0], KeyW: [0, -1], KeyS: [0, 1] };

const dialog = find('#play-dialog', HTMLDialogElement);
const canvas = find('#screen', HTMLCanvasElement);
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
/** @type {Set<string>} */
const held = new Set();
const camera = { wx: 0, wy: 0 };
let viewport = PORTRAIT;

function fitScreen() {
  const { clientWidth: width, clientHeight: height } = viewport;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  canvas.style.setProperty('--width', String(width));
  canvas.style.setProperty('--height', String(height));
  context.scale(devicePixelRatio, devicePixelRatio);
  setText('#play-size', `${width} × ${height}`);
}

/** @param {Point} tile */
function moveTo({ x, y }) {
  const { width, height } = openZone();
  camera.wx = Math.min(Math.max(x, 0), width - 1);
  camera.wy = Math.min(Math.max(y, 0), height - 1);
}

/** @param {number} elapsedMs */
function walk(elapsedMs) {
  let [right, down] = [0, 0];
  for (const code of held) {
    const [x, y] = DIRECTIONS[code] ?? [0, 0];
    [right, down] = [right + x, down + y];
  }
  const pace = held.has('ShiftLeft') || held.has('ShiftRight') ? RUNNING : 1;
  const pixels = (pace * PIXELS_A_SECOND * elapsedMs) / 1000 / (Math.hypot(right, down) || 1);
  // The ground is seen at a slant, so two keys together follow a row of tiles.
  const step = sceneToTile({ x: right * pixels, y: (down * pixels) / 2 });
  moveTo({ x: camera.wx + step.x, y: camera.wy + step.y });
}

/** @param {Renderer} renderer */
function draw(renderer) {
  context.clearRect(0, 0, viewport.clientWidth, viewport.clientHeight);
  renderer.render(context, camera, viewport);
  const { blits, connected } = renderer.getStats();
  const { chunks, slots, totalBytes } = renderer.getMemoryUsage();
  setText('#play-camera', `${camera.wx.toFixed(1)}, ${camera.wy.toFixed(1)}`);
  setText('#play-blits', String(blits));
  setText('#play-slots', `${chunks} of ${slots}`);
  setText('#play-memory', size(totalBytes));
  if (connected) setText('#play-problem', '');
}

function play() {
  if (dialog.open) return;
  const renderer = TileMapRenderer.create();
  renderer.configure({
    server: new URL('.', location.href).href,
    zone: openZone().name,
    token: token(),
    readOnly: true,
    onError: (error) => setText('#play-problem', cause(error)),
  });
  renderer.init();
  held.clear();
  moveTo(centre());
  fitScreen();
  dialog.showModal();

  let before = performance.now();
  let request = requestAnimationFrame(function frame(now) {
    if (!zone.value) return dialog.close();
    walk(Math.min(Math.max(now - before, 0), LONGEST_STEP_MS));
    draw(renderer);
    before = now;
    request = requestAnimationFrame(frame);
  });
  const stop = () => {
    cancelAnimationFrame(request);
    renderer.dispose();
  };
  dialog.addEventListener('close', stop, { once: true });
}

export function startPlay() {
  find('#play').onclick = play;
  find('#play-rotate').onclick = () => {
    viewport = viewport === PORTRAIT ? LANDSCAPE : PORTRAIT;
    fitScreen();
  };
  addEventListener('keydown', ({ code }) => held.add(code));
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => held.clear());
}
