// Find the key, open the door, and gather the gems. All that the game knows of its world comes
// from the maps: what is solid, what can be picked up, and where the exits lead.
import map from './world/client.mjs';
import { direction } from './controls.js';

const WORLD = location.search === '?live'
  ? { server: 'http://127.0.0.1:8080', source: 'atlas' }
  : { server: 'world', static: true };
const SPEED = 3.5; // tiles a second
const RADIUS = 0.22; // of the hero, in tiles
const STRIDE = 0.45; // tiles from one picture of the walk to the next

const canvas = document.querySelector('canvas');
const ctx = canvas.getContext('2d');
const show = (selector, text) => (document.querySelector(selector).textContent = text);

const image = new Image();
image.src = 'art/hero.png';
await image.decode();

/** An actor for render(), and the camera too. Its sheet has a row for each of 8 directions. */
export const hero = {
  wx: 0, wy: 0, image, part: { x: 0, y: 56, width: 48, height: 56 }, anchor: { x: 24, y: 44 },
};
let walked = 0;
const bag = new Map(); // how many of each thing
const deeds = new Map(); // by zone, the tiles that this player has changed: [x, y, tile]
let level = null; // {zone, tiles, exits}; null on the way to another

async function enter(zone, spawnName) {
  level = null;
  map.configure({ ...WORLD, zone, onError: (error) => show('#message', error.message) });
  if (!(await map.init())) return setTimeout(enter, 2000, zone, spawnName);
  const objects = await map.getObjects();
  const { properties, tiles } = await map.getProperties();

  if (!deeds.has(zone)) deeds.set(zone, []);
  for (const [x, y, tile] of deeds.get(zone)) map.setTile(x, y, tile, 'things');
  const spawn = objects.find((object) => object.class === 'spawn' && object.name === spawnName);
  Object.assign(hero, { wx: spawn.tile.x, wy: spawn.tile.y });
  canvas.style.background = map.getZone().background;
  show('h1', properties.title);
  show('#message', bag.size > 0 ? '' : 'Walk with the arrow keys, or hold a finger down.');
  level = { zone, tiles, exits: objects.filter((object) => object.class === 'exit') };
}

/** The class and the properties that the tileset gives the tile at a place. */
function tileAt(x, y, layer) {
  const id = map.getTile(x, y, layer) & 0x0fffffff; // without its flips
  return { id, properties: {}, ...level.tiles[id] };
}

/** For this player alone: the server and the other players keep the closed door. */
function change(x, y, tile) {
  map.setTile(x, y, tile, 'things');
  deeds.get(level.zone).push([x, y, tile]);
}

function touch(x, y) {
  const { class: kind, properties: { name, needs } } = tileAt(x, y, 'things');
  if (kind === 'pickup') {
    change(x, y, 0);
    bag.set(name, (bag.get(name) ?? 0) + 1);
    show('#bag', [...bag].map(([thing, count]) => `${thing} × ${count}`).join(', '));
    show('#message', `You found a ${name}.`);
  } else if (kind === 'door' && bag.has(needs)) {
    change(x, y, 'open door');
    show('#message', 'The door creaks open.');
  } else if (kind === 'door') {
    show('#message', `It is locked. There must be a ${needs} somewhere.`);
  }
}

export function isFree(x, y) {
  const [ground, thing] = [tileAt(x, y, 'ground'), tileAt(x, y, 'things')];
  return ground.id !== 0 && !ground.properties.solid && !thing.properties.solid;
}

function tilesUnder(wx, wy) {
  const span = (middle) => [...new Set([middle - RADIUS, middle + RADIUS].map(Math.round))];
  return span(wx).flatMap((x) => span(wy).map((y) => [x, y]));
}

function step(dx, dy) {
  const tiles = tilesUnder(hero.wx + dx, hero.wy + dy);
  for (const [x, y] of tiles) touch(x, y);
  // A designer may build a wall on top of the hero, who can then walk out of it.
  const held = tilesUnder(hero.wx, hero.wy).map(String);
  if (!tiles.every(([x, y]) => isFree(x, y) || held.includes(`${x},${y}`))) return;
  hero.wx += dx;
  hero.wy += dy;
}

function walk(seconds, view) {
  const [right, down] = direction();
  const middle = map.toScreen(hero.wx, hero.wy, hero, view);
  const goal = map.toTile(middle.x + right, middle.y + down, hero, view);
  const angle = Math.atan2(goal.wy - hero.wy, goal.wx - hero.wx);
  const length = right || down ? SPEED * seconds : 0;
  walked = length && walked + length;
  hero.part.x = hero.part.width * (Math.ceil(walked / STRIDE) % 4);
  if (!length) return;
  hero.part.y = hero.part.height * (Math.round(angle / (Math.PI / 4)) & 7);

  // One axis at a time, so that the hero slides along walls.
  step(length * Math.cos(angle), 0);
  step(0, length * Math.sin(angle));
  const [x, y] = [Math.round(hero.wx), Math.round(hero.wy)];
  const exit = level.exits.find(({ tile }) => tile.x === x && tile.y === y);
  if (exit) enter(exit.properties.zone, exit.properties.spawn);
}

/** Fits the canvas to the window, in whole screen pixels for each of the art's. */
function fit() {
  const zoom = Math.min(innerWidth, innerHeight) < 600 ? 1 : 2;
  const scale = Math.max(Math.round(zoom * devicePixelRatio), 1);
  const width = Math.ceil((innerWidth * devicePixelRatio) / scale);
  const height = Math.ceil((innerHeight * devicePixelRatio) / scale);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return { clientWidth: width, clientHeight: height };
}

let before = 0;
requestAnimationFrame(function frame(now) {
  requestAnimationFrame(frame);
  const view = fit();
  if (level) walk(Math.min(now - before, 50) / 1000, view);
  before = now;
  ctx.clearRect(0, 0, view.clientWidth, view.clientHeight);
  if (level) map.render(ctx, hero, view, [hero]);
});

enter('village', 'start');
