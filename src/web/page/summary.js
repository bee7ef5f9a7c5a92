// A comparison from the server, in words.
/** @import { Point } from './api.js' */
/** @import { Area } from './geometry.js' */
import { count, place, valueText } from './format.js';

/**
 * @typedef {Record<string, {from: unknown, to: unknown}>} PropertyChanges
 * @typedef {{name: string, index: number | null, changed: number, area: Area | null,
 *   change: string | null, fields?: string[]}} LayerChange
 * @typedef {{change: string, id: number, name: string, class: string, tile: Point, from?: Point,
 *   fields?: string[], properties?: PropertyChanges}} ObjectChange
 *
 * @typedef {object} Diff
 * @property {{zone: string, revision: number}} from
 * @property {{zone: string, revision: number}} to
 * @property {boolean} same
 * @property {number} changed
 * @property {(Point & {index: number | null})[]} cells The first of them.
 * @property {LayerChange[]} layers
 * @property {number} object_count
 * @property {ObjectChange[]} objects
 * @property {{from: Area, to: Area} | null} size
 * @property {{change: string, name: string}[]} art
 * @property {{of: string, properties: PropertyChanges}[]} properties
 */

const MOST_OBJECTS = 20;

/** @param {PropertyChanges} changes */
function values(changes = {}) {
  return Object.entries(changes).map(
    ([name, { from, to }]) => `${name} from ${valueText(from)} to ${valueText(to)}`,
  );
}

/** @param {string} subject @param {string[]} particulars */
function withParticulars(subject, particulars) {
  return particulars.length > 0 ? `${subject}: ${particulars.join(', ')}` : subject;
}

/** @param {LayerChange} layer */
function layerLines({ name, changed, area, change, fields = [] }) {
  return [
    change ? withParticulars(`Layer ${name} ${change}`, fields) : '',
    area ? `${count(changed, 'tile')} on ${name}, at ${place(area)}` : '',
  ];
}

/** @param {ObjectChange} object */
function objectLine({ change, id, name, class: kind, tile, from, fields = [], properties }) {
  const where = `${from ? `from ${from.x}, ${from.y} to` : 'at'} ${tile.x}, ${tile.y}`;
  const subject = `${name || `${kind || 'Object'} ${id}`} ${change} ${where}`;
  return withParticulars(subject, [...fields, ...values(properties)]);
}

/** @param {Diff} diff */
export function summarize({ size, layers, objects, object_count: total, art, properties }) {
  return [
    size ? `Size from ${size.from.w} × ${size.from.h} to ${size.to.w} × ${size.to.h}` : '',
    ...layers.flatMap(layerLines),
    ...objects.slice(0, MOST_OBJECTS).map(objectLine),
    total > MOST_OBJECTS ? `and ${count(total - MOST_OBJECTS, 'more object')}` : '',
    ...art.map(({ change, name }) => `Art ${change}: ${name}`),
    ...properties.map((it) => withParticulars(`Properties of ${it.of}`, values(it.properties))),
  ].filter(Boolean);
}
