// The time of a walking frame with 50 actors, and the work of a still one.
import assert from 'node:assert/strict';
import path from 'node:path';
import { allocatedBy } from '../e2e/support/chromium.js';
import { root } from '../e2e/support/server.js';
import { factor, inTurns, rounded } from './figures.js';
import { loadMap, withAtlas, withEachTile, withNoDepth, withPhaser } from './painters.js';
import { withStage } from './stage.js';

const PHASER = path.join(root, 'tests/node_modules/phaser/dist/phaser.min.js');
const SETTINGS = { zone: 'flare', source: 'atlas' };
const STILL_FRAMES = 50_000;

/** Runs in the page: each frame's time, with the canvas's own work, and what the last covers. */
async function timeWalk(phone) {
  const times = [];
  const { port1, port2 } = new MessageChannel();
  for (let frame = -120; frame < 500; frame++) {
    await new Promise((resolve) => (port1.onmessage = resolve) && port2.postMessage(null));
    phone.along([25, 20, 90, 60], frame / 500);
    phone.crowd(50, frame);
    const started = performance.now();
    phone.paint();
    phone.screen.getImageData(0, 0, 1, 1); // the calls before it only queue their work
    if (frame >= 0) times.push(performance.now() - started);
  }
  const { data } = phone.screen.getImageData(0, 0, phone.canvas.width, phone.canvas.height);
  const drawn = data.filter((value, i) => i % 4 === 3 && value).length;
  return { times, covered: drawn / (data.length / 4) };
}

function walkWith(withPhone, painter) {
  return withPhone({}, async ({ run, page, devtools }) => {
    await run((phone, settings) => phone.start(settings), SETTINGS);
    if (painter === withEachTile || painter === withPhaser) await run(loadMap);
    if (painter === withPhaser) await page.addScriptTag({ path: PHASER });
    await run(painter);
    await devtools.send('Emulation.setCPUThrottlingRate', { rate: 4 });
    const { times, covered } = await run(timeWalk);
    times.sort((a, b) => a - b);
    const mean = times.reduce((sum, time) => sum + time) / times.length;
    return { mean, p99: times[Math.ceil(0.99 * times.length) - 1], covered };
  });
}

function standStill(withPhone) {
  return withPhone({}, async ({ run, page }) => {
    await run(async (phone, settings) => {
      await phone.start(settings, { wx: 48.3, wy: 40.6 });
      await phone.settle();
    }, SETTINGS);
    const before = await run((phone) => phone.renderer.getStats());
    // The canvas is left out, since its own bookkeeping is not the client's.
    const draw = () =>
      run((phone, frames) => {
        const transform = new DOMMatrix();
        phone.blind ??= { canvas: {}, getTransform: () => transform, drawImage() {} };
        for (let i = 0; i < frames; i++) {
          phone.renderer.render(phone.blind, phone.camera, phone.viewport, phone.actors);
        }
      }, STILL_FRAMES);
    const [{ bytes }] = await inTurns(9, async () => ({ bytes: await allocatedBy(page, draw) }));
    const { bakes, bytes: received } = await run((phone) => phone.renderer.getStats());
    return {
      bakes: bakes - before.bakes,
      fetched: received - before.bytes,
      allocated: Math.floor(bytes / STILL_FRAMES),
    };
  });
}

export function frame() {
  return withStage(120, 90, async ({ withPhone }) => {
    const painters = [withAtlas, withEachTile, withPhaser, withNoDepth];
    const [ours, ...peers] = await inTurns(3, ...painters.map((p) => () => walkWith(withPhone, p)));
    for (const { covered } of peers) {
      assert.ok(Math.abs(covered - ours.covered) < 0.01, 'a peer drew another picture');
    }
    const shown = ({ mean, p99 }) => `${rounded(mean)} ms (p99: ${rounded(p99)} ms)`;
    const beside = (name, peer) => ({
      work: 'the same',
      ours: shown(ours),
      peer: `${name}: ${shown(peer)}`,
      result: `${factor(peer.mean / ours.mean)} as fast`,
      target: '1x',
      holds: ours.mean < peer.mean,
    });
    const still = await standStill(withPhone);
    return [
      {
        ...beside('one ready picture, the actors on top', peers[2]),
        work: "a walking frame of Flare's art, 50 actors, the CPU slowed 4x",
        target: 'p99 of 8.33 ms',
        holds: ours.p99 < 8.33,
      },
      beside('each tile', peers[0]),
      beside("Phaser's tilemap", peers[1]),
      {
        work: 'a still frame',
        ours: `${still.bakes} bakes, ${still.fetched} bytes fetched, ${still.allocated} allocated`,
        target: 'none',
        holds: Object.values(still).every((count) => count === 0),
      },
    ];
  });
}
