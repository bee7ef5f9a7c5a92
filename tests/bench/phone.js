// What the game's client costs a phone: images a frame, memory, waiting and bytes.
import { layoutOfZone, overAllCameras } from '../e2e/support/culling.js';
import { factor, rounded, size } from './figures.js';
import { LANDSCAPE, PORTRAIT, sides, withStage } from './stage.js';

const WALK = [10, 10, 90, 60];
const CROSSING = [10, 10, 245, 245];
const ART = { demo: 'built-in art', flare: "Flare's art" };
const SLOW_LINK = {
  offline: false,
  latency: 150,
  downloadThroughput: 1.6e6 / 8,
  uploadThroughput: -1,
};
const RUN_PIXELS_A_SECOND = 300;

/** The most that the client holds on a walk that waits for its images. */
function peakMemory(withPhone, screen, settings, { path = WALK, actors = 0 } = {}) {
  return withPhone(screen, ({ run }) =>
    run(async (phone, [settings, path, actors]) => {
      await phone.start(settings);
      const held = () => phone.renderer.getMemoryUsage().totalBytes;
      let peak = 0;
      for (let step = 0; step <= 120; step++) {
        phone.along(path, step / 120);
        phone.crowd(actors, step);
        await phone.settle();
        peak = Math.max(peak, held());
      }
      return peak;
    }, [settings, path, actors]),
  );
}

async function squaresRow(server, zone, viewport) {
  const { clientWidth: width, clientHeight: height } = viewport;
  const [ours, peer] = await Promise.all(
    ['squares', 'diamonds'].map(async (cut) => {
      return overAllCameras(await layoutOfZone(server, zone, cut), width, height);
    }),
  );
  const shown = ({ mean, most }) => `${mean.toFixed(2)} (at most ${most})`;
  return {
    work: `squares a frame, all cameras, ${ART[zone]}, ${sides(viewport)}`,
    ours: shown(ours),
    peer: `chunks: ${shown(peer)}`,
    target: viewport === PORTRAIT ? '4.8 (6)' : 'at most 6',
    holds: ours.most <= 6 && (viewport !== PORTRAIT || ours.mean < 4.8),
  };
}

async function memoryRow(withPhone, work, settings, chunks, options) {
  const peaks = [];
  for (const viewport of [PORTRAIT, LANDSCAPE]) {
    for (const ratio of [1, 2.625]) {
      peaks.push(await peakMemory(withPhone, { viewport, ratio }, settings, options));
    }
  }
  const most = Math.max(...peaks);
  return {
    work: `the client's memory on the walk, ${work}`,
    ours: size(most),
    peer: `chunks: ${size(chunks)}`,
    result: factor(most / chunks),
    target: '8 MB',
    holds: most <= 8e6,
  };
}

export function phone() {
  return withStage(120, 90, async ({ server, withPhone }) => {
    const rows = [];
    for (const zone of Object.keys(ART)) {
      for (const viewport of [PORTRAIT, LANDSCAPE]) {
        rows.push(await squaresRow(server, zone, viewport));
      }
    }
    const chunks = await peakMemory(withPhone, {}, { zone: 'demo' });
    for (const [work, settings, options] of [
      ['squares of built-in art', { zone: 'demo', source: 'squares' }],
      ["WebP squares of Flare's art", { zone: 'flare', source: 'squares', format: 'webp' }],
      ['the atlas of built-in art, 50 actors', { zone: 'demo', source: 'atlas' }, { actors: 50 }],
    ]) {
      rows.push(await memoryRow(withPhone, work, settings, chunks, options));
    }
    return rows;
  });
}

/** The time to a whole first frame, and the share of a run's frames that then lack an image. */
function onSlowLink(withPhone, viewport, settings) {
  return withPhone({ viewport }, async ({ run, devtools }) => {
    await devtools.send('Network.emulateNetworkConditions', SLOW_LINK);
    return run(async (phone, [settings, path, speed]) => {
      const lacks = () => phone.renderer.getStats().missing > 0 || !phone.renderer.getStats().blits;
      const started = performance.now();
      phone.along(path, 0);
      phone.start(settings);
      do {
        await new Promise(requestAnimationFrame);
        phone.draw();
      } while (lacks());
      const first = performance.now();

      const [from, to] = [0, 2].map((i) =>
        phone.renderer.toScreen(path[i], path[i + 1], phone.camera, phone.viewport),
      );
      const duration = (1000 * Math.hypot(to.x - from.x, to.y - from.y)) / speed;
      const frames = [];
      while (performance.now() - first < duration) {
        await new Promise(requestAnimationFrame);
        phone.along(path, Math.min((performance.now() - first) / duration, 1));
        phone.draw();
        frames.push(lacks());
      }
      return { ms: first - started, holes: frames.filter(Boolean).length / frames.length };
    }, [settings, WALK, RUN_PIXELS_A_SECOND]);
  });
}

export function link() {
  return withStage(120, 90, async ({ withPhone }) => {
    const rows = [];
    const percent = ({ holes }) => `${(100 * holes).toFixed(1)}%`;
    const seconds = ({ ms }) => `${rounded(ms / 1000)} s`;
    for (const zone of Object.keys(ART)) {
      for (const viewport of [PORTRAIT, LANDSCAPE]) {
        const painted = zone === 'flare';
        const format = painted ? 'webp' : 'png';
        const [ours, peer] = await Promise.all([
          onSlowLink(withPhone, viewport, { zone, source: 'squares', format }),
          onSlowLink(withPhone, viewport, { zone }),
        ]);
        rows.push({
          work: `first frame, then frames with a hole: ${ART[zone]}, ${sides(viewport)}`,
          ours: `${painted ? 'WebP' : 'PNG'} squares: ${seconds(ours)}, ${percent(ours)}`,
          peer: `PNG chunks: ${seconds(peer)}, ${percent(peer)}`,
          result: `${factor(ours.ms / peer.ms)} the wait`,
          target: painted ? '0.2x, 2%' : '2%',
          holds: ours.holes < 0.02 && (!painted || ours.ms <= peer.ms / 5),
        });
      }
    }
    return rows;
  });
}

/** Runs in the page: the PSNR of the opaque pixels of some frames of a path, against view.png. */
async function fidelity(phone, path) {
  const { clientWidth: width, clientHeight: height } = phone.viewport;
  const exact = new OffscreenCanvas(width, height).getContext('2d');
  let [squares, count] = [0, 0];
  for (let step = 0; step <= 8; step++) {
    phone.along(path, step / 8);
    await phone.settle();
    const query = new URLSearchParams({ x: phone.camera.wx, y: phone.camera.wy, width, height });
    const view = await fetch(`${phone.server}/v1/zones/flare/view.png?${query}`);
    exact.reset();
    exact.drawImage(await createImageBitmap(await view.blob()), 0, 0);
    const [got, wanted] = [phone.ctx, exact].map((c) => c.getImageData(0, 0, width, height).data);
    for (let at = 0; at < wanted.length; at++) {
      if (at % 4 === 3 || wanted[at | 3] < 255) continue;
      squares += (wanted[at] - got[at]) ** 2;
      count++;
    }
  }
  return 10 * Math.log10((255 ** 2 * count) / squares);
}

function cross(withPhone, source, format) {
  return withPhone({}, async ({ run, received }) => {
    await run(async (phone, [settings, path]) => {
      await phone.start(settings);
      for (let step = 0; step <= 120; step++) {
        phone.along(path, step / 120);
        await phone.settle();
      }
    }, [{ zone: 'flare', source, format }, CROSSING]);
    return { bytes: received(), decibels: format === 'webp' && (await run(fidelity, CROSSING)) };
  });
}

export function crossing() {
  return withStage(256, 256, async ({ withPhone }) => {
    const rows = [];
    const chunks = await cross(withPhone, 'chunks', 'png');
    const ways = ['squares', 'atlas'].flatMap((source) => [[source, 'png'], [source, 'webp']]);
    for (const [source, format] of ways) {
      const { bytes, decibels } = await cross(withPhone, source, format);
      const quality = decibels ? ` at ${rounded(decibels)} dB` : '';
      const hasTarget = source === 'atlas' && format === 'webp';
      rows.push({
        work: `all bytes to cross 256x256 of Flare's art: ${source}, ${decibels ? 'WebP' : 'PNG'}`,
        ours: size(bytes),
        peer: `PNG chunks: ${size(chunks.bytes)}`,
        result: `1/${rounded(chunks.bytes / bytes)}${quality}`,
        ...(hasTarget && { target: '400 KB, 30 dB', holds: bytes < 400e3 && decibels >= 30 }),
      });
    }
    const settings = { zone: 'flare', source: 'atlas', format: 'webp' };
    const walk = { path: CROSSING, actors: 50 };
    const held = await peakMemory(withPhone, { ratio: 2.625 }, settings, walk);
    rows.push({
      work: "the client's memory on that way, with the atlas and 50 actors",
      ours: size(held),
      target: '13.6 MB',
      holds: held <= 13 * 2 ** 20,
    });
    return rows;
  });
}
