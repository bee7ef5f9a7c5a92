// Works the designers' page as a designer does, with the mouse and the keys.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import axe from 'axe-core';
import { openPage } from './browser.js';
import { decodePng, until } from './server.js';

// The part of the map that is compared: its middle, clear of the floating controls.
const COMPARED = { width: 384, height: 192 };

/** A page whose map is at actual size, centred on the tile `camera`. */
export class Designer {
  static async open(t, server, zone, { camera = { x: 16, y: 16 }, ...options } = {}) {
    const url = `${server.url}/#zone=${zone}&x=${camera.x}&y=${camera.y}&zoom=0`;
    const page = await openPage(t, url, { viewport: { width: 1100, height: 600 }, ...options });
    const designer = Object.assign(new Designer(), { page, server, zone, camera });
    await designer.ready();
    return designer;
  }

  /** Waits for the palette, and finds the map's middle. */
  async ready() {
    await untilText(this.page, '#chosen-tile', /./);
    const box = await this.page.locator('#map').boundingBox();
    this.middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  /** Opens another zone in the same page, at the same place. */
  async turnTo(zone) {
    const hash = `#zone=${zone}&x=${this.camera.x}&y=${this.camera.y}&zoom=0`;
    await this.page.evaluate((to) => (location.hash = to), hash);
    await untilText(this.page, '#zone-name', new RegExp(`^${zone}$`));
    this.zone = zone;
    await this.ready();
  }

  /** Where a tile of an isometric zone has its centre, on screen. */
  place([x, y]) {
    const [u, v] = [x - this.camera.x, y - this.camera.y];
    return { x: this.middle.x + (u - v) * 32, y: this.middle.y + (u + v) * 16 };
  }

  /** Puts the pointer on a tile's centre, or that many pixels from it. */
  hover(tile, right = 0, down = 0) {
    const { x, y } = this.place(tile);
    return this.page.mouse.move(x + right, y + down);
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

  /** Waits until the server has answered every write so far. */
  saved() {
    return this.page.locator('#unsaved:empty').waitFor({ state: 'attached' });
  }

  /** Does `action`, and checks that it made one revision, which one undo and one redo reverse. */
  async inOneStep(action) {
    const { server, zone } = this;
    const before = await stateOf(server, zone);
    await action();
    await until(async () => (await revisionOf(server, zone)) > before.revision, 'a revision');
    await this.saved();
    const after = await stateOf(server, zone);
    assert.equal(after.revision, before.revision + 1);
    for (const [key, expected] of [['Control+z', before], ['Control+y', after]]) {
      await this.press(key);
      await this.saved();
      assert.deepEqual((await stateOf(server, zone)).layers, expected.layers);
    }
    await untilText(this.page, '#zone-facts', new RegExp(`revision ${after.revision + 2}$`));
  }

  /** Waits until the screen has the pixels of the server's view.png, which must be opaque. */
  async seesServersPicture(query = {}, { width, height } = COMPARED) {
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

export async function revisionOf(server, zone) {
  return (await server.json(`/v1/zones/${zone}`)).revision;
}

async function stateOf(server, zone) {
  const { revision, layers } = await server.json(`/v1/zones/${zone}`);
  const read = async (_, i) => (await server.json(`/v1/zones/${zone}/tiles.json?layer=${i}`)).tiles;
  return { revision, layers: await Promise.all(layers.map(read)) };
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

/** Fails if axe-core finds any fault in what the page shows now. */
export async function assertAccessible(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes.map((n) => n.target)}`), []);
}
