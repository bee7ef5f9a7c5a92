// Which of a scene's figures stand in front of an actor.
/* global Box, TileLayer */
/* exported Depth */

/** @typedef {(figure: Figure, x: number, y: number, inFront: boolean) => void} CoverVisitor */

class Depth {
  #overhead;
  #underfoot;
  // Of the search under way.
  #scene = /** @type {Scene} */ (/** @type {unknown} */ (null));
  /** @type {TileLayer | null} */
  #slantedTiles = null;
  #isOverhead = false;
  #canStand = false;
  #footX = 0;
  #footY = 0;
  /** Holds what has been found in front, and whether some of that is on a lower layer. */
  #covered = new Box();
  #coveredBelow = false;
  /** @type {CoverVisitor} */
  #visitor = () => {};
  #walls = 0;

  /** @param {Settings} settings */
  constructor({ overhead, underfoot }) {
    this.#overhead = overhead;
    this.#underfoot = underfoot;
  }

  /**
   * Visits, in drawing order, what is in front of an actor, and what the scene draws over that
   * although it is not: a poster on a wall, or a higher layer's tree behind it.
   * @param {Scene} scene
   * @param {{box: Box, footX: number, footY: number}} actor
   * @param {CoverVisitor} visitor
   */
  visitCovers(scene, { box, footX, footY }, visitor) {
    const { layers, projection } = scene;
    const { orientation } = projection;
    const slanted = orientation === 'isometric' || orientation === 'staggered';
    this.#scene = scene;
    this.#footX = footX;
    this.#footY = footY;
    this.#visitor = visitor;
    this.#covered.clear();
    for (let i = 0; i < layers.length; i++) {
      const layer = layers[i];
      this.#slantedTiles = slanted && layer instanceof TileLayer ? layer : null;
      this.#isOverhead = this.#overhead.includes(layer.name);
      this.#canStand = layer.stands && !this.#underfoot.includes(layer.name);
      this.#coveredBelow = !this.#covered.clip(box).isEmpty;
      if (this.#isOverhead || this.#canStand || this.#coveredBelow) {
        layer.visit(box, this.#consider);
      }
    }
  }

  /** @type {SceneVisitor} */
  #consider = (figure, x, y, footY) => {
    const stands = this.#canStand && figure.stands;
    if (this.#isOverhead || (stands && this.#isInFront(x, footY))) {
      this.#covered.include(figure.box, x, y);
      this.#visitor(figure, x, y, true);
    } else if ((stands || this.#coveredBelow) && this.#covered.meets(figure.box, x, y)) {
      this.#visitor(figure, x, y, false);
    }
  };

  /**
   * @param {number} x
   * @param {number} footY
   */
  #isInFront(x, footY) {
    const tiles = this.#slantedTiles;
    return tiles ? this.#tileIsInFront(x - tiles.offset.x, footY) : footY > this.#footY;
  }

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
    const { width, height } = this.#scene;
    const { projection } = /** @type {TileLayer} */ (this.#slantedTiles);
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
