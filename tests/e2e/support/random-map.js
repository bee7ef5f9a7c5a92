// Seeded Tiled maps of every orientation, with their art.
import { times } from './api.js';
import { seeded } from './server.js';
import { chunkedLayer, collection, figure, layer, sheet, tag, tmx } from './tiled.js';

export const ORIENTATIONS = ['orthogonal', 'isometric', 'staggered', 'hexagonal'];
const ENCODINGS = [{ encoding: 'csv' }, {}, { encoding: 'base64', compression: 'zlib' }];

/** The attributes of a <map>, and whether its tiles fall on half pixels. */
function randomGrid(below, orientation, even) {
  const side = (size) => (even ? size & ~1 : size);
  const pick = (list) => list[below(list.length)];
  const grid = {
    orientation,
    infinite: Number(below(3) === 0),
    width: 1 + below(20),
    height: 1 + below(20),
    tilewidth: side(14 + below(20)),
    tileheight: side(10 + below(16)),
    renderorder: pick(['right-down', 'right-up', 'left-down', 'left-up']),
    staggeraxis: pick(['x', 'y']),
    staggerindex: pick(['odd', 'even']),
    hexsidelength: side(below(10)),
  };
  const halves = {
    isometric: (grid.tilewidth | grid.tileheight) & 1,
    hexagonal: grid.staggeraxis === 'x' && grid.hexsidelength & 1,
  };
  return { grid, onHalves: Boolean(halves[orientation]) };
}

/**
 * {path: content}, with the map as map.tmx. It has nothing that isobake draws unlike tmxrasterizer
 * on purpose, and no tile that is turned off the pixel grid. With `even`, its grid has no odd size.
 */
export function randomMap(seed, orientation, { even = false } = {}) {
  const below = seeded(Math.imul(seed, 0x9e3779b1));
  const around = (reach) => below(2 * reach + 1) - reach;
  const { grid, onHalves } = randomGrid(below, orientation, even);
  const tile = { tilewidth: grid.tilewidth + around(4), tileheight: grid.tileheight + below(24) };
  const files = {
    'sheet.png': figure(3 * tile.tilewidth + 6, 2 * tile.tileheight + 4),
    'tall.png': figure(10 + below(40), 30 + below(50)),
    'wide.png': figure(30 + below(50), 10 + below(20)),
  };
  const offset = () => tag('tileoffset', below(2) ? { x: around(9), y: around(9) } : {});
  const objectalignment = [undefined, 'center', 'topleft', 'bottomright'][below(4)];
  const tilesets = [
    sheet({ ...tile, margin: 1, spacing: 2 }, { source: 'sheet.png' }, offset()),
    collection({ firstgid: 7, objectalignment }, ['tall.png', 'wide.png'], offset()),
  ];

  // Hexagons turn by 180 degrees with both of the lower bits.
  const lowFlips = orientation === 'hexagonal' ? [0, 3] : [0, 1, 2];
  const flips = () => 2 ** 28 * (4 * below(4) + lowFlips[below(lowFlips.length)]);
  // On half pixels, Tiled draws flipped tiles with an edge twice.
  const cell = ([first, count]) => below(4) && first + below(count) + (onHalves ? 0 : flips());
  const fraction = () => (onHalves ? 0 : [0, 0.2, 0.6][below(3)]);
  const look = () => ({
    ...(below(2) && { offsetx: around(30) + fraction(), offsety: around(30) + fraction() }),
    opacity: [1, 1, 0.6][below(3)],
    visible: Number(below(8) > 0),
  });
  const tint = seeded(seed);
  const tinted = () => ({ ...look(), tintcolor: [undefined, '#ffb060', '#70a0e0'][tint(3)] });
  const size = { width: grid.width, height: grid.height };
  // On half pixels, Tiled rounds a layer by where it starts and by the tilesets that it uses.
  const tiles = (name) => {
    const format = ENCODINGS[below(ENCODINGS.length)];
    const attributes = { name, ...size, ...tinted() };
    const ids = [[1, 6], [7, 2], [1, 8]][below(3)];
    if (!grid.infinite) return layer(attributes, () => cell(ids), format);
    const corner = [16 * around(1), 16 * around(1)];
    const corners = [corner, [corner[0] + 16 * below(2), corner[1] + 16]];
    // Columns of hexagons with an odd side outgrow Tiled's measure, and it drops the last ones.
    const end = orientation === 'hexagonal' && onHalves ? corners[1][0] + 13 : Infinity;
    return chunkedLayer(attributes, corners, (x) => cell(ids) * (x < end), format);
  };

  // In isometric maps, the editor's top-down order is not tmxrasterizer's.
  const draworder = orientation === 'isometric' || below(2) ? 'index' : 'topdown';
  // None lies on half a pixel, where Tiled would repeat an edge of a flipped one.
  const object = (id) => {
    const at = { x: around(300) + fraction() + 0.013, y: around(300) + fraction() + 0.031 };
    return tag('object', { id: id + 1, gid: 1 + below(8) + 2 ** 30 * below(4), ...at });
  };
  const image = tag('image', { source: 'wide.png' });
  const map = tmx(
    grid,
    tilesets,
    tag('imagelayer', { name: 'sky', ...tinted(), repeatx: grid.infinite ? 0 : below(2) }, image),
    tiles('ground'),
    tag('group', { name: 'above', ...tinted() }, tiles('walls')),
    tag('objectgroup', { name: 'things', draworder, ...tinted() }, times(6, object)),
  );
  return { ...files, 'map.tmx': map };
}
