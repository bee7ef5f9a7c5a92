// The shapes of what a game gives to the client, and of what it gets back.

/**
 * @typedef {object} Options
 * @property {string | URL} server such as "http://127.0.0.1:8080"; with `static`, a folder
 * @property {string} [zone] with none, the game's grid is baked and stays in the browser
 * @property {'chunks' | 'squares' | 'atlas'} [source] where the pixels come from
 * @property {'png' | 'webp'} [format] of the images that are fetched
 * @property {boolean} [static] `server` was written by `isobake pack`
 * @property {string | null} [token]
 * @property {boolean} [replace] init() replaces a zone that exists
 * @property {boolean} [readOnly] never write, even if the server would allow it
 * @property {boolean} [follow] false opens no event stream; call refresh() instead
 * @property {string[]} [overhead] names of the layers that cover an actor wherever it stands
 * @property {string[]} [underfoot] names of the layers that never do, however tall their art
 * @property {number} [slots] images to keep; by default it follows the viewport
 * @property {'auto' | 'always' | 'never'} [buffer] join the images off screen before scaling them
 * @property {() => void} [onChange] the next frame will look different
 * @property {((changes: TileChange[], all: boolean) => void) | null} [onTiles] getTile() has new
 *   answers: at `changes`, or anywhere if `all` is set
 * @property {(error: Error) => void} [onError]
 */

/**
 * @typedef {{wx: number, wy: number}} Camera the tile position at the viewport's centre
 * @typedef {{clientWidth: number, clientHeight: number}} ViewportSize
 * @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context2D
 * @typedef {{x: number, y: number, layer: number, tile: number}} TileChange
 */

/**
 * @typedef {object} Actor
 * @property {number} wx the tile position at which it stands
 * @property {number} wy
 * @property {HTMLImageElement | HTMLCanvasElement | OffscreenCanvas | ImageBitmap} image
 * @property {{x: number, y: number, width: number, height: number}} [part] of the image to draw
 * @property {{x: number, y: number}} [anchor] where it touches the ground, from the top left of
 *   what is drawn; by default the middle of the bottom edge
 */

/**
 * @typedef {object} ZoneInfo
 * @property {number} width
 * @property {number} height
 * @property {string | null} background a CSS colour
 * @property {Projection} projection
 * @property {{name: string, visible: boolean, hasTiles: boolean}[]} layers from the bottom up
 */

/**
 * @typedef {object} MapObject
 * @property {number} id
 * @property {string} name
 * @property {string} class
 * @property {string} layer
 * @property {string} shape
 * @property {boolean} visible
 * @property {string} [text]
 * @property {number} [gid] a tile object's cell
 * @property {{x: number, y: number}} tile the one under its middle
 * @property {{x: number, y: number}[]} points its outline, in scene pixels
 * @property {Record<string, any>} properties
 */

/**
 * @typedef {object} Annotated a layer or a tile
 * @property {string} class
 * @property {Record<string, any>} properties
 *
 * @typedef {Annotated & {shapes: object[]}} TileProperties
 *
 * @typedef {object} MapProperties
 * @property {Record<string, any>} properties of the map itself
 * @property {(Annotated & {name: string})[]} layers
 * @property {Record<number, TileProperties>} tiles by code
 */

/**
 * @typedef {object} Stats
 * @property {boolean} connected
 * @property {boolean} writable
 * @property {number | null} revision
 * @property {'chunks' | 'squares' | 'atlas' | null} source the one in use
 * @property {string | null} problem what keeps it from loading at present
 * @property {number} visible images in the last frame's viewport
 * @property {number} blits those that it drew
 * @property {number} missing those that it lacked
 * @property {boolean} animating whether it showed a tile that moves
 * @property {number} loading above 0 while anything is on its way
 * @property {number} unsent marked tiles
 * @property {number} fetches of chunks and squares, since init()
 * @property {number} decodes
 * @property {number} bakes rectangles drawn from the atlas
 * @property {number} evictions
 * @property {number} bytes received
 */

/**
 * @typedef {object} MemoryUsage
 * @property {number} chunks images held, ready to draw
 * @property {number} slots
 * @property {number} chunkBytes those images, and the coarse picture
 * @property {number} encodedBytes images fetched ahead
 * @property {number} atlasBytes
 * @property {number} gridBytes the game's grid and the zone's cells
 * @property {number} bufferBytes canvases for joining images and for covering actors
 * @property {number} totalBytes
 * @property {number} totalMB in units of 2^20 bytes
 */
