// The zone's picture, as Leaflet tiles. Each is a canvas that keeps its pixels until the next ones
// are decoded, so nothing blinks; an edit refreshes only the tiles over the chunks it dirtied.
/* global L */
/** @import { Chunk, Manifest } from './api.js' */
import { hasStatus, layerQuery, request, zonePath } from './api.js';
import { make } from './dom.js';
import { chunkArea, corners } from './geometry.js';
import { latest } from './latest.js';
import { reportUnexpected } from './notices.js';
import { change, openZone, shownLayers, zone } from './state.js';
import { map, sceneBounds, tileToLatLng } from './viewer.js';

const BUSY_RETRY_MS = 1000;
const PATIENCE_MS = 5000;

/** The newest revision whose changes are all on screen. */
let drawn = 0;
const progress = new EventTarget();

/** @typedef {{bounds: L.LatLngBounds, refresh(): Promise<void>, abort: AbortController}} Tile */

class ZonePicture extends L.GridLayer {
  /** @type {Map<HTMLElement, Tile>} */
  #tiles = new Map();
  #manifest;
  #finerBy;

  /** @param {Manifest} manifest */
  constructor(manifest) {
    // A dense screen shows the next zoom level's tiles at half their size.
    const finerBy = devicePixelRatio > 1 ? 1 : 0;
    super({
      tileSize: manifest.map.tile_size >> finerBy,
      bounds: sceneBounds(manifest.bounds),
      minZoom: map.getMinZoom(),
      maxZoom: map.getMaxZoom(),
      minNativeZoom: -manifest.map.max_zoom - finerBy,
      maxNativeZoom: -finerBy,
      updateWhenIdle: false,
      updateInterval: 60,
    });
    this.#manifest = manifest;
    this.#finerBy = finerBy;
    this.on('tileunload', ({ tile }) => {
      this.#tiles.get(tile)?.abort.abort();
      this.#tiles.delete(tile);
    });
  }

  /** @param {L.Coords} coords @param {L.DoneCallback} done */
  createTile({ x, y, z }, done) {
    const { tile_size: side, max_zoom: maxZoom } = this.#manifest.map;
    const level = z + this.#finerBy;
    const canvas = make('canvas', { width: side, height: side });
    const abort = new AbortController();
    let first = true;
    const refresh = latest(
      async () => {
        await draw(canvas, `map/${level + maxZoom}/${x}/${y}.png`, abort.signal);
        if (first) done(undefined, canvas);
        first = false;
      },
      (error) => {
        if (abort.signal.aborted) return;
        if (hasStatus(error, 503)) setTimeout(refresh, BUSY_RETRY_MS);
        else reportUnexpected('Part of the map could not be drawn')(error);
      },
    );
    const span = side / 2 ** level;
    const bounds = L.latLngBounds([-y * span, x * span], [-(y + 1) * span, (x + 1) * span]);
    // A scaled pixel is filtered from a little past its tile's edge.
    this.#tiles.set(canvas, { bounds: bounds.pad(2 / side), refresh, abort });
    refresh();
    return canvas;
  }

  /** @param {Chunk[]} [chunks] Everything by default. */
  refresh(chunks) {
    const size = this.#manifest.chunk_size;
    const areas = chunks?.map((c) => L.latLngBounds(corners(chunkArea(c, size)).map(tileToLatLng)));
    const stale = [...this.#tiles.values()].filter(
      ({ bounds }) => areas?.some((area) => area.intersects(bounds)) ?? true,
    );
    return Promise.all(stale.map(({ refresh }) => refresh()));
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string} resource
 * @param {AbortSignal} signal
 */
async function draw(canvas, resource, signal) {
  const layers = layerQuery(openZone(), shownLayers.value);
  const path = zonePath(openZone().name, resource, { layers });
  const reply = layers === '' ? null : await request(path, { signal });
  const version = reply?.headers.get('ETag') ?? '';
  if (version && version === canvas.dataset.version) return;
  const bitmap = reply && (await createImageBitmap(reply.body));
  canvas.dataset.version = version;
  const context = canvas.getContext('2d');
  context?.clearRect(0, 0, canvas.width, canvas.height);
  if (bitmap) context?.drawImage(bitmap, 0, 0);
  bitmap?.close();
}

/** What a ZonePicture is built around. @param {Manifest | null} m */
function layout(m) {
  return JSON.stringify(m && [m.name, m.map, m.bounds, m.chunk_size]);
}

/**
 * Resolves once the picture shows that revision, or has had time enough to.
 * @param {number} revision
 * @returns {Promise<void>}
 */
export function untilDrawn(revision) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  return new Promise((resolve) => {
    const check = () => drawn >= revision && resolve();
    progress.addEventListener('drawn', check, { signal });
    signal.onabort = () => resolve();
    check();
  });
}

export function startPicture() {
  /** @type {ZonePicture | undefined} */
  let picture;
  let drawing = Promise.resolve();
  let isNew = false;
  zone.watch((now, before) => {
    isNew = layout(now) !== layout(before);
    if (!isNew) return;
    picture?.remove();
    picture = now ? new ZonePicture(now).addTo(map) : undefined;
  });
  change.watch(({ revision, dirty, kind }) => {
    // A chunk's version says nothing of the layers that only this page shows.
    const isListed = kind === 'edit' || (kind === 'replace' && !shownLayers.value);
    const refreshed = isNew ? null : picture?.refresh(isListed ? dirty : undefined);
    isNew = false;
    drawing = Promise.all([drawing, refreshed]).then(() => {
      drawn = revision;
      progress.dispatchEvent(new Event('drawn'));
    });
  });
  shownLayers.watch(() => picture?.refresh());
}
