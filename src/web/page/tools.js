// What each tool does between a press and a release, whether of a mouse, a finger or a key.
/** @import { Point } from './api.js' */
/** @import { Area } from './geometry.js' */
/** @import { Drawn } from './sketch.js' */
/** @import { Dab, Ink } from './stamps.js' */
import { ink, pick, seed, setRandom, settledInk } from './brush.js';
import { areaNear, cellsOf, CHEAP_CELLS, knownCells } from './cells.js';
import { areaAround, cellCount, contains, oneTile, samePoint, wholeZone } from './geometry.js';
import { selectOrMove } from './selection.js';
import { flood, line } from './shapes.js';
import { MOST_SPRITES } from './sketch.js';
import { along, over } from './stamps.js';
import { activeLayer, openZone } from './state.js';
import { paint } from './strokes.js';

/**
 * @typedef {object} Gesture
 * @property {(to: Point) => Drawn[]} sketch Takes it on to a tile, and gives what it would do.
 * @property {(to: Point) => Promise<number> | null} finish Gives the revision that holds it.
 */

const FLOOD_PREVIEW_REACH = 128;

/** @param {(ink: Ink) => Dab[] | Promise<Dab[]>} plan */
function stroke(plan) {
  const settled = settledInk();
  if (seed.value !== null) setRandom(true);
  return paint(openZone(), async () => {
    const used = await settled;
    return used.stamp.length > 0 ? plan(used) : [];
  });
}

/** @param {Point[]} path */
function sketchAlong(path) {
  const now = ink();
  if (now.stamp.length > 0) return along(now, path);
  return path.filter((tile) => contains(now.zone, tile)).map(oneTile);
}

/** @param {Area[]} areas @param {Point} corner */
function sketchOver(areas, corner) {
  const now = ink();
  return now.stamp.length > 0 && cellCount(areas) <= MOST_SPRITES
    ? over(now, areas, corner)
    : areas;
}

/** The cells that show what a flood would cover: all, or those near it. @param {Point} tile */
export function floodPreviewArea(tile) {
  const zone = openZone();
  const isSmall = zone.width * zone.height <= CHEAP_CELLS;
  return isSmall ? wholeZone(zone) : areaNear(zone, tile, FLOOD_PREVIEW_REACH);
}

/** @type {Record<string, (start: Point) => Gesture>} */
export const tools = {
  brush(start) {
    const path = [start];
    return {
      sketch(to) {
        path.push(...line(openZone(), path[path.length - 1], to));
        return sketchAlong(path);
      },
      finish: () => stroke((used) => along(used, path)),
    };
  },

  line(start) {
    const zone = openZone();
    const path = (/** @type {Point} */ to) => [start, ...line(zone, start, to)];
    return {
      sketch: (to) => sketchAlong(path(to)),
      finish: (to) => stroke((used) => along(used, path(to))),
    };
  },

  rectangle(start) {
    const zone = openZone();
    const areas = (/** @type {Point} */ to) => [areaAround(zone, [start, to]) ?? []].flat();
    return {
      sketch: (to) => sketchOver(areas(to), areas(to)[0] ?? start),
      finish: (to) => stroke((used) => over(used, areas(to), areas(to)[0] ?? start)),
    };
  },

  fill(start) {
    const zone = openZone();
    // A drag was meant for something else.
    const counts = (/** @type {Point} */ to) => contains(zone, start) && samePoint(start, to);
    /** @param {Ink} used */
    const plan = async (used) => {
      const all = wholeZone(zone);
      return over(used, flood(zone, all, await cellsOf(zone, used.layer, all), start), start);
    };
    return {
      sketch(to) {
        if (!counts(to)) return [];
        const area = floodPreviewArea(start);
        const rows = knownCells(zone, activeLayer.value, area);
        return sketchOver(rows ? flood(zone, area, rows, start) : [oneTile(start)], start);
      },
      finish: (to) => (counts(to) ? stroke(plan) : null),
    };
  },

  picker: () => ({ sketch: (to) => [oneTile(to)], finish: (to) => (pick(to), null) }),

  select: selectOrMove,
};
