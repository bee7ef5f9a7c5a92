// Saving the open zone to disk: as a map or a grid, or as a picture.
import { layerQuery, request, zonePath } from './api.js';
import { FormDialog } from './dialogs.js';
import { find, make } from './dom.js';
import { areaAround, nearestTile, sceneToTile } from './geometry.js';
import { activeLayer, chunkGrid, openZone, shownLayers } from './state.js';
import { latLngToScene, map } from './viewer.js';

// The browser reads the blob some time after the click.
const KEEP_MS = 60_000;
// What the dialog suggests stays within this many pixels a side, which any viewer can open.
const SUGGESTED_SIDE = 8192;

/** @param {string} path @param {string} fileName */
async function save(path, fileName) {
  const href = URL.createObjectURL((await request(path)).body);
  make('a', { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

function download() {
  const form = new FormDialog('#download-dialog');
  const { name } = openZone();
  form.open(() => {
    const resource = form.value('file');
    const layer = resource === 'export.zip' ? null : layerQuery(openZone(), [activeLayer.value]);
    return save(zonePath(name, resource, { layer }), resource.replace(/^\w+/, name));
  });
}

function regionInView() {
  const view = map.getBounds();
  const ends = [view.getNorthWest(), view.getNorthEast(), view.getSouthWest(), view.getSouthEast()];
  const tiles = ends.map((end) => nearestTile(sceneToTile(latLngToScene(end))));
  const area = areaAround(openZone(), tiles);
  if (!area) throw new Error('No tiles are in view');
  return [area.x, area.y, area.w, area.h].join();
}

function savePicture() {
  const form = new FormDialog('#save-dialog');
  const { name, bounds } = openZone();
  form.open(async () => {
    if (shownLayers.value?.length === 0) throw new Error('All the layers are hidden');
    const query = {
      scale: Number(form.value('scale')),
      region: form.value('part') === 'view' ? regionInView() : null,
      layers: layerQuery(openZone(), shownLayers.value),
      grid: chunkGrid.value ? 1 : null,
    };
    await save(zonePath(name, 'preview.png', query), `${name}.png`);
  });
  const halvings = Math.ceil(Math.log2(Math.max(bounds.width, bounds.height) / SUGGESTED_SIDE));
  form.input('scale').value = String(1 / 2 ** Math.max(halvings, 0));
}

export function startDownloads() {
  find('#download').onclick = download;
  find('#save').onclick = savePicture;
}
