// A small Tiled project on disk, for the tests of `isobake push`.
import { PNG } from 'pngjs';
import { times } from './api.js';

/** A flat tile in one colour, [red, green, blue]. */
export function tileImage(colour) {
  const image = new PNG({ width: 64, height: 32 });
  for (let y = 0; y < 32; y++) {
    for (let x = 0; x < 64; x++) {
      const inside = Math.abs(2 * x - 63) + 2 * Math.abs(2 * y - 31) < 64;
      if (inside) image.data.set([...colour, 255], 4 * (64 * y + x));
    }
  }
  return PNG.sync.write(image);
}

/** Tile 1 is the first image, and tile 2 the second. */
export function tileset(...images) {
  const tiles = images.map((source, id) => `<tile id="${id}"><image source="${source}"/></tile>`);
  return `<tileset name="ground" tilewidth="64" tileheight="32">${tiles.join('')}</tileset>`;
}

/** Two chunks of tile 1, with tile 2 at (`x`, 8). */
export function map(x, source = '../art/ground.tsx') {
  const cells = times(32 * 16, (i) => (i === 8 * 32 + x ? 2 : 1));
  return `<?xml version="1.0" encoding="UTF-8"?>
<map orientation="isometric" width="32" height="16" tilewidth="64" tileheight="32">
 <tileset firstgid="1" source="${source}"/>
 <layer name="ground" width="32" height="16"><data encoding="csv">${cells}</data></layer>
</map>`;
}

export const project = {
  'maps/town.tmx': map(8),
  'art/ground.tsx': tileset('tiles/grass.png', 'tiles/rock.png'),
  'art/tiles/grass.png': tileImage([0, 200, 0]),
  'art/tiles/rock.png': tileImage([90, 90, 90]),
  'art/unused.png': 'not an image',
};

/** The colour that the server shows at the centre of tile (`x`, 8). */
export async function colourAt(server, zone, x) {
  const { data } = await server.png(`/v1/zones/${zone}/view.png?x=${x}&y=8&width=1&height=1`);
  return [...data.subarray(0, 3)];
}
