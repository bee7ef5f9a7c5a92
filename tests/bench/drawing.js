// `isobake render` beside tmxrasterizer.
import { binary, scratch } from '../e2e/support/server.js';
import { execute, factor, inTurns, rounded, size } from './figures.js';
import { paintedMap } from './maps.js';

export async function timed(...command) {
  const env = { ...process.env, QT_QPA_PLATFORM: 'offscreen' };
  const started = performance.now();
  const { stderr } = await execute('time', ['-f', '%M', ...command], { env });
  return { ms: performance.now() - started, bytes: 1024 * Number(stderr.match(/(\d+)\n$/)[1]) };
}

export async function render() {
  const map = paintedMap(120, 90);
  const [ours, peer] = await inTurns(
    3,
    () => timed(binary, 'render', map, '-o', `${map}.isobake.png`),
    () => timed('tmxrasterizer', map, `${map}.tiled.png`),
  );
  const shown = ({ ms, bytes }) => `${rounded(ms)} ms, ${size(bytes)}`;
  const [speed, memory] = [peer.ms / ours.ms, ours.bytes / peer.bytes];

  const grid = scratch({ 'grid.json': '{"width": 2048, "height": 2048, "fill": "wall"}' });
  const [thumbnail] = await inTurns(3, () =>
    timed(binary, 'render', `${grid}/grid.json`, '-o', `${grid}/out.png`, '--width', '256'),
  );
  return [
    {
      work: '`isobake render`, 120x90 painted tiles',
      ours: shown(ours),
      peer: `tmxrasterizer: ${shown(peer)}`,
      result: `${factor(speed)} as fast, ${factor(memory)} the memory`,
      target: '8x, 0.25x',
      holds: speed >= 8 && memory <= 0.25,
    },
    {
      work: 'a thumbnail of 2048x2048 walls',
      ours: shown(thumbnail),
      target: '2 s',
      holds: thumbnail.ms <= 2000,
    },
  ];
}
