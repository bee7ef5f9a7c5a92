// The game's client as a module. It is the same object that a script tag would define.
/* global TileMapRenderer */
import './client.js';

const renderer = TileMapRenderer;
export { renderer as default, renderer as TileMapRenderer };
