// Actors, against the same scene drawn plainly from back to front.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { form, times } from './support/api.js';
import { status } from './support/browser.js';
import { shareGame } from './support/game.js';
import * as tiled from './support/tiled.js';

const { groundCell, layer, tag, tmx } = tiled;
const TOWER = 5;
const VIEWPORT = { clientWidth: 420, clientHeight: 300 };

const { game, server } = await shareGame(VIEWPORT, { expectedErrors: [status(404)] });

const IMAGES = {
  tower: tiled.art['tower.png'],
  wide: tiled.figure(110, 60, 120),
  slim: tiled.figure(30, 51, 200),
};
await game.run(async (game, files) => {
  game.images = {};
  for (const [name, bytes] of files) {
    game.images[name] = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
  }
}, Object.entries(IMAGES).map(([name, bytes]) => [name, [...bytes]]));

/** Runs in the page: the worst difference between a frame and the ground with `order` on it. */
async function worstDifference(game, { groundUrl, cases }) {
  const { clientWidth: width, clientHeight: height } = game.viewport;
  const ground = await createImageBitmap(await (await fetch(groundUrl)).blob());
  const plain = new OffscreenCanvas(width, height).getContext('2d');
  const worst = { difference: -1 };
  for (const order of cases) {
    plain.clearRect(0, 0, width, height);
    plain.drawImage(ground, 0, 0);
    for (const { name, wx, wy, drop = 0 } of order) {
      const image = game.images[name];
      const { x, y } = game.renderer.toScreen(wx, wy, game.camera, game.viewport);
      plain.drawImage(image, x - (image.width >> 1), y + drop - image.height);
    }
    const actors = order.filter(({ name }) => name !== 'tower').reverse();
    game.actors = actors.map(({ name, wx, wy }) => ({ wx, wy, image: game.images[name] }));
    await game.settle();
    const [got, wanted] = [game.ctx, plain].map((c) => c.getImageData(0, 0, width, height).data);
    let difference = 0;
    for (let i = 0; i < got.length; i++) {
      difference = Math.max(difference, Math.abs(got[i] - wanted[i]) * (wanted[i | 3] === 255));
    }
    if (difference > worst.difference) Object.assign(worst, { difference, actors });
  }
  return worst;
}

/** Each case lists towers and actors from back to front. */
async function assertDrawnInOrder(cases, settings) {
  if (settings) await game.init({ zone: 'stage', ...settings });
  await game.lookAt(7, 7);
  const query = 'x=7&y=7&width=420&height=300&layers=ground';
  const groundUrl = `${server.url}/v1/zones/stage/view.png?${query}`;
  const { difference, actors } = await game.run(worstDifference, { groundUrl, cases });
  assert.ok(difference <= 4, `off by ${difference} with ${JSON.stringify(actors)}`);
}

const tower = (wx, wy) => ({ name: 'tower', wx, wy, drop: 16 });
const actor = (wx, wy, name = 'wide') => ({ name, wx, wy });

function stage(towers, attributes = {}, ...more) {
  const cell = (x, y) => towers.some(({ wx, wy }) => wx === x && wy === y) && TOWER;
  const layers = [layer({ name: 'ground' }, groundCell), layer({ name: 'walls' }, cell), ...more];
  const map = tmx(attributes, tiled.tilesets, layers);
  return server.putZone('stage', ...form({ ...tiled.art, 'map.tmx': map }));
}

const mirrored = (things) => things.map((thing) => ({ ...thing, wx: thing.wy, wy: thing.wx }));

for (const source of ['chunks', 'squares', 'atlas']) {
  test(`a wide actor walks both sides of a wall, and through its door: ${source}`, async () => {
    const [west, east] = [times(4, (i) => tower(3 + i, 7)), times(4, (i) => tower(8 + i, 7))];
    const cases = [
      ...times(9, (i) => [actor(4 + 0.75 * i, 6.25), ...west, ...east]),
      ...times(9, (i) => [...west, ...east, actor(4 + 0.75 * i, 7.75)]),
      ...times(3, (i) => [...west, actor(7, 6.75 + i / 4), ...east]),
    ];
    for (const turn of [(things) => things, mirrored]) {
      await stage(turn([...west, ...east]));
      await assertDrawnInOrder(cases.map(turn), { source });
    }
  });
}

test('actors sort among themselves, and around a tree', async () => {
  const tree = tower(7, 7);
  await stage([tree]);
  await assertDrawnInOrder([
    [actor(5.5, 6), actor(6, 6, 'slim'), tree, actor(7.5, 8, 'slim'), actor(8.5, 8)],
    [actor(7.75, 6), tree, actor(6.25, 8)],
    [actor(6, 7.75), tree, actor(8, 6.25)],
    [actor(7, 7, 'slim'), tree].reverse(),
  ], { source: 'atlas' });
});

test('more actors than the scratch canvas holds are all covered', async () => {
  const wall = times(8, (i) => tower(3 + i, 7));
  await stage(wall);
  const crowd = times(24, (i) => actor(4 + i / 4, 6.25));
  await assertDrawnInOrder([[...crowd, ...wall]], { source: 'squares' });
});

test('the first actor is covered even if the atlas has changed since its cells came', async () => {
  await stage([]);
  await game.init({ zone: 'stage', source: 'squares', onTiles: true });
  const edit = await server.edit('stage', { x: 7, y: 7, layer: 'walls', tile: TOWER });
  await game.reaches({ revision: edit.revision });
  await assertDrawnInOrder([[actor(6, 6), tower(7, 7)]]);
  assert.deepEqual(await game.errors(), []);
});

test('a tile object covers who is behind its foot', async () => {
  const object = tag('object', { id: 1, gid: TOWER, x: 256, y: 256, width: 64, height: 96 });
  await stage([], {}, tag('objectgroup', { name: 'props' }, object));
  const cases = [[actor(7, 7), tower(7, 7)], [tower(7, 7), actor(8, 7.5)]];
  await assertDrawnInOrder(cases, { source: 'atlas' });
});

test('on a square grid rows decide, unless a layer is overhead or underfoot', async () => {
  const row = times(3, (i) => tower(6 + i, 7));
  await stage(row, { orientation: 'orthogonal' });
  await assertDrawnInOrder([[actor(7.5, 6.5), ...row], [...row, actor(6.5, 7.5)]], {});
  await assertDrawnInOrder([[actor(6.5, 7.5), ...row]], { overhead: ['walls'] });
  await assertDrawnInOrder([[...row, actor(7.5, 6.5)]], { underfoot: ['walls'] });
});

test('a higher layer shows on what hides an actor, but not on the actor', async () => {
  await stage([tower(7, 7)], {}, layer({ name: 'decals' }, (x, y) => x === 6 && y === 5 && 2));
  await game.init({ zone: 'stage', source: 'atlas' });
  await game.lookAt(7, 7);
  const { behindTower, beside, decal } = await game.run((game) => {
    const pixel = (x, y) => [...game.ctx.getImageData(210 + x, 150 + y, 1, 1).data];
    const decal = pixel(12, -44);
    const ctx = new OffscreenCanvas(120, 40).getContext('2d');
    ctx.fillRect(0, 0, 120, 40);
    game.actors = [{ wx: 6.5, wy: 6.5, image: ctx.canvas }];
    game.frame();
    return { decal, behindTower: pixel(12, -44), beside: pixel(40, -48) };
  });
  assert.deepEqual(behindTower, decal);
  assert.deepEqual(beside, [0, 0, 0, 255]);
});

test('an actor can be a part of an image, with an anchor of its own', async () => {
  await stage([]);
  await game.init({ zone: 'stage', source: 'atlas' });
  await game.lookAt(7, 7);
  const pixels = await game.run((game) => {
    const image = new OffscreenCanvas(20, 10);
    const ctx = image.getContext('2d');
    ctx.fillRect(0, 0, 20, 10);
    ctx.fillStyle = '#ff00ff';
    ctx.fillRect(10, 4, 3, 2);
    const part = { x: 10, y: 4, width: 3, height: 2 };
    game.actors = [{ wx: 7, wy: 7, image, part, anchor: { x: -5, y: 10 } }];
    game.frame();
    const colours = new Uint32Array(game.ctx.getImageData(0, 0, 420, 300).data.buffer);
    return [...colours.keys()].filter((i) => colours[i] === 0xffff00ff);
  });
  assert.deepEqual(pixels, [0, 1, 2, 420, 421, 422].map((i) => 140 * 420 + 215 + i));
  await game.run((game) => (game.actors = [{ x: 1, y: 1 }]));
  await assert.rejects(game.lookAt(7, 7), /actor 0 needs an image, and numbers as wx and wy/);
});
