// The game's own experiment: a phone's camera crosses the demo zone, then stands still.
import { layoutOfZone, overAllCameras } from '../e2e/support/culling.js';
import { Connection, DEMO, withServer } from './client.js';

const WALKING_FRAMES = 600;
const STILL_FRAMES = 60;

function mean(frames, key) {
  return (frames.reduce((sum, frame) => sum + frame[key], 0) / frames.length).toFixed(2);
}

function walkWith(chunkSize, slots) {
  return withServer(['--chunk-size', chunkSize, '--cache-slots', slots], async (server) => {
    const connection = await Connection.open(server);
    const frames = [];
    for (let i = 0; i < WALKING_FRAMES + STILL_FRAMES; i++) {
      const part = Math.min(i / (WALKING_FRAMES - 1), 1);
      const camera = `x=${10 + 80 * part}&y=${10 + 50 * part}&width=390&height=844`;
      const { chunks, baked } = (await connection.get(`${DEMO}/view?${camera}`)).json();
      frames.push({ chunks: chunks.length, baked });
    }
    const [walking, still] = [frames.slice(0, WALKING_FRAMES), frames.slice(WALKING_FRAMES)];
    const most = Math.max(...walking.map(({ chunks }) => chunks));
    const [visible, expected] = [still[0].chunks, Math.max(still[0].chunks - slots, 0)];
    await server.putZone('walled', { width: 120, height: 90, fill: 'wall' });
    const everywhere = overAllCameras(await layoutOfZone(server, 'walled', 'diamonds'), 390, 844);
    return {
      work: `a frame of the walk, ${slots} slots of size ${chunkSize}`,
      ours: `${mean(walking, 'chunks')} chunks (at most ${most}), ${mean(walking, 'baked')} bakes`,
      peer: `all cameras, walled zone: ${everywhere.mean.toFixed(2)} (${everywhere.most})`,
      result: `still: ${visible} chunks, ${mean(still, 'baked')} bakes`,
      target: `${expected} bakes when still`,
      holds: still.every(({ baked }) => baked === expected),
    };
  });
}

export async function walk() {
  const rows = [];
  for (const slots of [3, 4, 8]) rows.push(await walkWith(16, slots));
  return [...rows, await walkWith(8, 16)];
}
