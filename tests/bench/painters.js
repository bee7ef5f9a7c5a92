// Four ways to draw one walking frame with its actors. Each function runs in the page, and sets
// phone.paint(), which draws the frame, and phone.screen, the context that it draws on.

export async function withAtlas(phone) {
  await phone.settle();
  phone.paint = phone.draw;
  phone.screen = phone.ctx;
}

/** Sets phone.map: {width, height, sheets, layers}, where a layer has a sprite or none a tile. */
export async function loadMap(phone) {
  const get = (path) => fetch(phone.server + path);
  const atlas = await (await get('/v1/zones/flare/atlas.json')).json();
  const decode = async ({ url }) => createImageBitmap(await (await get(url)).blob());
  const layers = atlas.layers.map(({ cells: runs, look }) => {
    const cells = [];
    for (const run of runs) cells.push(...(run < 0 ? Array(-run).fill(cells.at(-1)) : [run]));
    const indexes = cells.map((cell) => atlas.looks[look][cell] ?? -1);
    const sprites = [...new Set(indexes)].flatMap((i) => (i < 0 ? [] : [atlas.sprites[i]]));
    const farthest = (reach) => Math.max(...sprites.map(reach));
    return {
      indexes,
      across: farthest(([, , , width, , dx]) => Math.max(-dx, dx + width)),
      up: farthest(([, , , , , , dy]) => -dy),
      down: farthest(([, , , , height, , dy]) => dy + height),
    };
  });
  phone.map = { ...atlas, layers, sheets: await Promise.all(atlas.images.map(decode)) };
}

/** What no renderer can do without: one ready picture, and the actors on top of all of it. */
export async function withNoDepth(phone) {
  const { ctx, viewport, renderer } = phone;
  const { clientWidth: width, clientHeight: height } = viewport;
  phone.along([25, 20, 90, 60], 1);
  await phone.settle();
  const picture = await createImageBitmap(phone.canvas);
  phone.screen = ctx;
  phone.paint = () => {
    ctx.clearRect(0, 0, width, height);
    ctx.drawImage(picture, 0, 0);
    for (const { wx, wy, image } of phone.actors) {
      const { x, y } = renderer.toScreen(wx, wy, phone.camera, viewport);
      ctx.drawImage(image, Math.round(x - image.width / 2), Math.round(y - image.height));
    }
  };
}

/** Each visible tile in turn, from the same sprites, with the actors among the last layer's. */
export function withEachTile(phone) {
  const { ctx, map, viewport } = phone;
  const { clientWidth: width, clientHeight: height } = viewport;
  phone.screen = ctx;
  phone.paint = () => {
    const left = Math.round((phone.camera.wx - phone.camera.wy) * 32 - width / 2);
    const top = Math.round((phone.camera.wx + phone.camera.wy) * 16 - height / 2);
    const actors = phone.actors.sort((a, b) => a.wx + a.wy - b.wx - b.wy);
    let next = 0;
    ctx.clearRect(0, 0, width, height);
    for (const layer of map.layers) {
      const [first, last] = [(left - layer.across) >> 5, (left + width + layer.across) >> 5];
      for (let row = (top - layer.down) >> 4; row <= (top + height + layer.up) >> 4; row++) {
        for (; layer === map.layers.at(-1) && actors[next]?.wx + actors[next]?.wy < row; next++) {
          const { wx, wy, image } = actors[next];
          const [x, y] = [(wx - wy) * 32 - image.width / 2, (wx + wy) * 16 - image.height];
          ctx.drawImage(image, Math.round(x) - left, Math.round(y) - top);
        }
        for (let column = first + ((first + row) & 1); column <= last; column += 2) {
          const [x, y] = [(row + column) >> 1, (row - column) >> 1];
          if (x < 0 || y < 0 || x >= map.width || y >= map.height) continue;
          const index = layer.indexes[y * map.width + x];
          if (index < 0) continue;
          const [sheet, fromX, fromY, w, h, dx, dy] = map.sprites[index];
          const [toX, toY] = [column * 32 + dx - left, row * 16 + dy - top];
          if (toX >= width || toY >= height || toX + w <= 0 || toY + h <= 0) continue;
          ctx.drawImage(map.sheets[sheet], fromX, fromY, w, h, toX, toY, w, h);
        }
      }
    }
  };
}

/** Phaser's tilemap cannot sort actors among its tiles, so they are simply drawn on top. */
export async function withPhaser(phone) {
  const { Phaser } = window;
  const { map, viewport } = phone;
  const { clientWidth: width, clientHeight: height } = viewport;
  const scene = await new Promise((resolve) => {
    new Phaser.Game({
      ...{ type: Phaser.CANVAS, width, height, pixelArt: true, transparent: true },
      ...{ banner: false, audio: { noAudio: true } },
      scene: {
        create() {
          resolve(this);
        },
      },
    });
  });
  scene.game.loop.stop();

  const addTexture = (key, image, ...part) => {
    const texture = scene.textures.createCanvas(key, part[2], part[3]);
    texture.context.drawImage(image, -part[0], -part[1]);
    return key;
  };
  const grid = { width: map.width, height: map.height, tileWidth: 64, tileHeight: 32 };
  const { MapData, Orientation, Tilemap } = Phaser.Tilemaps;
  const tilemap = new Tilemap(scene, new MapData({ ...grid, orientation: Orientation.ISOMETRIC }));
  const tilesets = map.sprites.map(([sheet, x, y, w, h], index) => {
    const key = addTexture(`sprite${index}`, map.sheets[sheet], x, y, w, h);
    return tilemap.addTilesetImage(key, key, w, h, 0, 0, index);
  });
  for (const [name, { indexes, across, up }] of map.layers.entries()) {
    const layer = tilemap.createBlankLayer(String(name), tilesets);
    layer.setCullPadding(Math.ceil(across / 64), Math.ceil(up / 32) + 1);
    layer.forEachTile((tile) => {
      tile.index = indexes[tile.y * map.width + tile.x];
      const [, , , , , dx = 0, dy = 0] = map.sprites[tile.index] ?? [];
      tile.pixelX = (tile.x - tile.y) * 32 + dx;
      tile.pixelY = (tile.x + tile.y) * 16 + dy;
    });
  }
  addTexture('actor', phone.image, 0, 0, phone.image.width, phone.image.height);

  const images = [];
  const place = ({ wx, wy }) => [Math.round((wx - wy) * 32), Math.round((wx + wy) * 16)];
  phone.screen = scene.game.context;
  phone.paint = () => {
    for (const [i, actor] of phone.actors.entries()) {
      images[i] ??= scene.add.image(0, 0, 'actor').setOrigin(0.5, 1);
      images[i].setPosition(...place(actor));
    }
    scene.cameras.main.centerOn(...place(phone.camera));
    scene.game.step(performance.now(), 16);
  };
}
