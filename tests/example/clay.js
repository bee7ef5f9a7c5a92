// Pixel art from solids. A solid is a function of (x, y, z), in tiles, that gives the distance to
// its surface; a model is a list of [solid, colour]; a colour is 0xRRGGBB, or a function of the
// point that gives [colour, change of brightness].

const UP = 39.2; // pixels for a height of one tile
const RAY = unit([-1, -1, -32 / UP]);
const SUN = unit([-0.25, 0.55, 1]);
const NOON = unit([-0.06, 0.2, 1]); // shadows on the ground are short, to fit their tiles
const SHADOW = [16, 20, 48, 70];

function unit(vector) {
  return vector.map((part) => part / Math.hypot(...vector));
}

/** The same number from 0 to 1 for the same whole numbers. */
export function chance(a, b = 0, c = 0) {
  let mixed = Math.imul(a, 374761393) + Math.imul(b, 668265263) + Math.imul(c, 1274126177) + 7;
  mixed = Math.imul(mixed ^ (mixed >>> 13), 1103515245);
  return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
}

/** One step brighter is warmer too, and one darker is bluer. */
export function shade(colour, steps) {
  const gains = steps > 0 ? [1.17, 1.14, 1.05] : [1.26, 1.2, 1.1];
  const parts = [colour >> 16, (colour >> 8) & 255, colour & 255];
  return [...parts.map((part, i) => Math.min(255, Math.round(part * gains[i] ** steps))), 255];
}

// ---- Solids ----

export const ball = (cx, cy, cz, radius) => (x, y, z) =>
  Math.sqrt((x - cx) ** 2 + (y - cy) ** 2 + (z - cz) ** 2) - radius;

/** Its half sizes are `rx` and `ry`. */
export const box = (cx, cy, rx, ry, bottom, top) => (x, y, z) =>
  Math.max(Math.abs(x - cx) - rx, Math.abs(y - cy) - ry, bottom - z, z - top);

/** Upright, from one radius at the bottom to another at the top. */
export const post = (cx, cy, bottom, top, low, high = low) => (x, y, z) => {
  const radius = low + ((high - low) * (z - bottom)) / (top - bottom);
  return Math.max((Math.sqrt((x - cx) ** 2 + (y - cy) ** 2) - radius) * 0.7, bottom - z, z - top);
};

export const without = (solid, hole) => (x, y, z) => Math.max(solid(x, y, z), -hole(x, y, z));

export const rough = (solid, depth, rate) => (x, y, z) =>
  solid(x, y, z) + depth * Math.sin(rate * x + 1) * Math.sin(rate * y + 2) * Math.sin(rate * z);

export function turned(model, angle) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const turn = (inner) => (x, y, z) => inner(cos * x + sin * y, cos * y - sin * x, z);
  return model.map(([solid, paint]) => [turn(solid), paint.call ? turn(paint) : paint]);
}

// ---- Light ----

function distance(model, x, y, z) {
  let nearest = Infinity;
  for (const [solid] of model) nearest = Math.min(nearest, solid(x, y, z));
  return nearest;
}

/** Where a ray first meets the model above the ground, if it does. */
function trace(model, [x, y, z], [dx, dy, dz]) {
  while (z > 0 && z < 3.2) {
    const gap = distance(model, x, y, z);
    if (gap < 0.003) return [x, y, z];
    const step = Math.max(0.7 * gap, 0.004);
    [x, y, z] = [x + step * dx, y + step * dy, z + step * dz];
  }
  return null;
}

function light(model, point) {
  const [solid, paint] = model.reduce((a, b) => (a[0](...point) <= b[0](...point) ? a : b));
  const slope = (axis) => solid(...point.map((part, i) => part + (i === axis ? 0.004 : 0)));
  const normal = unit([0, 1, 2].map((axis) => slope(axis) - solid(...point)));
  const shaded = trace(model, point.map((part, i) => part + 0.03 * normal[i]), SUN);
  const facing = normal.reduce((sum, part, i) => sum + part * SUN[i], 0);
  const [colour, change] = paint.call ? paint(...point) : [paint, 0];
  return [colour, Math.round(2.6 * (shaded ? Math.min(facing, 0.1) : facing) - 1.3 + change)];
}

/**
 * A function from a pixel, counted from the middle of the model's tile, to {rgba, x, y}: what is
 * seen there, and where on the ground that stands. The outline is a step darker.
 */
export function photograph(model) {
  const below = (px, py, z) => {
    const [across, down] = [(px + 0.5) / 64, (py + 0.5 + z * UP) / 32];
    return [down + across, down - across, z];
  };
  const hit = (px, py) => trace(model, below(px, py, 3.1), RAY);
  return (px, py) => {
    const point = hit(px, py);
    if (!point) {
      const [x, y] = below(px, py, 0);
      return trace(model, [x, y, 0.01], NOON) && { rgba: SHADOW, x, y };
    }
    const [colour, steps] = light(model, point);
    const isEdge = [[1, 0], [-1, 0], [0, -1]].some(([dx, dy]) => !hit(px + dx, py + dy));
    return { rgba: shade(colour, steps - (isEdge ? 1 : 0)), x: point[0], y: point[1] };
  };
}
