// Saving the open zone to disk: as a map or a grid, or as a picture.
/** @import { Manifest } from './api.js' */
import { layerQuery, request, zonePath } from './api.js';
import { FormDialog } from './dialogs.js';
import { find, make } from './dom.js';
import { areaAround, tileAt } from './geometry.js';
import { layerName, layersIn, tileLayers } from './layers.js';
import { activeLayer, chunkGrid, openZone, shownRevision, shownZone } from './state.js';
import { latLngToScene, map } from './viewer.js';

// The browser reads the blob some time after the click.
const KEEP_MS = 60_000;
// What the dialog suggests stays within this many pixels a side, which any viewer can open.
const SUGGESTED_SIDE = 8192;

/**
 * The name of a layer's file, without its suffix. An upload finds the zone and the layer by it.
 * @param {Manifest} zone
 * @param {number} layer
 */
export function layerFileStem(zone, layer) {
  if (zone.biome) return zone.name;
  /** @param {number} index */
  const plain = (index) => layerName(zone, index).replace(/[^\p{L}\p{N}_-]+/gu, '-').normalize();
  const alike = tileLayers(zone).filter(
    (i) => plain(i).toLowerCase() === plain(layer).toLowerCase(),
  );
  return `${zone.name}.${plain(layer)}${alike.length > 1 ? `.${layer}` : ''}`;
}

/** @param {string} path @param {string} fileName @param {AbortSignal} signal */
async function save(path, fileName, signal) {
  const href = URL.createObjectURL((await request(path, { signal })).body);
  make('a', { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

function download() {
  const form = new FormDialog('#download-dialog');
  const zone = openZone();
  form.open((cancelled) => {
    const resource = form.value('file');
    const isLayer = resource !== 'export.zip';
    const layer = isLayer ? layerQuery(zone, [activeLayer.value]) : null;
    const stem = isLayer ? layerFileStem(zone, activeLayer.value) : zone.name;
    return save(
      zonePath(zone.name, resource, { layer }),
      resource.replace(/^\w+/, stem),
      cancelled,
    );
  });
}

function regionInView() {
  const view = map.getBounds();
  const ends = [view.getNorthWest(), view.getNorthEast(), view.getSouthWest(), view.getSouthEast()];
  const tiles = ends.map((end) => tileAt(shownZone(), latLngToScene(end)));
  const area = areaAround(shownZone(), tiles);
  if (!area) throw new Error('No tiles are in view');
  return [area.x, area.y, area.w, area.h].join();
}

function savePicture() {
  const form = new FormDialog('#save-dialog');
  const { name, bounds } = shownZone();
  form.open(async (cancelled) => {
    const layers = layersIn(shownZone());
    if (layers?.length === 0) throw new Error('All the layers are hidden');
    const query = {
      scale: Number(form.value('scale')),
      region: form.value('part') === 'view' ? regionInView() : null,
      layers: layerQuery(shownZone(), layers),
      revision: shownRevision(),
      grid: chunkGrid.value ? 1 : null,
    };
    await save(zonePath(name, 'preview.png', query), `${name}.png`, cancelled);
  });
  const halvings = Math.ceil(Math.log2(Math.max(bounds.width, bounds.height) / SUGGESTED_SIDE));
  form.input('scale').value = String(1 / 2 ** Math.max(halvings, 0));
}

export function startDownloads() {
  find('#download').onclick = download;
  find('#save').onclick = savePicture;
}
