// The example game's flat tiles. Each is a function from a place in the tile (u and v from 0 to 1)
// and its pixel to [colour, steps of brightness]. Patterns repeat with the tile, so edges meet.
import { chance } from './clay.js';

const [GRASS, EARTH, SAND, WATER, SLAB] = [0x69a84c, 0xc29e68, 0xd9c48c, 0x3f8fc4, 0x74738a];
const wave = (turns) => Math.sin(2 * Math.PI * turns);

export const grass = (seed) => (u, v, px, py) => {
  if (chance(px, py >> 1, seed) < 0.035) return [GRASS, -0.7];
  return [GRASS, chance(px >> 1, py, seed + 9) < 0.05 ? 0.6 : 0];
};

export const flowers = (colour) => (u, v, px, py) => {
  const isInside = Math.max(Math.abs(u - 0.5), Math.abs(v - 0.5)) < 0.36;
  const blooms = (row) => isInside && chance(px >> 1, row, colour) < 0.035;
  if (blooms(py >> 1)) return [colour, -(py & 1)];
  return blooms((py >> 1) - 1) && px & 1 ? [GRASS, -1.5] : grass(colour)(u, v, px, py);
};

/** How far a place is into a terrain that holds these corners: top 1, right 2, bottom 4, left 8. */
function depth(corners, u, v) {
  const weights = [(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v];
  const share = weights.reduce((sum, weight, i) => sum + weight * ((corners >> i) & 1), 0);
  return share + 0.035 * (wave(2 * u + v) + wave(3 * v - u + 0.3));
}

export const path = (corners) => (u, v, px, py) => {
  const inside = depth(corners, u, v) + 0.12 * (chance(px, py >> 1) - 0.5);
  if (inside < 0.42) return grass(corners)(u, v, px, py);
  if (inside < 0.52) return inside < 0.47 ? [GRASS, -0.7] : [EARTH, -0.7];
  const grit = chance(px >> 1, py, corners);
  return [EARTH, grit < 0.04 ? -0.7 : grit > 0.96 ? 0.6 : 0];
};

export const water = (corners, phase) => (u, v, px, py) => {
  const inside = depth(corners, u, v);
  const tide = 0.47 + 0.03 * wave(phase);
  if (inside < 0.24) return inside < 0.19 ? grass(corners)(u, v, px, py) : [GRASS, -1];
  if (inside < tide) return [SAND, inside < 0.4 ? 0 : -0.7];
  if (inside < tide + 0.05) return [0xdff4f4, 0];
  const glint = chance(px >> 2, py, 5) < 0.07 && wave(phase + chance(px >> 2, py)) > 0.2;
  return [WATER, (inside < 0.75 ? 1 : 0) + (glint ? 1.5 : 0)];
};

export const slabs = (seed) => (u, v, px, py) => {
  const [across, down] = [(2 * u) % 1, (2 * v) % 1];
  if (Math.min(across, down) < 0.07) return [SLAB, -1.6];
  const tone = chance(Math.floor(2 * u), Math.floor(2 * v), seed) - 0.6;
  const wear = chance(px >> 1, py, seed) < 0.05 ? -0.5 : 0;
  return [SLAB, tone + wear + (Math.min(across, down) < 0.14 ? 0.5 : 0)];
};

export const stairwell = (u, v) => {
  if (Math.max(Math.abs(u - 0.5), Math.abs(v - 0.5)) > 0.41) return [0xb3a694, 0.5];
  const step = (0.91 - v) * 6;
  return [0xb3a694, -1 - 1.8 * Math.floor(step) - (step % 1 < 0.25 ? 1.5 : 0)];
};
