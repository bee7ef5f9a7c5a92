// Small zones whose cells can be written and read as text, for the tests of diffs and merges.
import assert from 'node:assert/strict';
import { form } from './api.js';
import { art, collection, groundTiles, layer, tmx } from './tiled.js';

export const at = (zone, rest = '') => `/v1/zones/${zone}${rest}`;

/** A PUT body from rows of digits, such as '110 012'. */
export const grid = (text) => ({ tiles: text.split(' ').map((row) => [...row].map(Number)) });

/** The same text, of a zone's layer. */
export async function cells(server, zone, query = '') {
  const { tiles } = await server.json(at(zone, `/tiles.json${query}`));
  return tiles.map((row) => row.join('')).join(' ');
}

/** The reply's JSON. Fails the test unless the status is 200. */
export async function posted(server, target, body, options) {
  const reply = await server.post(target, body, options);
  assert.equal(reply.status, 200, reply.text);
  return reply.json;
}

/** A tile layer of a map, from such rows. */
export function rows(name, text) {
  const { tiles } = grid(text);
  return layer({ name, width: tiles[0].length, height: tiles.length }, (x, y) => tiles[y][x]);
}

const things = (firstgid) => collection({ firstgid }, ['tower.png', 'bush.png', 'statue.png']);
/** Ground is 1 to 4, and things are 5 to 7. */
export const GROUND_FIRST = [groundTiles, things(5)];
/** Things are 1 to 3, and ground is 4 to 7. */
export const THINGS_FIRST = [things(1), groundTiles.replace('firstgid="1"', 'firstgid="4"')];

/** PUTs a 3x2 map of those tilesets and layers, and gives the reply. */
export function push(server, target, children, attributes) {
  const map = tmx({ width: 3, height: 2, ...attributes }, ...children);
  return server.put(at(target), ...form({ 'map.tmx': map, ...art }));
}
