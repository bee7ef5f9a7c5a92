// The play view: a small game on a phone's screen, drawn by the game's own client.
/** @import { Point } from './api.js' */
import TileMapRenderer from '../client.mjs';
import { token } from './api.js';
import { find, make, setText } from './dom.js';
import { size } from './format.js';
import { projectionOf } from './geometry.js';
import { Hero } from './hero.js';
import { ARROWS } from './keys.js';
import { layerName, tileLayers } from './layers.js';
import { cause } from './notices.js';
import { describeCell } from './palette.js';
import { smallScreen } from './panels.js';
import { change, comparison, online, openZone, sameShape, zone } from './state.js';
import { centre } from './viewer.js';

const PORTRAIT = { clientWidth: 390, clientHeight: 844 };
const LANDSCAPE = { clientWidth: 880, clientHeight: 420 };
const RUNNING = 3;
// A frame after a pause moves no further than one this long.
const LONGEST_STEP_MS = 100;
// A press this near the character, in CSS pixels, means to stand.
const STANDING_PIXELS = 12;
// Built-in tiles that are tall, and yet made to be walked through.
const PASSAGES = /door|gate|stairs|bridge/i;

// By KeyboardEvent.code, so that the letters keep their places on any layout.
/** @type {typeof ARROWS} */
const DIRECTIONS = { ...ARROWS, KeyA: [-1, 0], KeyD: [1, 0], KeyW: [0, -1], KeyS: [0, 1] };

const dialog = find('#play-dialog', HTMLDialogElement);
const canvas = find('#screen', HTMLCanvasElement);
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
const sources = find('#play-source', HTMLSelectElement);
const walls = find('#play-walls', HTMLSelectElement);
const renderer = TileMapRenderer.create();
/** @type {Set<string>} */
const held = new Set();
/** @type {PointerEvent | null} The finger or the button that is down on the screen. */
let pointer = null;
let nextFrame = 0;
let phone = PORTRAIT;
let viewport = phone;

function fitScreen() {
  const fills = smallScreen.matches || matchMedia('(pointer: coarse)').matches;
  dialog.classList.toggle('fills', fills);
  viewport = fills ? { clientWidth: innerWidth, clientHeight: innerHeight } : phone;
  const { clientWidth: width, clientHeight: height } = viewport;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  canvas.style.setProperty('--width', String(width));
  canvas.style.setProperty('--height', String(height));
  context.scale(devicePixelRatio, devicePixelRatio);
  setText('#play-size', `${width} × ${height}`);
}

/**
 * Keeps the choice if it is still offered.
 * @param {HTMLSelectElement} select
 * @param {string[][]} options Each a value and its text.
 */
function offer(select, options) {
  const before = select.selectedOptions[0]?.text;
  select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
  select.selectedIndex = Math.max(options.findIndex(([, text]) => text === before), 0);
}

function offerSources() {
  const kinds = [...(projectionOf(openZone()).hasDiamonds ? ['chunks'] : []), 'squares', 'atlas'];
  const formats = kinds.flatMap((kind) => [
    [`${kind} png`, kind],
    [`${kind} webp`, `${kind}, WebP`],
  ]);
  offer(sources, formats);
}

function offerWalls() {
  const open = openZone();
  const layers = open.biome ? [] : tileLayers(open);
  offer(walls, [
    ['', 'nothing'],
    ['tall', 'tall tiles'],
    ...layers.map((index) => [String(index), `any tile on ${layerName(open, index)}`]),
  ]);
}

/** Each source keeps a row, with the figures that it last had. */
function addRow() {
  const [body, name] = [find('#play-figures'), sources.selectedOptions[0].text];
  for (const row of [...body.children]) {
    row.removeAttribute('aria-current');
    for (const cell of row.children) cell.removeAttribute('id');
    if (row.firstChild?.textContent === name) row.remove();
  }
  const cells = ['bytes', 'blits', 'memory'].map((what) => make('td', { id: `play-${what}` }));
  const row = body.appendChild(make('tr', {}, make('th', { scope: 'row' }, name), ...cells));
  row.setAttribute('aria-current', 'true');
}

function attach() {
  const [source, format] = sources.value.split(' ');
  renderer.configure({
    server: new URL('.', location.href).href,
    zone: openZone().name,
    token: token(),
    readOnly: true,
    source: /** @type {'chunks' | 'squares' | 'atlas'} */ (source),
    format: /** @type {'png' | 'webp'} */ (format),
    // The page follows the zone already, and a browser has few connections to give.
    follow: false,
    onError() {}, // The figures say what is wrong, for as long as it is.
  });
  renderer.init();
  addRow();
}

function heading() {
  const way = { x: 0, y: 0 };
  if (pointer) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const [x, y] = [pointer.clientX - left - width / 2, pointer.clientY - top - height / 2];
    const { tileWidth, tileHeight } = projectionOf(openZone());
    return Math.hypot(x, y) < STANDING_PIXELS ? way : { x, y: (y * tileWidth) / tileHeight };
  }
  for (const code of held) {
    const [right, down] = DIRECTIONS[code] ?? [0, 0];
    [way.x, way.y] = [way.x + right, way.y + down];
  }
  return way;
}

/** The client fetches the tiles by itself, so it may lack them, or still have the former layers. */
function lacksWalls() {
  if (walls.value === '' || tileLayers(openZone()).length === 0) return false;
  const ours = openZone().layers.map(({ name, kind }) => [name, kind === 'tiles']);
  const its = renderer.getZone()?.layers.map(({ name, hasTiles }) => [name, hasTiles]);
  return JSON.stringify(ours) !== JSON.stringify(its) || renderer.getTile(0, 0) === undefined;
}

/** @param {Point} tile */
function isWall({ x, y }) {
  if (walls.value === '') return false;
  if (walls.value !== 'tall') return renderer.getTile(x, y, Number(walls.value)) !== 0;
  const isPassage = openZone().biome && PASSAGES.test(describeCell(renderer.getTile(x, y) ?? 0));
  return renderer.stands(x, y) && !isPassage;
}

/** @param {string | null} problem */
function explain(problem) {
  if (!online.value) return 'The server cannot be reached.';
  if (problem) return `The map could not be loaded: ${cause(problem)}`;
  const { x, y } = heading();
  return (x || y) && lacksWalls() ? 'Waiting to learn where the walls are.' : '';
}

/** @param {Hero} hero */
function draw({ actor }) {
  context.clearRect(0, 0, viewport.clientWidth, viewport.clientHeight);
  renderer.render(context, actor, viewport, [actor]);
  const { blits, bytes, problem } = renderer.getStats();
  const { chunks, slots, totalBytes } = renderer.getMemoryUsage();
  setText('#play-camera', `${actor.wx.toFixed(1)}, ${actor.wy.toFixed(1)}`);
  setText('#play-slots', `${chunks} of ${slots}`);
  setText('#play-bytes', size(bytes));
  setText('#play-blits', String(blits));
  setText('#play-memory', size(totalBytes));
  setText('#play-problem', explain(problem));
}

function play() {
  if (dialog.open) return;
  // The game draws the zone as it is now.
  comparison.value = null;
  const hero = new Hero(openZone(), centre());
  canvas.style.backgroundColor = openZone().background ?? '';
  find('#play-figures').replaceChildren();
  held.clear();
  pointer = null;
  offerSources();
  offerWalls();
  attach();
  fitScreen();
  dialog.showModal();

  let before = performance.now();
  cancelAnimationFrame(nextFrame);
  nextFrame = requestAnimationFrame(function frame(now) {
    if (!zone.value) dialog.close();
    if (!dialog.open) return;
    const pace = held.has('ShiftLeft') || held.has('ShiftRight') ? RUNNING : 1;
    const seconds = Math.min(Math.max(now - before, 0), LONGEST_STEP_MS) / 1000;
    hero.walk(openZone(), heading(), lacksWalls() ? 0 : pace * seconds, isWall);
    draw(hero);
    before = now;
    nextFrame = requestAnimationFrame(frame);
  });
}

function followInput() {
  addEventListener('keydown', (event) => {
    if (!(event.target instanceof HTMLSelectElement)) held.add(event.code);
  });
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => held.clear());
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointer = event;
  };
  canvas.onpointermove = (event) => event.pointerId === pointer?.pointerId && (pointer = event);
  canvas.onlostpointercapture = () => (pointer = null);
  canvas.oncontextmenu = (event) => event.preventDefault();
}

export function startPlay() {
  find('#play').onclick = play;
  find('#play-rotate').onclick = () => {
    phone = phone === PORTRAIT ? LANDSCAPE : PORTRAIT;
    fitScreen();
  };
  const options = find('#play-options');
  options.onclick = () =>
    options.setAttribute('aria-expanded', String(options.matches('[aria-expanded=false]')));
  sources.onchange = attach;
  // After a choice by the pointer, the arrows are for walking.
  for (const select of [sources, walls]) {
    select.addEventListener('change', () => select.matches(':hover') && canvas.focus());
  }
  addEventListener('resize', () => dialog.open && fitScreen());
  dialog.onclose = () => dialog.open || renderer.dispose();
  zone.watch((now, before) => dialog.open && now && !sameShape(now, before) && offerWalls());
  change.watch(() => dialog.open && renderer.refresh());
  followInput();
}
