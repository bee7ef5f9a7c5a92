// Tiles, areas and chunks in the scene. Where a tile lies is the projection's to say.
/** @import { Manifest, Point, SceneRect } from './api.js' */
import TileMapRenderer from '../client.mjs';

/** @typedef {{x: number, y: number, w: number, h: number}} Area A rectangle of tiles. */

// An area with a ragged edge is outlined tile by tile, up to this many; past that, by a box.
const MOST_OUTLINED = 1024;

/** @type {WeakMap<Manifest, InstanceType<typeof TileMapRenderer.Projection>>} */
const projections = new WeakMap();

/** @param {Manifest} zone */
export function projectionOf(zone) {
  const projection = projections.get(zone) ?? new TileMapRenderer.Projection(zone.projection);
  projections.set(zone, projection);
  return projection;
}

/** @param {Manifest} zone @param {Point} tile Fractions are allowed. */
export function tileToScene(zone, { x, y }) {
  const projection = projectionOf(zone);
  return { x: projection.sceneX(x, y), y: projection.sceneY(x, y) };
}

/** The tile position, with its fractions. @param {Manifest} zone @param {Point} pixel */
export function sceneToTile(zone, { x, y }) {
  const { wx, wy } = projectionOf(zone).position(x, y);
  return { x: wx, y: wy };
}

/** The tile whose outline holds a point. @param {Manifest} zone @param {Point} pixel */
export function tileAt(zone, { x, y }) {
  return projectionOf(zone).tileAt(x, y);
}

/** @param {Point} a @param {Point} b */
export function plus(a, b) {
  return { x: a.x + b.x, y: a.y + b.y };
}

/** @param {Point} a @param {Point} b */
export function minus(a, b) {
  return { x: a.x - b.x, y: a.y - b.y };
}

/** @param {Point | null} a @param {Point | null} b */
export function samePoint(a, b) {
  return a?.x === b?.x && a?.y === b?.y;
}

/** How far a layer is drawn from its tiles' places. @param {Manifest} zone @param {number} layer */
export function layerOffset({ layers }, layer) {
  return layers[layer]?.offset ?? { x: 0, y: 0 };
}

/** @param {Point} tile */
export function oneTile({ x, y }) {
  return { x, y, w: 1, h: 1 };
}

/** @param {{width: number, height: number}} zone */
export function wholeZone({ width, height }) {
  return { x: 0, y: 0, w: width, h: height };
}

/** @param {Area} area @param {Point} tile */
export function holds({ x, y, w, h }, tile) {
  return tile.x >= x && tile.y >= y && tile.x < x + w && tile.y < y + h;
}

/** @param {{width: number, height: number}} zone @param {Point} tile */
export function contains(zone, tile) {
  return holds(wholeZone(zone), tile);
}

/** The zone's nearest position. @param {Manifest} zone @param {Point} tile */
export function keptIn({ width, height }, { x, y }) {
  return { x: Math.min(Math.max(x, 0), width - 1), y: Math.min(Math.max(y, 0), height - 1) };
}

/** In rows. @param {Area} area */
export function* tilesOf({ x, y, w, h }) {
  for (let j = 0; j < h; j++) for (let i = 0; i < w; i++) yield { x: x + i, y: y + j };
}

/** @param {Area[]} areas */
export function cellCount(areas) {
  return areas.reduce((sum, { w, h }) => sum + w * h, 0);
}

/**
 * The smallest area that holds all the tiles or areas.
 * @param {(Point & {w?: number, h?: number})[]} parts
 */
export function span(parts) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, w = 1, h = 1 } of parts) {
    [left, right] = [Math.min(left, x), Math.max(right, x + w)];
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y + h)];
  }
  return { x: left, y: top, w: right - left, h: bottom - top };
}

/**
 * Their span, cut to the zone; null if that leaves nothing.
 * @param {{width: number, height: number}} zone
 * @param {(Point | Area)[]} parts
 * @returns {Area | null}
 */
export function areaAround({ width, height }, parts) {
  const all = span(parts);
  const [x, y] = [Math.max(all.x, 0), Math.max(all.y, 0)];
  const [w, h] = [Math.min(all.x + all.w, width) - x, Math.min(all.y + all.h, height) - y];
  return w > 0 && h > 0 ? { x, y, w, h } : null;
}

/** Clockwise. @param {SceneRect} rect */
function corners({ left, top, width, height }) {
  const shares = [[0, 0], [1, 0], [1, 1], [0, 1]];
  return shares.map(([u, v]) => ({ x: left + u * width, y: top + v * height }));
}

/** Whether rows or columns are shifted against each other. @param {Manifest} zone */
function isRagged(zone) {
  return ['staggered', 'hexagonal'].includes(projectionOf(zone).orientation);
}

/** Four corners in the scene that hold an area. @param {Manifest} zone @param {Area} area */
export function frame(zone, { x, y, w, h }) {
  if (!isRagged(zone)) {
    const edge = corners({ left: x - 0.5, top: y - 0.5, width: w, height: h });
    return edge.map((corner) => tileToScene(zone, corner));
  }
  // Of two rows or columns, one is shifted.
  const size = { w: Math.min(w, 2), h: Math.min(h, 2) };
  const ends = [{ x, y, ...size }, { x: x + w - size.w, y: y + h - size.h, ...size }];
  const points = ends
    .flatMap((end) => [...tilesOf(end)])
    .flatMap((tile) => projectionOf(zone).outline(tile.x, tile.y));
  const box = span(points.map((point) => ({ ...point, w: 0, h: 0 })));
  return corners({ left: box.x, top: box.y, width: box.w, height: box.h });
}

/** Polygons in the scene that cover the areas. @param {Manifest} zone @param {Area[]} areas */
export function outlines(zone, areas) {
  if (!isRagged(zone) || cellCount(areas) > MOST_OUTLINED) {
    return areas.map((area) => frame(zone, area));
  }
  const tiles = areas.flatMap((area) => [...tilesOf(area)]);
  return tiles.map(({ x, y }) => projectionOf(zone).outline(x, y));
}

/** @param {Manifest} zone @param {{cx: number, cy: number}} chunk */
export function chunkCorners(zone, { cx, cy }) {
  const { chunk_size: size, chunk_width: width, chunk_height: height } = zone;
  if (zone.cut === 'squares') return corners({ left: cx * width, top: cy * height, width, height });
  return frame(zone, { x: cx * size, y: cy * size, w: size, h: size });
}

/** The chunk that has a tile's centre. @param {Manifest} zone @param {Point} tile */
export function chunkOf(zone, tile) {
  const pixel = tileToScene(zone, tile);
  const [cx, cy] =
    zone.cut === 'squares'
      ? [pixel.x / zone.chunk_width, pixel.y / zone.chunk_height]
      : [tile.x / zone.chunk_size, tile.y / zone.chunk_size];
  return { cx: Math.floor(cx), cy: Math.floor(cy) };
}
