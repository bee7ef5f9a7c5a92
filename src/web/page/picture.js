// The zone's picture, as Leaflet tiles. Each is a canvas that keeps its pixels until the next ones
// are decoded, so nothing blinks; an edit refreshes only the tiles over the chunks it dirtied.
/* global L */
/** @import { Chunk, Manifest } from './api.js' */
import { layerQuery, request, zonePath } from './api.js';
import { find, make } from './dom.js';
import { chunkCorners } from './geometry.js';
import { layersIn } from './layers.js';
import { refresher } from './notices.js';
import { change, shown, shownLayers, shownRevision, shownZone, zone } from './state.js';
import { map, sceneBounds, sceneToLatLng } from './viewer.js';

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
    const refresh = refresher('Part of the map could not be drawn', async () => {
      try {
        await draw(canvas, `map/${level + maxZoom}/${x}/${y}.png`, abort.signal);
        if (first) done(undefined, canvas);
        first = false;
      } catch (error) {
        if (!abort.signal.aborted) throw error;
      }
    });
    const span = side / 2 ** level;
    const bounds = L.latLngBounds([-y * span, x * span], [-(y + 1) * span, (x + 1) * span]);
    // A scaled pixel is filtered from a little past its tile's edge.
    this.#tiles.set(canvas, { bounds: bounds.pad(2 / side), refresh, abort });
    refresh();
    return canvas;
  }

  /** @param {Chunk[]} [chunks] Everything by default. */
  refresh(chunks) {
    const outlines = chunks?.map((chunk) => chunkCorners(this.#manifest, chunk));
    const areas = outlines?.map((corners) => L.latLngBounds(corners.map(sceneToLatLng)));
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
  const layers = layerQuery(shownZone(), layersIn(shownZone()));
  const path = zonePath(shownZone().name, resource, { layers, revision: shownRevision() });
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
  return JSON.stringify(m && [m.map, m.bounds, m.cut, m.chunk_size, m.projection]);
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
  let showsPresent = true;
  const showLoading = () => (find('#loading').hidden = !picture?.isLoading());

  shown.watch((now, before) => {
    const showedPresent = showsPresent;
    showsPresent = now === zone.value;
    isNew = layout(now) !== layout(before);
    if (isNew) {
      picture?.remove();
      picture = now ? new ZonePicture(now).on('loading load', showLoading).addTo(map) : undefined;
      showLoading();
      // It has what the change that comes with this manifest will tell of.
      queueMicrotask(() => (isNew = false));
    } else if (!showsPresent || !showedPresent) {
      picture?.refresh();
    }
  });
  change.watch(({ revision, dirty, kind }) => {
    // A chunk's version says nothing of the layers that only this page shows.
    const isListed = kind === 'edit' || (kind === 'replace' && !shownLayers.value);
    const refreshed = showsPresent && !isNew && picture?.refresh(isListed ? dirty : undefined);
    drawing = Promise.all([drawing, refreshed]).then(() => {
      drawn = revision;
      progress.dispatchEvent(new Event('drawn'));
    });
  });
  shownLayers.watch(() => picture?.refresh());
}
