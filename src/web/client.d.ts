// Types of client.js and client.mjs, generated from their JSDoc. Do not edit.

export interface Renderer {
  /**
   * Says where the zone is, and how to draw it. It takes effect at the next init().
   */
  configure(options: Options): void;
  /**
   * Attaches to the zone. With a grid and write access, it first creates the zone if need be. With
   * no zone, it draws the grid with the biome's atlas.
   * @param [mapGrid] one code a tile, row-major; it is not copied
   * @returns whether the first attempt attached; if not, it keeps trying
   */
  init(mapGrid?: ArrayLike<number> | null, width?: number, height?: number, biomeId?: string | number | null): Promise<boolean>;
  /**
   * Draws what it has and asks for what it lacks. It does not clear the canvas.
   * @param [actors] in any order; each goes behind what stands in front of it
   */
  render(ctx: Context2D, camera: Camera, viewport: ViewportSize, actors?: Actor[] | null): void;
  /**
   * Says that a tile of the grid has changed. With write access it goes to the server with the next
   * frame; without, the client checks that its chunks are still the server's. With no zone, the
   * next frame shows it.
   */
  markChunkDirty(tx: number, ty: number): void;
  /**
   * A cell as this player has it: 0 if it is empty, else a tile's code with Tiled's flip bits.
   * @param [layer] a name or an index; by default the lowest tile layer
   * @returns undefined outside the zone, and until the cells are here
   */
  getTile(x: number, y: number, layer?: string | number): number | undefined;
  /**
   * Whether a tile's art rises above the ground, as a wall's or a tree's does.
   * @param [layer] by default, any that is drawn
   */
  stands(x: number, y: number, layer?: string | number): boolean;
  /**
   * Changes a cell for this player alone, until resetTiles() or the next init().
   * @param tile a code, or a name
   */
  setTile(x: number, y: number, tile: string | number, layer?: string | number): void;
  /** Takes back every setTile(). */
  resetTiles(): void;
  /** @returns null until it has attached */
  getZone(): ZoneInfo | null;
  /**
   * The map's shapes, texts and tile objects.
   */
  getObjects(): Promise<MapObject[]>;
  /**
   * The properties of the map, of its layers and of its tiles.
   */
  getProperties(): Promise<MapProperties>;
  /**
   * A tile's class, properties and collision shapes.
   * @param tile as getTile() gives it
   * @returns null if it has none
   */
  getTileProperties(tile: number): Promise<TileProperties | null>;
  /**
   * Where a tile position lies in the viewport.
   */
  toScreen(wx: number, wy: number, camera: Camera, viewport: ViewportSize): { x: number; y: number; };
  /**
   * What lies under a point of the viewport: the position (wx, wy), in the tile (x, y).
   */
  toTile(px: number, py: number, camera: Camera, viewport: ViewportSize): { wx: number; wy: number; x: number; y: number; };
  /** Stops the animations where they are. */
  pause(): void;
  /** Lets them go on, from where they are. */
  resume(): void;
  /**
   * Holds the animations at a time, until the next call or resume().
   * @param ms since their first frame
   */
  setTime(ms: number): void;
  /** Reads the zone again, for a renderer with `follow: false`. */
  refresh(): void;
  getMemoryUsage(): MemoryUsage;
  getStats(): Stats;
  /** Frees the images and disconnects. Resolves once the last marked tiles have gone. */
  dispose(): Promise<void>;
}

export interface Client extends Renderer {
  /** Its functions use no `this`, so they can be passed around by themselves. */
  create(): Renderer;
  Projection: typeof Projection;
  /**
   * Calls `onDoubt` once: when the heartbeat stops, or when the page comes back into view, since a
   * phone cuts the streams of a hidden page without a word.
   * @returns ends the watch
   */
  watchStream(stream: EventSource, onDoubt: (why: "silent" | "visible") => void): () => void;
}

declare const TileMapRenderer: Client;

export type Options = {
    /**
     * such as "http://127.0.0.1:8080"; with `static`, a folder
     */
    server: string | URL;
    /**
     * with none, the game's grid is baked and stays in the browser
     */
    zone?: string | undefined;
    /**
     * where the pixels come from
     */
    source?: "chunks" | "squares" | "atlas" | undefined;
    /**
     * of the images that are fetched
     */
    format?: "png" | "webp" | undefined;
    /**
     * `server` was written by `isobake pack`
     */
    static?: boolean | undefined;
    token?: string | null | undefined;
    /**
     * init() replaces a zone that exists
     */
    replace?: boolean | undefined;
    /**
     * never write, even if the server would allow it
     */
    readOnly?: boolean | undefined;
    /**
     * false opens no event stream; call refresh() instead
     */
    follow?: boolean | undefined;
    /**
     * names of the layers that cover an actor wherever it stands
     */
    overhead?: string[] | undefined;
    /**
     * names of the layers that never do, however tall their art
     */
    underfoot?: string[] | undefined;
    /**
     * images to keep; by default it follows the viewport
     */
    slots?: number | undefined;
    /**
     * join the images off screen before scaling them
     */
    buffer?: "auto" | "always" | "never" | undefined;
    /**
     * the next frame will look different
     */
    onChange?: (() => void) | undefined;
    /**
     * getTile() has new
     * answers: at `changes`, or anywhere if `all` is set
     */
    onTiles?: ((changes: TileChange[], all: boolean) => void) | null | undefined;
    onError?: ((error: Error) => void) | undefined;
};

export type Context2D = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/**
 * the tile position at the viewport's centre
 */
export type Camera = {
    wx: number;
    wy: number;
};

export type ViewportSize = {
    clientWidth: number;
    clientHeight: number;
};

export type Actor = {
    /**
     * the tile position at which it stands
     */
    wx: number;
    wy: number;
    image: HTMLImageElement | HTMLCanvasElement | OffscreenCanvas | ImageBitmap;
    /**
     * of the image to draw
     */
    part?: {
        x: number;
        y: number;
        width: number;
        height: number;
    } | undefined;
    /**
     * where it touches the ground, from the top left of
     * what is drawn; by default the middle of the bottom edge
     */
    anchor?: {
        x: number;
        y: number;
    } | undefined;
};

export type ZoneInfo = {
    width: number;
    height: number;
    /**
     * a CSS colour
     */
    background: string | null;
    projection: Projection;
    /**
     * from the bottom up
     */
    layers: {
        name: string;
        visible: boolean;
        hasTiles: boolean;
    }[];
};

export type MapObject = {
    id: number;
    name: string;
    class: string;
    layer: string;
    shape: string;
    visible: boolean;
    text?: string | undefined;
    /**
     * a tile object's cell
     */
    gid?: number | undefined;
    /**
     * the one under its middle
     */
    tile: {
        x: number;
        y: number;
    };
    /**
     * its outline, in scene pixels
     */
    points: {
        x: number;
        y: number;
    }[];
    properties: Record<string, any>;
};

export type MapProperties = {
    /**
     * of the map itself
     */
    properties: Record<string, any>;
    layers: (Annotated & {
        name: string;
    })[];
    /**
     * by code
     */
    tiles: Record<number, TileProperties>;
};

export type TileProperties = Annotated & {
    shapes: object[];
};

export type MemoryUsage = {
    /**
     * images held, ready to draw
     */
    chunks: number;
    slots: number;
    /**
     * those images, and the coarse picture
     */
    chunkBytes: number;
    /**
     * images fetched ahead
     */
    encodedBytes: number;
    atlasBytes: number;
    /**
     * the game's grid and the zone's cells
     */
    gridBytes: number;
    /**
     * canvases for joining images and for covering actors
     */
    bufferBytes: number;
    totalBytes: number;
    /**
     * in units of 2^20 bytes
     */
    totalMB: number;
};

export type Stats = {
    connected: boolean;
    writable: boolean;
    revision: number | null;
    /**
     * the one in use
     */
    source: "chunks" | "squares" | "atlas" | null;
    /**
     * what keeps it from loading at present
     */
    problem: string | null;
    /**
     * images in the last frame's viewport
     */
    visible: number;
    /**
     * those that it drew
     */
    blits: number;
    /**
     * those that it lacked
     */
    missing: number;
    /**
     * whether it showed a tile that moves
     */
    animating: boolean;
    /**
     * above 0 while anything is on its way
     */
    loading: number;
    /**
     * marked tiles
     */
    unsent: number;
    /**
     * of chunks and squares, since init()
     */
    fetches: number;
    decodes: number;
    /**
     * rectangles drawn from the atlas
     */
    bakes: number;
    evictions: number;
    /**
     * received
     */
    bytes: number;
};

/** Only the methods that return objects allocate. */
declare class Projection {
    /** @param {ProjectionData} [data] by default the game's own: isometric, 64x32 */
    constructor(data?: ProjectionData);
    orientation: "isometric" | "orthogonal" | "staggered" | "hexagonal";
    tileWidth: number;
    tileHeight: number;
    /** Whether the zone can be cut into diamonds. */
    hasDiamonds: boolean;
    /**
     * Where a position lies that may be between tiles, such as a camera's.
     * @param {number} wx
     * @param {number} wy
     */
    sceneX(wx: number, wy: number): number;
    /**
     * @param {number} wx
     * @param {number} wy
     */
    sceneY(wx: number, wy: number): number;
    /**
     * The anchor of a tile's sprite.
     * @param {number} x
     * @param {number} y
     */
    centreX(x: number, y: number): number;
    /**
     * @param {number} x
     * @param {number} y
     */
    centreY(x: number, y: number): number;
    /**
     * The inverse of sceneX() and sceneY().
     * @param {number} px
     * @param {number} py
     */
    position(px: number, py: number): {
        wx: number;
        wy: number;
    };
    /**
     * The tile whose outline holds a point of the scene. It may lie outside the zone.
     * @param {number} px
     * @param {number} py
     */
    tileAt(px: number, py: number): {
        x: number;
        y: number;
    };
    /**
     * A tile's corners in the scene, clockwise.
     * @param {number} x
     * @param {number} y
     */
    outline(x: number, y: number): {
        x: number;
        y: number;
    }[];
    /**
     * The tiles that share an edge with a tile. They may lie outside the zone.
     * @param {number} x
     * @param {number} y
     */
    neighbours(x: number, y: number): {
        x: number;
        y: number;
    }[];
    /**
     * Visits, in drawing order, the tiles of a zone whose centres lie in a box, edges included.
     * @param {number} width of the zone
     * @param {number} height
     * @param {number} left
     * @param {number} top
     * @param {number} right
     * @param {number} bottom
     * @param {(x: number, y: number, centreX: number, centreY: number) => void} visitor
     */
    visit(width: number, height: number, left: number, top: number, right: number, bottom: number, visitor: (x: number, y: number, centreX: number, centreY: number) => void): void;
    #private;
}
export type { Projection };

export type TileChange = {
    x: number;
    y: number;
    layer: number;
    tile: number;
};

/**
 * a layer or a tile
 */
export type Annotated = {
    class: string;
    properties: Record<string, any>;
};

/**
 * A manifest's `projection`.
 */
export type ProjectionData = {
    orientation: "isometric" | "orthogonal" | "staggered" | "hexagonal";
    tile_width: number;
    tile_height: number;
    render_order: string;
    stagger_axis: "x" | "y";
    stagger_index: "odd" | "even";
    side_length: number;
    /**
     * between lattice points, in half pixels
     */
    step: {
        x: number;
        y: number;
    };
    /**
     * of the lattice, in half pixels
     */
    origin: {
        x: number;
        y: number;
    };
};

export { TileMapRenderer, TileMapRenderer as default };
declare global {
  var TileMapRenderer: Client;
}
