// Draws the example game's art, and writes its tilesets: `node tests/example/draw.js`.
// The maps refer to tiles by their places in these lists, so add new ones at the ends.
import fs from 'node:fs';
import { PNG } from 'pngjs';
import { photograph, shade, turned } from './clay.js';
import * as ground from './ground.js';
import * as models from './models.js';

const FOLDER = new URL('../../docs/example/art/', import.meta.url);
const PHASES = [0, 0.25, 0.5, 0.75];
const CORNERS = Array.from({ length: 15 }, (_, i) => i + 1);

// A tile is {paint(px, py), type, properties, frames}. Pixels count from the middle of its ground.

function flat(pattern, more) {
  const paint = (px, py) => {
    const [across, down] = [(px + 0.5) / 64, (py + 0.5) / 32 + 0.5];
    const isInside = Math.abs(2 * px + 1) + 2 * Math.abs(2 * py + 1) < 64;
    return isInside && shade(...pattern(down + across, down - across, px, py));
  };
  return { paint, ...more };
}

function standing(model, more = { properties: { solid: true } }) {
  const seen = photograph(model);
  return { paint: (px, py) => seen(px, py)?.rgba, ...more };
}

/** A model of 3x3 tiles as nine, each with what stands on it, so that actors sort against each. */
function sliced(model) {
  const seen = photograph(model);
  const nearest = (value) => Math.max(-1, Math.min(1, Math.round(value)));
  return [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => ({
    properties: { solid: true },
    paint(px, py) {
      const point = seen(px + 32 * (x - y), py + 16 * (x + y));
      return point && nearest(point.x) === x && nearest(point.y) === y && point.rgba;
    },
  })));
}

/** The first tile plays them all. */
function animated(milliseconds, tileAt) {
  const [first, ...rest] = PHASES.map(tileAt);
  return [{ ...first, milliseconds }, ...rest.map(({ paint }) => ({ paint }))];
}

function writeSheet(name, tiles, { width, height, columns, foot }) {
  const rows = Math.ceil(tiles.length / columns);
  const sheet = new PNG({ width: columns * width, height: rows * height });
  tiles.forEach(({ paint }, id) => {
    const [left, top] = [(id % columns) * width, Math.floor(id / columns) * height];
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const rgba = paint(x - width / 2, y - foot);
        if (rgba) sheet.data.set(rgba, 4 * ((top + y) * sheet.width + left + x));
      }
    }
  });
  const options = { filterType: 0, deflateStrategy: 0 };
  fs.writeFileSync(new URL(`${name}.png`, FOLDER), PNG.sync.write(sheet, options));
  return sheet;
}

function describe({ type, properties = {}, milliseconds }, id) {
  const list = (tag, items) => (items.length ? `<${tag}>${items.join('')}</${tag}>` : '');
  const values = Object.entries(properties).map(([name, value]) =>
    `<property name="${name}"${value === true ? ' type="bool"' : ''} value="${value}"/>`);
  const frames = (milliseconds ? PHASES : []).map((_, i) =>
    `<frame tileid="${id + i}" duration="${milliseconds}"/>`);
  const body = list('properties', values) + list('animation', frames);
  return body && ` <tile id="${id}"${type ? ` type="${type}"` : ''}>${body}</tile>\n`;
}

function writeTileset(name, tiles, cell) {
  const sheet = writeSheet(name, tiles, cell);
  fs.writeFileSync(new URL(`${name}.tsx`, FOLDER), `<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="${name}" tilewidth="${cell.width}" tileheight="${cell.height}" \
tilecount="${tiles.length}" columns="${cell.columns}">
 <tileoffset x="${32 - cell.width / 2}" y="${cell.height - cell.foot - 16}"/>
 <image source="${name}.png" width="${sheet.width}" height="${sheet.height}"/>
${tiles.map(describe).join('')}</tileset>
`);
}

const isDeep = (corners) => [...corners.toString(2)].filter((bit) => bit === '1').length > 1;

writeTileset('ground', [
  ...[1, 2, 3].map((seed) => flat(ground.grass(seed))),
  ...[0xfff4e0, 0xffd84a].map((colour) => flat(ground.flowers(colour))),
  ...[1, 2, 3].map((seed) => flat(ground.slabs(seed))),
  flat(ground.stairwell),
  ...CORNERS.map((corners) => flat(ground.path(corners))),
  ...CORNERS.flatMap((corners) => animated(350, (phase) =>
    flat(ground.water(corners, phase), isDeep(corners) && { properties: { solid: true } }))),
], { width: 64, height: 32, columns: 12, foot: 16 });

const alongX = models.wall([-1, 0], [1, 0]);
const pickup = (name, model) =>
  animated(160, (phase) => standing(model(phase), { type: 'pickup', properties: { name } }));

writeTileset('things', [
  ...[models.tree(0x4f9e44, 1), models.tree(0xd98a38, 2), models.pine, models.bush, models.rock,
    alongX, turned(alongX, Math.PI / 2), models.pillar,
    models.fence, turned(models.fence, Math.PI / 2), models.barrel].map((model) => standing(model)),
  standing(models.stairs, {}),
  standing(models.closedDoor, { type: 'door', properties: { solid: true, needs: 'key' } }),
  standing(models.openDoor, { properties: { name: 'open door' } }),
  ...animated(130, (phase) => standing(models.brazier(phase))),
  ...pickup('key', models.key),
  ...pickup('gem', models.gem),
  ...sliced(models.cottage),
], { width: 96, height: 144, columns: 9, foot: 120 });

// A row for each of eight directions, turning from +x to +y, and a column for each step.
writeSheet('hero', [0, 1, 2, 3, 4, 5, 6, 7].flatMap((direction) => [0, 1, 0, -1].map((stride) =>
  standing(turned(models.hero(stride), (direction * Math.PI) / 4)))),
{ width: 48, height: 56, columns: 4, foot: 44 });
