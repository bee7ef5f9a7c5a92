// The play view's character: its pictures, and how it walks.
/** @import { Manifest, Point } from './api.js' */
import { make } from './dom.js';
import { contains, keptIn, plus, projectionOf, sceneToTile, tileAt } from './geometry.js';
import { tileToScene } from './geometry.js';

// In pixels, on a grid of tiles TILE wide. It all grows and shrinks with the tiles.
const TILE = 64;
const FIGURE = { width: 28, height: 46, foot: 41 };
const SPEED = 220;
const STRIDE = 16;
const SWINGS = [0, 1, 0, -1];
// Where the way ahead is blocked, it tries these turns, and so slides along a wall.
const TURNS = [0, 1, -1].map((side) => (side * Math.PI) / 4);

/** Facing right. @param {CanvasRenderingContext2D} context @param {number} swing Of the legs. */
function drawFigure(context, swing) {
  /** @param {string} colour @param {string} outline */
  const part = (colour, outline) => {
    context.fillStyle = colour;
    context.stroke(new Path2D(outline));
    context.fill(new Path2D(outline));
  };
  context.fillStyle = '#0006';
  context.fill(new Path2D('M-10 0a10 4.5 0 1020 0a10 4.5 0 10-20 0'));
  Object.assign(context, { strokeStyle: '#1d1405', lineWidth: 2, lineJoin: 'round' });
  part('#4a3526', `M-5-12h4L${-1 - 4 * swing} 0h-4z`);
  part('#5c4330', `M1-12h4L${6 + 4 * swing} 0h-5z`);
  part('#e8892b', 'M-5-27h10l4 17q-9 3-18 0z');
  part('#ffb347', 'M-7-31q-1-6-3-8q15-2 17 8a7 6 0 01-14 0z');
  part('#ffe0bd', 'M-1-34q7-1 7 4q0 3-4 3q-4-1-3-7z');
  part('#1d1405', 'M3-31h.1');
}

/** A row of frames that face right, and one that face left. @param {number} scale */
function drawFrames(scale) {
  const [width, height] = [FIGURE.width, FIGURE.height].map((side) => Math.ceil(side * scale));
  const image = make('canvas', { width: SWINGS.length * width, height: 2 * height });
  const context = /** @type {CanvasRenderingContext2D} */ (image.getContext('2d'));
  const anchor = { x: width >> 1, y: Math.round(FIGURE.foot * scale) };
  [1, -1].forEach((facing, row) =>
    SWINGS.forEach((swing, i) => {
      context.setTransform(
        facing * scale,
        0,
        0,
        scale,
        i * width + anchor.x,
        row * height + anchor.y,
      );
      drawFigure(context, swing);
    }),
  );
  return { image, anchor, part: { x: 0, y: 0, width, height } };
}

export class Hero {
  #scale;
  #walked = 0;

  /** @param {Manifest} zone @param {Point} start */
  constructor(zone, start) {
    const { x, y } = keptIn(zone, start);
    this.#scale = Math.min(Math.max(projectionOf(zone).tileWidth / TILE, 0.5), 3);
    /** As the client takes it. It is the camera too. */
    this.actor = { wx: x, wy: y, ...drawFrames(this.#scale) };
  }

  /**
   * @param {Manifest} zone
   * @param {Point} heading On screen; 0, 0 to stand.
   * @param {number} seconds Of walking; more to run.
   * @param {(tile: Point) => boolean} isWall
   */
  walk(zone, heading, seconds, isWall) {
    const { part } = this.actor;
    const pixels = heading.x || heading.y ? SPEED * this.#scale * seconds : 0;
    this.#walked = pixels > 0 ? this.#walked + pixels / this.#scale : 0;
    part.x = (Math.floor(this.#walked / STRIDE) % SWINGS.length) * part.width;
    if (heading.x) part.y = heading.x < 0 ? part.height : 0;

    // Steps are short enough not to pass through a wall.
    const steps = Math.ceil(pixels / (projectionOf(zone).tileWidth / 8));
    const angle = Math.atan2(heading.y, heading.x);
    for (let i = 0; i < steps; i++) this.#step(zone, angle, pixels / steps, isWall);
  }

  /**
   * @param {Manifest} zone
   * @param {number} angle
   * @param {number} pixels
   * @param {(tile: Point) => boolean} isWall
   */
  #step(zone, angle, pixels, isWall) {
    const { tileWidth, tileHeight } = projectionOf(zone);
    const position = { x: this.actor.wx, y: this.actor.wy };
    // The zone may have shrunk from under it.
    const isInside = contains(zone, tileAt(zone, tileToScene(zone, position)));
    const here = tileToScene(zone, isInside ? position : keptIn(zone, position));
    const blocks = (/** @type {Point} */ pixel) => isWall(tileAt(zone, pixel));
    // One who starts in a wall, or is painted into one, may walk out.
    const isOpen = (/** @type {Point} */ pixel) =>
      contains(zone, tileAt(zone, pixel)) && (!blocks(pixel) || blocks(here));
    // The ground is seen at a slant, so two keys together follow a row of tiles.
    const ahead = TURNS.map((turn) => ({
      x: Math.cos(angle + turn) * pixels,
      y: (Math.sin(angle + turn) * pixels * tileHeight) / tileWidth,
    }));
    const { x, y } = sceneToTile(zone, ahead.map((step) => plus(here, step)).find(isOpen) ?? here);
    Object.assign(this.actor, { wx: x, wy: y });
  }
}
