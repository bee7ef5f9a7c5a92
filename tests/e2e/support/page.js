// Works the designers' page as a designer does, with the mouse and the keys.
import { isDeepStrictEqual } from 'node:util';
import { openPage } from './browser.js';
import { decodePng, until } from './server.js';

// The part of the map that is compared: its middle, clear of the floating controls.
const COMPARED = { width: 384, height: 192 };

/** A page whose map is at actual size, centred on the tile `camera`. */
export class Designer {
  static async open(t, server, zone, { camera = { x: 16, y: 16 }, ...options } = {}) {
    const url = `${server.url}/#zone=${zone}&x=${camera.x}&y=${camera.y}&zoom=0`;
    const page = await openPage(t, url, { viewport: { width: 1100, height: 600 }, ...options });
    await page.locator('.swatch').first().waitFor();
    const box = await page.locator('#map').boundingBox();
    const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    return Object.assign(new Designer(), { page, server, zone, camera, middle });
  }

  /** Puts the pointer on a tile's centre, or that many pixels from it. */
  hover([x, y], right = 0, down = 0) {
    const [u, v] = [x - this.camera.x, y - this.camera.y];
    const { middle, page } = this;
    return page.mouse.move(middle.x + (u - v) * 32 + right, middle.y + (u + v) * 16 + down);
  }

  /** Presses on the first tile, and lets go on the last. */
  async drag(first, ...rest) {
    await this.hover(first);
    await this.page.mouse.down();
    for (const tile of rest) await this.hover(tile);
    await this.page.mouse.up();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Waits until the screen has the pixels of the server's view.png, which must be opaque. */
  async seesServersPicture(query = {}) {
    const { width, height } = COMPARED;
    const view = new URLSearchParams({ ...this.camera, width, height, ...query });
    const expected = await this.server.png(`/v1/zones/${this.zone}/view.png?${view}`);
    const clip = { x: this.middle.x - width / 2, y: this.middle.y - height / 2, width, height };
    await this.page.mouse.move(0, 0);
    await until(
      async () => decodePng(await this.page.screenshot({ clip })).data.equals(expected.data),
      'the page to show view.png',
    );
  }
}

/** Waits until the area from (x, y) holds `rows`, each a string with a digit a tile. */
export async function untilTiles(server, zone, [x, y], rows, layer = 0) {
  const query = new URLSearchParams({ region: [x, y, rows[0].length, rows.length], layer });
  let found;
  await until(
    async () => {
      const path = `/v1/zones/${zone}/tiles.json?${query}`;
      found = (await server.json(path)).tiles.map((row) => row.join(''));
      return isDeepStrictEqual(found, rows);
    },
    () => `tiles ${rows}; they are ${found}`,
  );
}

/** Waits until the element's text matches, and gives the text. */
export async function untilText(page, selector, pattern) {
  let text;
  await until(
    async () => pattern.test((text = (await page.locator(selector).allInnerTexts()).join('\n'))),
    () => `${selector} to match ${pattern}; it says "${text}"`,
  );
  return text;
}

/** Presses the open dialog's last button. */
export function submit(page) {
  return page.locator('dialog[open] footer :last-child').click();
}
