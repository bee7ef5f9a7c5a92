// The client's own culling, run under Node.
import fs from 'node:fs';
import path from 'node:path';
import { root } from './server.js';

const read = (name) => fs.readFileSync(path.join(root, 'src/web/client', name), 'utf8');
const NAMES = '{ Diamonds, Projection, SceneView, Squares, chunkKey }';
const { Diamonds, Projection, SceneView, Squares, chunkKey } = new Function(
  `${read('projection.js')}${read('culling.js')} return ${NAMES};`,
)();

/** Of an entry of tests/culling.json. */
export function layoutOf({ zone, extent, listed }) {
  return {
    zone,
    projection: new Projection(zone.projection),
    cut: zone.cut === 'squares' ? new Squares() : new Diamonds(zone.chunk_size, extent),
    chunks: new Map(listed.map(([cx, cy]) => [chunkKey(cx, cy), { cx, cy }])),
  };
}

export async function layoutOfZone(server, name, cut) {
  const zone = await server.json(`/v1/zones/${name}?cut=${cut}`);
  return layoutOf({ zone, extent: zone.extent, listed: zone.chunks.map(({ cx, cy }) => [cx, cy]) });
}

/** [cx, cy, x, y] of each chunk that a camera sees. */
export function visible({ projection, cut, chunks }, { x, y, width, height }) {
  const size = { clientWidth: width, clientHeight: height };
  const view = new SceneView().aim(projection, { wx: x, wy: y }, size);
  const found = [];
  return found
    .slice(0, cut.cull(chunks, view, found))
    .map((chunk) => [chunk.cx, chunk.cy, cut.left(chunk) - view.left, cut.top(chunk) - view.top]);
}

/** The mean and the most chunks in a frame, with the camera on each of the zone's tiles in turn. */
export function overAllCameras(layout, width, height) {
  const { zone } = layout;
  let [total, most] = [0, 0];
  for (let y = 0; y < zone.height; y++) {
    for (let x = 0; x < zone.width; x++) {
      const { length } = visible(layout, { x, y, width, height });
      [total, most] = [total + length, Math.max(most, length)];
    }
  }
  return { mean: total / (zone.width * zone.height), most };
}
