// The designers' page: selections, stamps and the palette, in every orientation.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';
import { openPage, status } from './support/browser.js';
import { Designer, submit, untilText, untilTiles } from './support/page.js';
import { decodePng, root, seeded, startServer, until } from './support/server.js';
import { HORIZONTAL, layer, png, sheet, tmx, upload } from './support/tiled.js';

const server = await startServer();
after(() => server.stop());

const SIDE = { width: 32, height: 32 };

/** Its first tileset has 3x3 tiles, and its second 4,096. */
async function twoLayers(top = () => 0) {
  const files = {
    'few.png': png(192, 96, (x, y) => [x, y, 99, 255]),
    'many.png': png(256, 256, (x, y) => [x, y, 0, 255]),
    'map.tmx': tmx(
      SIDE,
      sheet({ name: 'few' }, { source: 'few.png' }),
      sheet({ name: 'many', firstgid: 10, tilewidth: 4, tileheight: 4 }, { source: 'many.png' }),
      layer({ name: 'ground', ...SIDE }, () => 1),
      layer({ name: 'top', ...SIDE }, top),
    ),
  };
  return (await upload(server, files)).name;
}

async function cells(zone, region, index = 0) {
  return (await server.json(`/v1/zones/${zone}/tiles.json?region=${region}&layer=${index}`)).tiles;
}

test('a selection is copied, moved, cut and pasted, on one layer or on all', async (t) => {
  const zone = await twoLayers((x, y) => x === 15 && y === 14 && 9);
  await server.edit(zone, { x: 14, y: 14, tiles: [[2, 3], [4, 5]] });
  const designer = await Designer.open(t, server, zone);
  const holds = (index, ...rows) => untilTiles(server, zone, [14, 14], rows, index);

  await designer.press('s');
  await designer.drag([14, 14], [15, 15]);
  await designer.press('Control+c', 'Control+v');
  await designer.inOneStep(() => designer.drag([17, 14]));
  await holds(0, '23123', '45145', '11111');
  await holds(1, '09000');

  await designer.press('s');
  await designer.page.getByLabel('All layers').check();
  await designer.drag([14, 14], [15, 15]);
  await designer.inOneStep(() => designer.drag([14, 14], [15, 15]));
  await holds(0, '00123', '02345', '14511');
  await holds(1, '00000', '00900');

  await designer.inOneStep(() => designer.press('Control+x'));
  await holds(0, '00123', '00045', '10011');
  await holds(1, '00000', '00000');
  await designer.press('Control+v');
  await designer.inOneStep(() => designer.drag([14, 14]));
  await holds(0, '23123', '45045');
  await holds(1, '09000');
});

test('a block of the sheet is a stamp: shown first, flipped, tiled or drawn by lot', async (t) => {
  const zone = await twoLayers();
  const designer = await Designer.open(t, server, zone);
  const { page } = designer;
  const swatch = (code) => page.getByTitle(`(code ${code})`);
  const ghosts = (n) =>
    until(async () => (await page.locator('.leaflet-sprites-pane img').count()) === n);
  await swatch(2).dragTo(swatch(6));
  await designer.hover([14, 14]);
  await ghosts(4);
  await designer.press('r');
  await designer.inOneStep(() => designer.drag([14, 14], [16, 16]));
  await untilTiles(server, zone, [14, 14], ['2321', '5651', '2321']);

  // The picture is mirrored, and on this grid that swaps rows and columns.
  await designer.press('b', 'x');
  await designer.drag([18, 14]);
  await designer.saved();
  const mirrored = [[2, 5], [3, 6]].map((row) => row.map((code) => code + HORIZONTAL));
  assert.deepEqual(await cells(zone, '18,14,2,2'), mirrored);

  await swatch(7).click();
  await designer.press('l');
  await designer.inOneStep(() => designer.drag([13, 18], [20, 20], [16, 19]));
  await untilTiles(server, zone, [13, 18], ['77711', '11771', '11111']);
  await designer.press('f');
  await designer.hover([13, 18]);
  await ghosts(5);

  await swatch(8).click();
  await swatch(9).click({ modifiers: ['Control'] });
  await untilText(page, '#chosen-tile', /^one of 2$/);
  await designer.inOneStep(() => designer.drag([12, 16]));
  const lots = (await cells(zone, '0,0,32,10')).flat();
  assert.deepEqual([...new Set(lots)].sort(), [8, 9]);
  assert.ok(Math.abs(lots.filter((code) => code === 8).length - 160) < 60);

  await page.getByLabel('Tileset').selectOption('many');
  await swatch(10 + 64).waitFor();
  assert.ok((await page.locator('.swatch').count()) < 200, 'only those in view are elements');
  await page.getByLabel('Find a tile').fill('no such');
  await untilText(page, '#palette-none:visible', /No tile has/);
  await page.getByLabel('Find a tile').fill('4105');
  await swatch(4105).click();
  await designer.press('b', '0');
  await designer.drag([14, 14]);
  await untilTiles(server, zone, [14, 14], ['03']);
});

test('each zone keeps its layer and brush, and the picker takes what shows', async (t) => {
  const zone = await twoLayers((x, y) => x === 15 && y === 15 && 9);
  await server.putZone('plain', { width: 32, height: 32, fill: 1 });
  await server.edit(zone, { x: 0, y: 0, w: 32, h: 16, tile: 4 });
  const designer = await Designer.open(t, server, zone);
  const { page } = designer;
  await untilText(page, '#chosen-tile, #chosen-layer', /^tile 4\non ground$/);
  const isOn = (name) => untilText(page, '#layers [aria-pressed=true]', new RegExp(`^${name}$`));
  await page.getByRole('button', { name: 'top', exact: true }).click();
  await page.getByLabel('Tileset').selectOption('many');
  await page.getByTitle('(code 75)').click();
  await designer.hover([16, 16]);
  await designer.turnTo('plain'); // Asking it for tile 75 would be a 404, and fail the test.
  await untilText(page, '#chosen-tile', /^floor$/);
  await designer.turnTo(zone);
  await untilText(page, '#chosen-tile', /^tile 75$/);
  await isOn('top');
  await page.reload();
  await designer.ready();
  await isOn('top');

  await designer.press('5', 'i');
  await designer.drag([17, 17]);
  await untilText(page, '#chosen-tile', /^tile 1$/);
  await isOn('ground');
});

test('a zone is resized around the view, in one step', async (t) => {
  await server.putZone('yard', { width: 20, height: 20, fill: 'floor' });
  const designer = await Designer.open(t, server, 'yard');
  const { page } = designer;
  await page.locator('#resize').click();
  await page.getByLabel('From column').fill('-2');
  await page.locator('#resize-dialog').getByLabel('Height').fill('18');
  const outcome = /^Adds 2 columns at the start. Cuts off 2 columns at the end. Cuts off 2 rows/;
  await untilText(page, '#resize-outcome', outcome);
  await designer.inOneStep(() => submit(page));
  await untilTiles(server, 'yard', [0, 17], ['0011']);
  await page.waitForURL(/&x=18&y=16&/);
});

test('an undo that would cut off a later edit says so, until its zone is left', async (t) => {
  for (const name of ['grown', 'next']) await server.putZone(name, { width: 20, height: 20 });
  const designer = await Designer.open(t, server, 'grown', { expectedErrors: [status(409)] });
  const { page } = designer;
  await page.locator('#resize').click();
  await page.locator('#resize-dialog').getByLabel('Width').fill('25');
  await submit(page);
  await page.locator('#resize-dialog').waitFor({ state: 'hidden' });
  await server.edit('grown', { x: 23, y: 3, tile: 'water' });
  await designer.press('Control+z');
  const refusal = new RegExp(
    '^Could not undo: the tile painted meanwhile at \\(23, 3\\) on layer "ground" ' +
      'cannot be kept, as the zone before revision 2 has no such place\\.$',
  );
  await untilText(page, '.notice p', refusal);

  await page.getByLabel('Show ground').uncheck();
  await page.getByTitle('wall (code 2)').click();
  await designer.drag([16, 16]);
  await untilText(page, '.notice p', /layer is hidden/);
  await page.getByLabel('Show ground').check();
  assert.match((await page.locator('.notice p').allInnerTexts()).join(), refusal);
  await page.getByLabel('Show ground').uncheck();
  await designer.drag([16, 16]);
  await designer.turnTo('next');
  assert.equal(await page.locator('.notice').count(), 0);
});

test('tools work on the tile under the pointer in every orientation', async (t) => {
  const RED = [255, 0, 0, 255];
  const hexagon = { orientation: 'hexagonal', hexsidelength: 20, staggerindex: 'even' };
  // `beside` is to tile 6, 6 what 8, 8 is to 7, 7 on screen.
  const maps = [
    { orientation: 'orthogonal', beside: [7, 7] },
    { orientation: 'staggered', staggeraxis: 'y', staggerindex: 'odd', beside: [6, 7] },
    { ...hexagon, staggeraxis: 'x', beside: [7, 8] },
  ];
  await server.putZone('start', { width: 20, height: 20 });
  const designer = await Designer.open(t, server, 'start', { camera: { x: 7, y: 7 } });
  const { page } = designer;
  const colourAt = async ({ x, y }) => [
    ...decodePng(await page.screenshot({ clip: { x, y, width: 1, height: 1 } })).data,
  ];
  for (const { beside, ...attributes } of maps) {
    const size = { tilewidth: 40, tileheight: 30 };
    // Tile 1 is a red dot in the middle, and tile 2 a green one.
    const dot = (x, y) =>
      Math.hypot((x % 40) - 20, y - 15) > 6 ? [0, 0, 0, 0] : x < 40 ? RED : [0, 255, 0, 255];
    const map = tmx(
      { ...attributes, ...size },
      sheet(size, { source: 'dots.png' }),
      layer({}, () => 0),
    );
    const { name } = await upload(server, { 'dots.png': png(80, 30, dot), 'map.tmx': map });
    await designer.turnTo(name);
    const all = async () => (await cells(name, '0,0,14,14')).flat();

    // A ring that is drawn in four jumps has no gaps for a flood to leak through.
    const { x, y } = designer.middle;
    await designer.press('1', 'b');
    await page.mouse.move(x + 75, y);
    await page.mouse.down();
    for (const [u, v] of [
      [0, 60],
      [-75, 0],
      [0, -60],
      [75, 0],
    ])
      await page.mouse.move(x + u, y + v);
    await page.mouse.up();
    await designer.press('2', 'f');
    await designer.inOneStep(() => page.mouse.click(x + 3, y + 3));
    const inside = (await all()).filter((cell) => cell === 2).length;
    assert.ok(inside >= 1 && inside < 20, `the flood covered ${inside} tiles`);
    assert.equal((await cells(name, '7,7,1,1'))[0][0], 2);

    // Tiles keep their shape on screen when they move to a row or column that is shifted.
    await designer.press('Control+a', 'Delete');
    await designer.saved();
    await server.edit(name, { x: 7, y: 7, tiles: [[1, 0], [0, 2]] });
    const listed = await server.json(`/v1/zones/${name}`);
    await untilText(page, '#zone-facts', new RegExp(`revision ${listed.revision}$`));
    await designer.press('Enter', 'Enter', 'ArrowLeft', 'ArrowUp', 'Enter', 'Escape', 'Escape');
    await designer.saved();
    const index = (await all()).indexOf(2);
    assert.equal((await all()).indexOf(1), 6 * 14 + 6);
    assert.deepEqual([index % 14, Math.floor(index / 14)], beside);

    await designer.press('1', 'b');
    await page.mouse.click(x, y);
    await page.mouse.move(0, 0);
    await until(async () => String(await colourAt({ x, y })) === String(RED), 'a red dot');
  }
});

test('in every projection, a line has no gaps and a stamp mirrors on screen', async (t) => {
  const random = seeded(16);
  const tile = () => ({ x: random(40), y: random(40) });
  const cases = JSON.parse(fs.readFileSync(`${root}/tests/projections.json`)).flatMap(
    ({ projection }) => Array.from({ length: 30 }, () => [{ projection }, tile(), tile(), tile()]),
  );
  const page = await openPage(t, server.url);
  const faults = await page.evaluate(async (all) => {
    const { minus, projectionOf, samePoint, tileToScene } = await import('/page/geometry.js');
    const { line } = await import('/page/shapes.js');
    const { flipped, placed, stampOf } = await import('/page/stamps.js');
    return all.filter(([zone, from, to, elsewhere]) => {
      const path = [from, ...line(zone, from, to)];
      const touches = (a, b) =>
        projectionOf(zone)
          .neighbours(a.x, a.y)
          .some((n) => samePoint(n, b));
      const joined = path.slice(1).every((next, i) => touches(path[i], next));
      const stamp = flipped(zone, stampOf(zone, [{ ...to, cell: 1 }], from), 'x');
      const [put] = placed({ zone, layer: 0, stamp }, elsewhere);
      const way = (a, b) => minus(tileToScene(zone, b), tileToScene(zone, a));
      const mirrored = { x: -way(from, to).x, y: way(from, to).y };
      return !(joined && samePoint(path.at(-1), to) && samePoint(way(elsewhere, put), mirrored));
    });
  }, cases);
  assert.deepEqual(faults, []);
});
