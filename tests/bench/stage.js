// A daemon, and a phone in Chromium that runs the game's client against it.
import { launchChromium } from '../e2e/support/chromium.js';
import { serveSite } from '../e2e/support/site.js';
import { withServer } from './client.js';
import { flareMap, push } from './maps.js';

export const PORTRAIT = { clientWidth: 390, clientHeight: 844 };
export const LANDSCAPE = { clientWidth: 880, clientHeight: 420 };

export function sides({ clientWidth, clientHeight }) {
  return `${clientWidth}x${clientHeight}`;
}

/** Runs in the page. */
function installPhone({ server, viewport, ratio }) {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  canvas.width = Math.round(viewport.clientWidth * ratio);
  canvas.height = Math.round(viewport.clientHeight * ratio);
  const ctx = canvas.getContext('2d');
  ctx.scale(ratio, ratio);

  const figure = new OffscreenCanvas(32, 48);
  const brush = figure.getContext('2d');
  brush.fillStyle = '#e0409f';
  brush.roundRect(0, 0, 32, 48, 10);
  brush.fill();

  const renderer = window.TileMapRenderer;
  const phone = {
    ...{ server, viewport, canvas, ctx, renderer },
    camera: { wx: 10, wy: 10 },
    actors: [],
    image: figure.transferToImageBitmap(),
    start(settings, camera = phone.camera) {
      renderer.configure({ server, ...settings });
      phone.camera = camera;
      return renderer.init();
    },
    draw() {
      ctx.clearRect(0, 0, viewport.clientWidth, viewport.clientHeight);
      renderer.render(ctx, phone.camera, viewport, phone.actors);
    },
    /** Draws until a frame lacks nothing. */
    async settle() {
      for (phone.draw(); renderer.getStats().loading > 0; phone.draw()) {
        await new Promise((resolve) => setTimeout(resolve, 4));
      }
    },
    /** Puts the camera that share of the way along [x0, y0, x1, y1]. */
    along([x0, y0, x1, y1], share) {
      phone.camera = { wx: x0 + (x1 - x0) * share, wy: y0 + (y1 - y0) * share };
    },
    /** Spreads that many actors evenly over the viewport. Each walks a circle as `time` passes. */
    crowd(count, time) {
      phone.actors = Array.from({ length: count }, (_, i) => {
        const x = viewport.clientWidth * ((i * 0.618) % 1);
        const y = viewport.clientHeight * (i / count);
        const { wx, wy } = renderer.toTile(x, y + 24, phone.camera, viewport);
        const turn = i + time / 40;
        return { wx: wx + Math.cos(turn) / 2, wy: wy + Math.sin(turn) / 2, image: phone.image };
      });
    },
  };
  window.phone = phone;
}

/**
 * Gives what `measure({server, withPhone})` does. The daemon has the zones `demo` and `flare`,
 * which is Flare's art at that size.
 */
export async function withStage(width, height, measure) {
  const site = await serveSite();
  const browser = await launchChromium();

  /** Gives what `use({run, page, devtools, received})` does, on a new phone with an empty cache. */
  async function withPhone(server, { viewport = PORTRAIT, ratio = 1 }, use) {
    const page = await browser.newPage();
    const devtools = await page.context().newCDPSession(page);
    await page.goto(site);
    let bytes = 0;
    devtools.on('Network.loadingFinished', ({ encodedDataLength }) => (bytes += encodedDataLength));
    await devtools.send('Network.enable');
    await page.addScriptTag({ url: `${server.url}/client.js` });
    await page.evaluate(installPhone, { server: server.url, viewport, ratio });
    const phone = await page.evaluateHandle('phone');
    const run = (action, argument) => phone.evaluate(action, argument);
    return use({ run, page, devtools, received: () => bytes }).finally(() => page.close());
  }

  return withServer(['--allow-origin', site], async (server) => {
    await push(server, flareMap(width, height), 'flare');
    return measure({ server, withPhone: (...args) => withPhone(server, ...args) });
  }).finally(() => browser.close());
}
