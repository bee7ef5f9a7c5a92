// The page of a packed folder: it shows each zone, and draws only when something has changed.
import renderer from './client.mjs';

const ZOOMS = [0.5, 1, 2, 4];
const KEY_STEP = 64;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));
const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
const chooser = /** @type {HTMLSelectElement} */ (document.querySelector('select'));
const status = /** @type {HTMLElement} */ (document.querySelector('[role=status]'));

let camera = { wx: 0, wy: 0 };
/** Whether the chosen zone has come, which may be only after a retry. */
let arrived = false;
let zoom = 1;
let frameRequest = 0;

function viewport() {
  const [clientWidth, clientHeight] = [innerWidth, innerHeight].map((side) => side / zoom);
  return { clientWidth: Math.ceil(clientWidth), clientHeight: Math.ceil(clientHeight) };
}

/** @param {string} text */
function say(text) {
  if (status.textContent !== text) status.textContent = text;
}

function draw() {
  frameRequest = 0;
  const zone = renderer.getZone();
  if (zone && !arrived) camera = { wx: (zone.width - 1) / 2, wy: (zone.height - 1) / 2 };
  arrived ||= zone !== null;
  canvas.style.background = zone?.background ?? '';

  const width = Math.round(innerWidth * devicePixelRatio);
  const height = Math.round(innerHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const size = viewport();
  ctx.setTransform(zoom * devicePixelRatio, 0, 0, zoom * devicePixelRatio, 0, 0);
  ctx.clearRect(0, 0, size.clientWidth, size.clientHeight);
  renderer.render(ctx, camera, size);

  const { problem, loading, animating } = renderer.getStats();
  say(problem ?? (zone ? `${zone.width} × ${zone.height} tiles` : 'Loading…'));
  if (animating || (loading > 0 && !problem)) redraw();
}

function redraw() {
  frameRequest ||= requestAnimationFrame(draw);
}

/**
 * Moves the camera by CSS pixels, and keeps it over the zone.
 * @param {number} dx
 * @param {number} dy
 */
function pan(dx, dy) {
  const zone = renderer.getZone();
  if (!zone) return;
  const { projection, width, height } = zone;
  const { wx, wy } = projection.position(
    projection.sceneX(camera.wx, camera.wy) + dx / zoom,
    projection.sceneY(camera.wx, camera.wy) + dy / zoom,
  );
  camera = { wx: Math.min(Math.max(wx, 0), width - 1), wy: Math.min(Math.max(wy, 0), height - 1) };
  redraw();
}

/** @param {number} steps */
function magnify(steps) {
  zoom = ZOOMS[ZOOMS.indexOf(zoom) + steps] ?? zoom;
  redraw();
}

async function showZoneInAddress() {
  chooser.value = location.hash.slice(1);
  if (chooser.selectedIndex < 0) chooser.selectedIndex = 0;
  document.title = chooser.value;
  renderer.configure({
    server: '.',
    static: true,
    zone: chooser.value,
    buffer: 'always',
    onChange: redraw,
    onError: redraw,
  });
  arrived = false;
  await renderer.init();
  redraw();
}

/** @type {PointerEvent | null} */
let held = null;
canvas.addEventListener('pointerdown', (event) => {
  canvas.setPointerCapture(event.pointerId);
  held = event;
});
canvas.addEventListener('pointermove', (event) => {
  if (event.pointerId !== held?.pointerId) return;
  pan(held.clientX - event.clientX, held.clientY - event.clientY);
  held = event;
});
canvas.addEventListener('lostpointercapture', () => (held = null));
canvas.addEventListener('wheel', ({ deltaX, deltaY }) => pan(deltaX, deltaY), { passive: true });
canvas.addEventListener('keydown', ({ key }) => {
  if (key in ARROWS) pan(KEY_STEP * ARROWS[key][0], KEY_STEP * ARROWS[key][1]);
});
document.querySelector('#in')?.addEventListener('click', () => magnify(1));
document.querySelector('#out')?.addEventListener('click', () => magnify(-1));
chooser.addEventListener('change', () => (location.hash = chooser.value));
addEventListener('resize', redraw);

say('Loading…');
try {
  /** @type {{zones: string[]}} */
  const { zones } = await (await fetch('pack.json', { cache: 'no-cache' })).json();
  chooser.append(...zones.map((name) => new Option(name)));
  addEventListener('hashchange', showZoneInAddress);
  await showZoneInAddress();
} catch (error) {
  say(`The list of zones, pack.json, cannot be read: ${error}`);
}
