// Which of a scene's figures stand in front of an actor.
/* global TileLayer */
/* exported Depth */

class Depth {
  #overhead;
  // Of the search under way.
  #scene = /** @type {Scene} */ (/** @type {unknown} */ (null));
  /** @type {TileLayer | null} */
  #slantedTiles = null;
  #footX = 0;
  #footY = 0;
  /** @type {SceneVisitor} */
  #visitor = () => {};
  #walls = 0;

  /** @param {string[]} overhead the layers that are in front of everything */
  constructor(overhead) {
    this.#overhead = overhead;
  }

  /**
   * Visits, in drawing order, what covers a region in which an actor is drawn.
   * @param {Scene} scene
   * @param {{box: Box, footX: number, footY: number}} actor
   * @param {SceneVisitor} visitor
   */
  visitInFront(scene, { box, footX, footY }, visitor) {
    const { layers, projection } = scene;
    const { orientation } = projection;
    const slanted = orientation === 'isometric' || orientation === 'staggered';
    this.#scene = scene;
    this.#footX = footX;
    this.#footY = footY;
    this.#visitor = visitor;
    for (let i = 0; i < layers.length; i++) {
      const layer = layers[i];
      this.#slantedTiles = slanted && layer instanceof TileLayer ? layer : null;
      if (this.#overhead.includes(layer.name)) layer.visit(box, visitor);
      else if (layer.stands) layer.visit(box, this.#consider);
    }
  }

  /** @type {SceneVisitor} */
  #consider = (figure, x, y, footY) => {
    if (!figure.stands) return;
    const tiles = this.#slantedTiles;
    const inFront = tiles ? this.#tileIsInFront(x - tiles.offset.x, footY) : footY > this.#footY;
    if (inFront) this.#visitor(figure, x, y, footY);
  };

  /**
   * On a grid of diamonds, a tile that lies before the actor on one axis and behind it on the other
   * cannot be sorted by itself. If it is part of a wall, it is on the same side as that wall.
   * @param {number} centreX
   * @param {number} centreY
   */
  #tileIsInFront(centreX, centreY) {
    const { tileWidth: width, tileHeight: height } = this.#scene.projection;
    const right = (centreX - this.#footX) / width;
    const down = (centreY - this.#footY) / height;
    const u = sideOf(down + right); // along the axis that runs down and right
    const v = sideOf(down - right);
    if (u * v >= 0) return u + v === 0 ? down > 0 : u + v > 0;

    const alongU = this.#wallsAround(centreX, centreY, width >> 1, height >> 1);
    const alongV = this.#wallsAround(centreX, centreY, -(width >> 1), height >> 1);
    if (alongU === alongV) return down > 0;
    return alongU > alongV ? v > 0 : u > 0;
  }

  /**
   * How many of the two tiles at a step from a centre, either way, stand.
   * @param {number} x
   * @param {number} y
   * @param {number} stepX
   * @param {number} stepY
   */
  #wallsAround(x, y, stepX, stepY) {
    const { width, height, projection } = this.#scene;
    this.#walls = 0;
    for (let sign = -1; sign <= 1; sign += 2) {
      const atX = x + sign * stepX;
      const atY = y + sign * stepY;
      projection.visit(width, height, atX - 1, atY - 1, atX + 1, atY + 1, this.#countWall);
    }
    return this.#walls;
  }

  /** @type {(x: number, y: number) => void} */
  #countWall = (x, y) => {
    if (this.#slantedTiles?.figureAt(y * this.#scene.width + x).stands) this.#walls++;
  };
}

/**
 * 1 for a tile wholly before a point, -1 for one wholly behind it, and 0 for one that spans it.
 * @param {number} tiles from the point to the tile's centre, along one axis
 */
function sideOf(tiles) {
  return tiles >= 0.5 ? 1 : tiles <= -0.5 ? -1 : 0;
}
