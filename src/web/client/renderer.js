// The calls that a game makes. docs/client.md describes them.
/* global Attachment, Clock, GameGrid, NO_MEMORY, NO_STATS, Projection, SceneView */
/* global readSettings, watchStream */

const FLIP_BITS = 0xf0000000;

/** Its functions use no `this`, so they can be passed around by themselves. */
function createRenderer() {
  const clock = new Clock();
  /** @type {Settings | null} */
  let settings = null;
  /** @type {Attachment | null} */
  let current = null;
  /** @type {Promise<unknown>} */
  let closing = Promise.resolve();

  /**
   * Says where the zone is, and how to draw it. It takes effect at the next init().
   * @param {Options} options
   */
  function configure(options) {
    settings = readSettings(options);
  }

  /**
   * Attaches to the zone. With a grid and write access, it first creates the zone if need be. With
   * no zone, it draws the grid with the biome's atlas.
   * @param {ArrayLike<number> | null} [mapGrid] one code a tile, row-major; it is not copied
   * @param {number} [width]
   * @param {number} [height]
   * @param {string | number | null} [biomeId]
   * @returns {Promise<boolean>} whether the first attempt attached; if not, it keeps trying
   */
  function init(mapGrid, width, height, biomeId) {
    if (!settings) throw new Error('call configure({server, zone}) before init()');
    if (!settings.zone && !mapGrid) throw new TypeError('with no zone, init() needs a grid');
    const grid = mapGrid ? new GameGrid(mapGrid, width, height, biomeId) : null;
    // It waits for the last level's last tiles, which could else land in a zone that replaces it.
    current = new Attachment(settings, grid, clock, dispose());
    return current.link.connect();
  }

  /**
   * Draws what it has and asks for what it lacks. It does not clear the canvas.
   * @param {Context2D} ctx
   * @param {Camera} camera
   * @param {ViewportSize} viewport
   * @param {Actor[] | null} [actors] in any order; each goes behind what stands in front of it
   */
  function render(ctx, camera, viewport, actors) {
    checkView(camera, viewport);
    const hasActors = Array.isArray(actors) && actors.length > 0;
    if (actors && typeof actors === 'object' && !Array.isArray(actors)) {
      throw new TypeError('actors must be a list');
    }
    current?.outbox?.flush();
    current?.painter.paint(ctx, camera, viewport, hasActors ? actors : null);
  }

  /**
   * Says that a tile of the grid has changed. With write access it goes to the server with the next
   * frame; without, the client checks that its chunks are still the server's. With no zone, the
   * next frame shows it.
   * @param {number} tx
   * @param {number} ty
   */
  function markChunkDirty(tx, ty) {
    current?.mark(tx, ty);
  }

  /**
   * A cell as this player has it: 0 if it is empty, else a tile's code with Tiled's flip bits.
   * @param {number} x
   * @param {number} y
   * @param {string | number} [layer] a name or an index; by default the lowest tile layer
   * @returns {number | undefined} undefined outside the zone, and until the cells are here
   */
  function getTile(x, y, layer) {
    const scene = current?.replica.need(false);
    if (!scene) {
      // A zone that was made from the game's grid is known already.
      const isGrid = !current?.settings.zone || current.link.madeZone;
      const grid = isGrid ? current?.grid : null;
      return grid?.cells[grid.indexOf(x, y)];
    }
    const tiles = scene.tiles(scene.findLayer(layer));
    return scene.has(x, y) ? tiles.cellAt(y * scene.width + x) : undefined;
  }

  /**
   * Whether a tile's art rises above the ground, as a wall's or a tree's does.
   * @param {number} x
   * @param {number} y
   * @param {string | number} [layer] by default, any that is drawn
   * @returns {boolean}
   */
  function stands(x, y, layer) {
    const scene = current?.replica.need(false);
    if (!scene?.has(x, y)) return false;
    const only = layer == null ? null : scene.findLayer(layer);
    return scene.layers.some(({ hasTiles }, index) => {
      if (!hasTiles || index !== (only ?? index)) return false;
      return scene.tiles(index).figureAt(y * scene.width + x).stands;
    });
  }

  /**
   * Changes a cell for this player alone, until resetTiles() or the next init().
   * @param {number} x
   * @param {number} y
   * @param {string | number} tile a code, or a name
   * @param {string | number} [layer]
   */
  function setTile(x, y, tile, layer) {
    const { replica } = attached('setTile');
    if (!replica.bakes) throw new Error("setTile() needs source: 'atlas'");
    replica.setOwn({ x, y, tile, layer });
  }

  /** Takes back every setTile(). */
  function resetTiles() {
    current?.replica.resetOwn();
  }

  /** @returns {ZoneInfo | null} null until it has attached */
  function getZone() {
    const shape = current?.replica.shape;
    if (!shape) return null;
    const { width, height, background, projection } = shape;
    const layers = shape.layers.map(({ name, visible, hasTiles }) => ({ name, visible, hasTiles }));
    return { width, height, background, projection, layers };
  }

  /**
   * The map's shapes, texts and tile objects.
   * @returns {Promise<MapObject[]>}
   */
  async function getObjects() {
    return (await annotations('getObjects')).objects;
  }

  /**
   * The properties of the map, of its layers and of its tiles.
   * @returns {Promise<MapProperties>}
   */
  async function getProperties() {
    const { properties, layers, tiles } = await annotations('getProperties');
    return { properties, layers, tiles };
  }

  /**
   * A tile's class, properties and collision shapes.
   * @param {number} tile as getTile() gives it
   * @returns {Promise<TileProperties | null>} null if it has none
   */
  async function getTileProperties(tile) {
    const { tiles } = await annotations('getTileProperties');
    return tiles[tile & ~FLIP_BITS] ?? null;
  }

  /**
   * Where a tile position lies in the viewport.
   * @param {number} wx
   * @param {number} wy
   * @param {Camera} camera
   * @param {ViewportSize} viewport
   * @returns {{x: number, y: number}}
   */
  function toScreen(wx, wy, camera, viewport) {
    const { projection, left, top } = viewOf(camera, viewport);
    return { x: projection.sceneX(wx, wy) - left, y: projection.sceneY(wx, wy) - top };
  }

  /**
   * What lies under a point of the viewport: the position (wx, wy), in the tile (x, y).
   * @param {number} px
   * @param {number} py
   * @param {Camera} camera
   * @param {ViewportSize} viewport
   * @returns {{wx: number, wy: number, x: number, y: number}}
   */
  function toTile(px, py, camera, viewport) {
    const { projection, left, top } = viewOf(camera, viewport);
    const [x, y] = [px + left, py + top];
    return { ...projection.position(x, y), ...projection.tileAt(x, y) };
  }

  /** Stops the animations where they are. */
  function pause() {
    clock.hold(clock.time);
  }

  /** Lets them go on, from where they are. */
  function resume() {
    clock.resume();
  }

  /**
   * Holds the animations at a time, until the next call or resume().
   * @param {number} ms since their first frame
   */
  function setTime(ms) {
    if (!(Number.isFinite(ms) && ms >= 0)) {
      throw new RangeError(`the time is ${ms}; it must be 0 or more milliseconds`);
    }
    clock.hold(ms);
  }

  /** Reads the zone again, for a renderer with `follow: false`. */
  function refresh() {
    if (current?.settings.zone && !current.settings.static) current.link.refresh();
  }

  /** @returns {MemoryUsage} */
  function getMemoryUsage() {
    return current?.memory() ?? { ...NO_MEMORY };
  }

  /** @returns {Stats} */
  function getStats() {
    return current?.stats() ?? { ...NO_STATS };
  }

  /** Frees the images and disconnects. Resolves once the last marked tiles have gone. */
  async function dispose() {
    closing = Promise.all([closing, current?.close()]);
    current = null;
    await closing;
  }

  /** @param {string} call */
  function attached(call) {
    if (!current) throw new Error(`call init() before ${call}()`);
    return current;
  }

  /** @param {string} call */
  async function annotations(call) {
    const { link, replica } = attached(call);
    await link.settled();
    return replica.annotations();
  }

  /**
   * @param {Camera} camera
   * @param {ViewportSize} viewport
   */
  function viewOf(camera, viewport) {
    checkView(camera, viewport);
    const projection = current?.replica.shape?.projection ?? new Projection();
    return { projection, ...new SceneView().aim(projection, camera, viewport) };
  }

  return {
    configure,
    init,
    render,
    markChunkDirty,
    getTile,
    stands,
    setTile,
    resetTiles,
    getZone,
    getObjects,
    getProperties,
    getTileProperties,
    toScreen,
    toTile,
    pause,
    resume,
    setTime,
    refresh,
    getMemoryUsage,
    getStats,
    dispose,
  };
}

/**
 * @param {Camera} camera
 * @param {ViewportSize} viewport
 */
function checkView(camera, viewport) {
  if (!Number.isFinite(camera.wx) || !Number.isFinite(camera.wy)) {
    throw new TypeError(`the camera's wx and wy are ${camera.wx} and ${camera.wy}, not numbers`);
  }
  if (!Number.isFinite(viewport.clientWidth) || !Number.isFinite(viewport.clientHeight)) {
    throw new TypeError('the viewport needs a clientWidth and a clientHeight');
  }
}

const TileMapRenderer = { ...createRenderer(), create: createRenderer, Projection, watchStream };

// The server wraps these files in one function, so this is the only name that a page gains.
Object.assign(globalThis, { TileMapRenderer });
