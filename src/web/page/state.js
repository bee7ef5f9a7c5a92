// What the parts of the page share. Each part watches the values that it shows.
/** @import { Access, Chunk, Manifest, Point, ZoneSummary } from './api.js' */

/** @template T */
export class Value {
  /** @type {((value: T, previous: T) => void)[]} */
  #watchers = [];
  #value;

  /** @param {T} value */
  constructor(value) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    const previous = this.#value;
    this.#value = value;
    if (value !== previous) for (const watcher of this.#watchers) watcher(value, previous);
  }

  /** @param {(value: T, previous: T) => void} watcher Called after each change. */
  watch(watcher) {
    this.#watchers.push(watcher);
  }
}

/** Whether the server answered the last request. */
export const online = new Value(true);
export const access = new Value(/** @type {Access | null} */ (null));
export const zones = new Value(/** @type {ZoneSummary[] | null} */ (null));

/** The zone that the user asked for, whether or not it exists. */
export const wanted = new Value('');
/** Its manifest. A new one means that anything about the zone may have changed. */
export const zone = new Value(/** @type {Manifest | null} */ (null));
/**
 * @typedef {object} Change
 * @property {number} revision
 * @property {Chunk[]} dirty
 * @property {'edit' | 'replace' | 'unknown'} kind Unknown if revisions may have been missed.
 */
/** The newest revision of it, and the chunks that this dirtied. One follows each new manifest. */
export const change = new Value(
  /** @type {Change} */ ({ revision: 0, dirty: [], kind: 'unknown' }),
);

/**
 * What is being reviewed in place of the present: two revisions, or a draft and its live zone.
 * @typedef {{from: number, to: number} | 'live'} Comparison
 */
export const comparison = new Value(/** @type {Comparison | null} */ (null));
/** Which of the two is on the map. */
export const side = new Value(/** @type {'before' | 'after'} */ ('after'));
/** The manifest of what is on the map: the zone, or a side of the comparison. */
export const shown = new Value(/** @type {Manifest | null} */ (null));

/** The tile under the pointer or the keyboard's cursor, or the one that was last touched. */
export const hovered = new Value(/** @type {Point | null} */ (null));
export const tool = new Value('pan');
/** The index of the layer to paint on; -1 if the zone has no tile layer. */
export const activeLayer = new Value(0);
/** The indexes of the layers to draw; null for those that the zone itself shows. */
export const shownLayers = new Value(/** @type {number[] | null} */ (null));
export const chunkGrid = new Value(false);

/** The open zone, for controls that are shown only when there is one. */
export function openZone() {
  if (!zone.value) throw new Error('No zone is open.');
  return zone.value;
}

/** The same for what is on the map. */
export function shownZone() {
  return shown.value ?? openZone();
}

/** What a query must say to get what is on the map; null for the present. */
export function shownRevision() {
  return shown.value === zone.value ? null : shownZone().revision;
}

export function mayPaint() {
  return Boolean(zone.value && access.value?.write && !comparison.value);
}

/**
 * Whether tile positions, layer indexes and codes mean the same in both.
 * @param {Manifest | null} a
 * @param {Manifest | null} b
 */
export function sameShape(a, b) {
  /** @param {Manifest | null} m */
  const shape = (m) => {
    const grid = m && [m.width, m.height, m.origin, m.projection];
    return JSON.stringify(m && [m.name, m.created, m.biome, m.layers, grid]);
  };
  return shape(a) === shape(b);
}
