// What stands in the example game.
import { ball, box, chance, post, rough, turned, without } from './clay.js';

const [WOOD, IRON, GOLD, STONE, SKIN] = [0x8d5c38, 0x4d5366, 0xf5c542, 0x9c9aa0, 0xf2c096];
const { abs, floor, max, PI } = Math;

const fraction = (value) => value - floor(value);
const glowing = (colour) => () => [colour, 1.5];

const speckled = (colour, rate) => (x, y, z) =>
  [colour, 1.1 * chance(floor(x * rate), floor(y * rate), floor(z * rate)) - 0.55];

const bricks = (colour) => (x, y, z) => {
  const row = floor(z * 5 + 0.3);
  const along = (x - y) * 3 + row / 2;
  const isJoint = fraction(z * 5 + 0.3) < 0.15 || fraction(along) < 0.1;
  return [colour, isJoint ? -1 : 1.2 * chance(floor(along), row) - 0.4];
};

const planks = (x, y) => [WOOD, fraction((x - y) * 8) < 0.25 ? -0.8 : 0.3];

export function tree(colour, seed) {
  const clumps = Array.from({ length: 9 }, (_, i) => {
    const [angle, reach] = [2.4 * i + seed, 0.5 - 0.05 * i];
    const [x, y] = [reach * Math.cos(angle), reach * Math.sin(angle)];
    const clump = ball(x, y, 1.2 + 0.085 * i, 0.34 + 0.1 * chance(i, seed));
    return [rough(clump, 0.04, 19), speckled(colour, 14)];
  });
  const bark = speckled(0x7a5238, 20);
  return [[post(0, 0, 0, 1.3, 0.13, 0.09), bark], [post(0, 0, 0, 0.2, 0.23, 0.1), bark], ...clumps];
}

export const pine = [
  [post(0, 0, 0, 0.6, 0.1), 0x6b4630],
  ...[0, 1, 2, 3].map((i) => [
    rough(post(0, 0, 0.4 + 0.42 * i, 1.15 + 0.42 * i, 0.6 - 0.11 * i, 0.04), 0.025, 24),
    speckled(0x37845a, 16),
  ]),
];

const TUFTS = [[-0.12, 0.1, 0.24], [0.16, -0.08, 0.2], [0.12, 0.18, 0.15]];
export const bush = TUFTS.map(([x, y, r]) => [
  rough(ball(x, y, 0.7 * r, r), 0.025, 26),
  (...point) => [chance(...point.map((p) => floor(p * 18))) < 0.06 ? 0xe8566a : 0x4c9a48, 0],
]);

export const rock = [[0, 0, 0.3], [0.24, 0.2, 0.14]].map(([x, y, radius]) => [
  rough(ball(x, y, 0.06, radius), 0.05, 9),
  speckled(STONE, 9),
]);

/** Arms of a wall that reach from its middle to the tile's edges, as [dx, dy]. */
export const wall = (...arms) =>
  arms.flatMap(([dx, dy]) => {
    const arm = (half, ...heights) =>
      box(dx / 4, dy / 4, dx ? 0.26 : half, dy ? 0.26 : half, ...heights);
    return [[arm(0.16, 0, 0.9), bricks(STONE)], [arm(0.2, 0.9, 1), speckled(0xaaa8a4, 6)]];
  });

export const pillar = [
  [box(0, 0, 0.27, 0.27, 0, 1.2), bricks(STONE)],
  [box(0, 0, 0.32, 0.32, 1.2, 1.32), speckled(0xaaa8a4, 6)],
];

const doorway = (x, y, z) => Math.hypot(x, max(z - 0.95, 0)) - 0.36;
export const arch = [
  [without(box(0, 0, 0.51, 0.18, 0, 1.5), doorway), bricks(0xb3a694)],
  [box(0, 0, 0.54, 0.22, 1.5, 1.6), speckled(0xaaa8a4, 6)],
];
export const closedDoor = [
  ...arch,
  [box(0, 0.08, 0.37, 0.04, 0, 1.35), planks],
  ...[0.25, 0.9].map((z) => [box(0, 0.1, 0.37, 0.04, z, z + 0.07), IRON]),
  [ball(0.18, 0.14, 0.6, 0.06), glowing(GOLD)],
];
export const openDoor = [...arch, [box(-0.33, -0.2, 0.03, 0.3, 0, 1.1), planks]];

export const fence = [
  ...[-0.25, 0.25].map((x) => [box(x, 0, 0.04, 0.04, 0, 0.5), WOOD]),
  ...[0.15, 0.34].map((z) => [box(0, 0, 0.51, 0.02, z, z + 0.06), 0xb08050]),
];

export const barrel = [
  [post(0, 0, 0, 0.52, 0.21), planks],
  ...[0.08, 0.38].map((z) => [post(0, 0, z, z + 0.05, 0.225), IRON]),
];

export const stairs = [0, 1, 2, 3, 4].map((i) => [
  box(0, -0.1 * i, 0.42, 0.5 - 0.1 * i, 0, 0.12 * (i + 1)),
  speckled(0xb3a694, 7),
]);

// These move: `phase` runs from 0 to 1.

export const brazier = (phase) => [
  [post(0, 0, 0, 0.45, 0.13, 0.05), IRON],
  [post(0, 0, 0.45, 0.62, 0.08, 0.22), IRON],
  ...[0, 1, 2].map((i) => {
    const top = 0.98 + 0.13 * Math.sin(2 * PI * (phase + i / 3));
    const flame = post(0.08 * Math.cos(2.1 * i), 0.08 * Math.sin(2.1 * i), 0.6, top, 0.12, 0);
    return [flame, (x, y, z) => [z < 0.74 ? 0xffd75e : 0xff8a30, 2]];
  }),
];

export function key(phase) {
  const z = 0.62 + 0.04 * Math.sin(2 * PI * phase);
  const ring = (x, y, h) => Math.hypot(Math.hypot(x, h - z) - 0.11, y) - 0.04;
  const teeth = [0.42, 0.3].map((drop) => box(0.07, 0, 0.07, 0.03, z - drop, z - drop + 0.06));
  const parts = [ring, post(0, 0, z - 0.44, z - 0.1, 0.035), ...teeth];
  return turned(parts.map((solid) => [solid, glowing(GOLD)]), -PI / 4);
}

export function gem(phase) {
  const height = 0.42 + 0.04 * Math.sin(2 * PI * phase);
  const solid = (x, y, z) => (abs(x) + abs(y) + 0.7 * abs(z - height) - 0.2) * 0.6;
  return turned([[solid, glowing(0x36c8d8)]], (phase * PI) / 2 + 0.2);
}

/** It covers 3x3 tiles. */
export const cottage = [
  [box(0, 0, 1.27, 1.17, 0, 0.28), bricks(STONE)],
  [
    (x, y, z) => max(box(0, 0, 1.22, 1.12, 0, 3)(x, y, z), (z + 0.75 * abs(y) - 2.1) * 0.8),
    (x, y, z) => {
      const along = fraction((x > 1.2 ? y : x) / 1.16 + 0.5);
      const isBeam = abs(z - 1.2) < 0.05 || abs(along - 0.5) < 0.05;
      return isBeam ? [0x6b4630, 0] : [0xf0e0bc, 0.5];
    },
  ],
  [
    (x, y, z) => max(abs(z + 0.75 * abs(y) - 2.16) * 0.8 - 0.06, abs(x) - 1.42, abs(y) - 1.36),
    (x, y) => {
      const row = floor(y * 5);
      return [0xb0503c, fraction(y * 5) > 0.8 ? -1.2 : chance(floor(x * 5 + row / 2), row) - 0.6];
    },
  ],
  [box(-0.7, 0.3, 0.16, 0.16, 1.5, 2.45), bricks(STONE)],
  [box(0.58, 1.15, 0.26, 0.04, 0, 0.95), planks],
  ...[[-0.58, 1.12, 0.2, 0.02], [1.22, 0.55, 0.02, 0.2], [1.22, -0.55, 0.02, 0.2]].map((place) => [
    box(...place, 0.52, 0.92),
    (x, y, z) => (abs(z - 0.72) < 0.02 ? [WOOD, 0] : [0x86c4dc, 1]),
  ]),
];

/** Facing along x. `stride` runs from -1 to 1. */
export function hero(stride) {
  const limbs = [-1, 1].flatMap((side) => [
    [post(0.1 * side * stride, 0.07 * side, 0, 0.28, 0.055), 0x4a4060],
    [ball(0.13 * side * stride + 0.03, 0.07 * side, 0.04, 0.07), 0x6b4630],
    [ball(-0.05 * side * stride, 0.16 * side, 0.5, 0.07), 0xd8483c],
    [ball(-0.13 * side * stride, 0.2 * side, 0.37, 0.05), SKIN],
    [ball(0.15, 0.07 * side, 0.73, 0.03), 0x28203a],
  ]);
  const belted = (x, y, z) => [abs(z - 0.35) < 0.025 ? GOLD : 0xd8483c, 0.5];
  return [
    ...limbs,
    [post(0, 0, 0.22, 0.6, 0.18, 0.11), belted],
    [box(-0.17, 0, 0.06, 0.1, 0.33, 0.56), WOOD],
    [ball(0, 0, 0.74, 0.17), () => [SKIN, 0.8]],
    [ball(-0.05, 0, 0.8, 0.18), 0x7a4526],
  ];
}
