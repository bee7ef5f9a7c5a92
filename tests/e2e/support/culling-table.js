// Writes the cases that the server's culling and the client's are both held to:
//   node tests/e2e/support/culling-table.js > tests/culling.json
// It shares no method with either: it asks, pixel by pixel, which chunk's diamond holds the pixel.
import { seeded } from './server.js';

// The zones are floor, with walls along the border if `border` is set. Their biome also has a gate,
// which none uses, but which decides how far the art could reach.
const WALL_LIFT = 16;
const GATE_LIFT = 18;

const VIEWPORTS = [[390, 844], [880, 420], [391, 845], [64, 32], [1, 1]];

/** Whether pixel (px, py) of an image of that size lies in the image's diamond. */
function inDiamond(px, py, width, height) {
  return Math.abs(2 * px + 1 - width) + 2 * Math.abs(2 * py + 1 - height) < width;
}

function chunkCorner(cx, cy, size) {
  return [(cx - cy) * size * 32 - size * 32, (cx + cy) * size * 16 - 16];
}

function ownerOf(x, y, size) {
  const nearX = Math.round((x / 64 + y / 32) / size - 0.5);
  const nearY = Math.round((y / 32 - x / 64) / size - 0.5);
  for (let cy = nearY - 1; cy <= nearY + 1; cy++) {
    for (let cx = nearX - 1; cx <= nearX + 1; cx++) {
      const [left, top] = chunkCorner(cx, cy, size);
      if (inDiamond(x - left, y - top, 64 * size, 32 * size)) return [cx, cy];
    }
  }
  throw new Error(`no chunk owns (${x}, ${y})`);
}

/** Calls `visit` with each scene pixel of a tile that is raised by `lift`. */
function visitTile(tx, ty, lift, visit) {
  for (let py = 0; py < 32; py++) {
    for (let px = 0; px < 64; px++) {
      if (!inDiamond(px, py, 64, 32)) continue;
      const [x, y] = [(tx - ty) * 32 - 32 + px, (tx + ty) * 16 - 16 + py];
      for (let up = 0; up <= lift; up++) visit(x, y - up);
    }
  }
}

function extentOf({ width, height }) {
  const extent = { u_min: Infinity, u_max: -Infinity, v_min: Infinity, v_max: -Infinity };
  const include = (x, y) => {
    extent.u_min = Math.min(extent.u_min, x + 2 * y);
    extent.u_max = Math.max(extent.u_max, x + 2 * y);
    extent.v_min = Math.min(extent.v_min, 2 * y - x);
    extent.v_max = Math.max(extent.v_max, 2 * y - x);
  };
  visitTile(0, 0, GATE_LIFT, include);
  visitTile(width - 1, height - 1, GATE_LIFT, include);
  return extent;
}

function inExtent(x, y, { u_min, u_max, v_min, v_max }) {
  return x + 2 * y >= u_min && x + 2 * y <= u_max && 2 * y - x >= v_min && 2 * y - x <= v_max;
}

class ChunkSet extends Map {
  add([cx, cy]) {
    this.set(cy * 1000 + cx, [cx, cy]);
  }

  includes([cx, cy]) {
    return this.has(cy * 1000 + cx);
  }

  byRow() {
    return [...this].sort(([a], [b]) => a - b).map(([, chunk]) => chunk);
  }
}

function listedChunks({ width, height, chunk_size: size, border }) {
  const listed = new ChunkSet();
  for (let ty = 0; ty < height; ty++) {
    for (let tx = 0; tx < width; tx++) {
      listed.add([Math.floor(tx / size), Math.floor(ty / size)]);
      if (border && (tx === 0 || ty === 0 || tx === width - 1 || ty === height - 1)) {
        visitTile(tx, ty, WALL_LIFT, (x, y) => listed.add(ownerOf(x, y, size)));
      }
    }
  }
  return listed;
}

function destination([cx, cy], size, camera) {
  const [dx, dy] = [size * cx - camera.x, size * cy - camera.y];
  return [
    Math.floor((dx - dy) * 32 + camera.width / 2 - size * 32 + 0.5),
    Math.floor((dx + dy) * 16 + camera.height / 2 - 16 + 0.5),
  ];
}

function visibleChunks(camera, size, extent, listed) {
  const [destX, destY] = destination([0, 0], size, camera);
  const [cornerX, cornerY] = chunkCorner(0, 0, size);
  const [left, top] = [cornerX - destX, cornerY - destY];
  const owners = new ChunkSet();
  for (let y = top; y < top + camera.height; y++) {
    for (let x = left; x < left + camera.width; x++) {
      if (inExtent(x, y, extent)) owners.add(ownerOf(x, y, size));
    }
  }
  const visible = owners.byRow().filter((chunk) => listed.includes(chunk));
  return visible.map((chunk) => [...chunk, ...destination(chunk, size, camera)]);
}

/** The camera whose viewport has that top left corner. */
function cameraAt(left, top, width, height) {
  const [across, down] = [(left + width / 2) / 64, (top + height / 2) / 32];
  return { x: down + across, y: down - across, width, height };
}

/** Viewports that stop just short of a pixel, reach it, and pass it, from each side. */
function* grazing(x, y) {
  const [width, height] = [40, 20];
  for (const step of [-2, -1, 0, 1]) {
    yield cameraAt(x - width + 1 + step, y - height / 2, width, height);
    yield cameraAt(x - step, y - height / 2, width, height);
    yield cameraAt(x - width / 2, y - height + 1 + step, width, height);
    yield cameraAt(x - width / 2, y - step, width, height);
  }
}

function* cameras(zone, random) {
  const { width, height, chunk_size: size } = zone;
  for (const [x, y] of [[0, 0], [width - 1, 0], [0, height - 1], [width - 1, height - 1]]) {
    yield { x, y, width: 390, height: 844 };
  }
  yield { x: width / 2, y: height / 2, width: 1920, height: 1080 };
  yield { x: -500, y: 700, width: 390, height: 844 };

  // In 64ths of a tile, a camera often falls on the half pixel where ways of rounding differ.
  const along = (side) => random((side + 16) * 64) / 64 - 8;
  for (let i = 0; i < 20; i++) {
    const viewport = VIEWPORTS[i % VIEWPORTS.length];
    yield { x: along(width), y: along(height), width: viewport[0], height: viewport[1] };
  }

  yield* grazing(0, size * 32 - 16); // where four chunks meet
  yield* grazing(0, -16 - (zone.border ? GATE_LIFT : 0)); // the zone's top corner
  yield* grazing(width * 32 - 1, width * 16 - 16 - GATE_LIFT / 2); // and its right one
}

function describe(zone, seed) {
  const extent = extentOf(zone);
  const listed = listedChunks(zone);
  const cases = [...cameras(zone, seeded(seed))].map((camera) => {
    const chunks = visibleChunks(camera, zone.chunk_size, extent, listed);
    return JSON.stringify({ ...camera, chunks });
  });
  const head = JSON.stringify({ zone, extent, listed: listed.byRow() }).slice(0, -1);
  return `${head},"cases":[\n${cases.join(',\n')}\n]}`;
}

const zones = [
  { width: 120, height: 90, chunk_size: 16, border: true },
  { width: 120, height: 90, chunk_size: 8, border: true },
  { width: 90, height: 120, chunk_size: 16, border: false },
  { width: 17, height: 33, chunk_size: 8, border: false },
  { width: 1, height: 1, chunk_size: 16, border: true },
];
console.log(`[\n${zones.map(describe).join(',\n')}\n]`);
