// Uploading a map, from the dialog's buttons or by a drop anywhere on the page.
/** @import { Manifest } from './api.js' */
/** @import { Candidate } from './gather.js' */
import { getJson, layerQuery, sendFiles, zonePath } from './api.js';
import { FormDialog } from './dialogs.js';
import { find, setText } from './dom.js';
import { layerFileStem } from './download.js';
import { count, size } from './format.js';
import { candidateOf, candidatesOfDrop, findMaps, gather, isTiledJson } from './gather.js';
import { projectionOf } from './geometry.js';
import { layerName, tileLayers } from './layers.js';
import { notify } from './notices.js';
import { allSaved } from './outbox.js';
import { access, zones } from './state.js';
import { remember } from './undo.js';
import { makeZone, offerBiomes, ONLY_IF_NEW } from './zone-actions.js';

const IN_DOUBT_MS = 10_000;
const INVITATION = 'Drop a Tiled map with its tilesets and images, a folder, a zip file or a CSV.';
/** @type {Record<string, string | undefined>} Files that are sent as they are, by their kind. */
const TYPES = {
  csv: 'text/csv',
  json: 'application/json',
  bin: 'application/octet-stream',
  zip: 'application/zip',
};

const form = new FormDialog('#upload-dialog');
const progress = find('#upload-progress', HTMLProgressElement);
const showProblem = (/** @type {unknown} */ error) => form.showProblem(error);
/** @type {Map<string, Candidate>} By path. */
let candidates = new Map();
/** @type {Set<string>} The fields that the user has set. No suggestion takes their place. */
let settled = new Set();
/** @type {Manifest | null} The imported zone that the file is one layer of. */
let layered = null;
/** @type {Promise<unknown>} Settles when the form is filled in for the files. */
let prepared = Promise.resolve();
/** @type {{name: string, revision?: number, until: number} | null} The upload last cancelled. */
let stopped = null;

/** @param {string} path */
function stemOf(path) {
  return path.replace(/^.*\//s, '').replace(/( \(\d+\))?\.[^.]*$/, '').normalize();
}

/** A layer that was downloaded here has its zone's name in front. @param {string} path */
function suggestedName(path) {
  const stem = stemOf(path);
  const home = zones.value?.findLast(({ name, biome }) => !biome && stem.startsWith(`${name}.`));
  if (home && /\.(csv|json|bin)$/i.test(path)) return home.name;
  const plain = stem.normalize('NFD').replace(/\p{M}/gu, '').replace(/[^\w.-]+/g, '-');
  return plain.replace(/^[_.-]+|-+$/g, '').slice(0, 64);
}

function chosenFiles() {
  const map = candidates.get(form.select('map').value);
  return map ? gather(map, [...candidates.values()]) : Promise.resolve([]);
}

/** @returns {Promise<'' | 'tiled' | 'zip' | 'csv' | 'json' | 'bin'>} The last three are grids. */
async function chosenKind() {
  const map = candidates.get(form.select('map').value);
  if (!map) return '';
  if (/\.json$/i.test(map.path)) return (await isTiledJson(map)) ? 'tiled' : 'json';
  if (/\.(tm[xj]|xml)$/i.test(map.path)) return 'tiled';
  return /\.zip$/i.test(map.path) ? 'zip' : /\.bin$/i.test(map.path) ? 'bin' : 'csv';
}

function existing() {
  return zones.value?.find(({ name }) => name === form.value('zone'));
}

/** @param {Manifest} zone */
function offerLayers(zone) {
  const select = form.select('layer');
  const [before, stem] = [select.value, stemOf(form.select('map').value)];
  const layers = tileLayers(zone);
  const options = layers.map((index) => new Option(layerName(zone, index), String(index)));
  const named = layers.find((index) => layers.length === 1 || layerFileStem(zone, index) === stem);
  const whole = new Option('none: replace the whole zone, art and all', 'whole');
  select.replaceChildren(new Option('choose one', ''), ...options, whole);
  select.value = settled.has('layer') ? before : String(named ?? '');
}

function outcome() {
  const [zone, name, layer] = [existing(), form.value('zone'), form.value('layer')];
  if (!zone) return name && `Makes a new zone, ${name}.`;
  if (!form.value('replace')) return `There is a zone called ${name}. Tick the box to replace it.`;
  if (layered && layer !== 'whole') {
    return `Replaces ${layer ? `the layer ${layerName(layered, +layer)}` : 'a layer'} of ${name}.`;
  }
  return `Replaces the zone ${name} (${zone.width} × ${zone.height}, ${zone.biome ?? 'Tiled'}).`;
}

/** @param {Manifest | null} zone */
function hasOwnGrid(zone) {
  return zone?.projection.orientation === 'isometric' && !projectionOf(zone).hasDiamonds;
}

/** Offers the fields that this file and this zone call for. */
async function showFields() {
  const [kind, zone] = [await chosenKind(), existing()];
  const isGrid = ['csv', 'json', 'bin'].includes(kind);
  /** @type {Manifest | null} */
  const imported = zone && !zone.biome ? await getJson(zonePath(zone.name)) : null;
  layered = isGrid ? imported : null;
  form.select('layer').disabled = !layered;
  if (layered) offerLayers(layered);
  const isWhole = !layered || form.value('layer') === 'whole';
  // Tiled maps bring their own art, and JSON grids name their biome.
  form.select('biome').disabled = !isWhole || !['csv', 'bin'].includes(kind);
  for (const side of ['width', 'height']) form.input(side).disabled = !isWhole || kind !== 'bin';
  form.input('native').disabled = !kind || isGrid;
  if (!settled.has('native')) form.input('native').checked = hasOwnGrid(imported);
  form.input('merge').disabled = !kind || !isWhole || !zone || !form.value('replace');
  setText('#upload-outcome', outcome());
  find('#upload-outcome').classList.toggle('replaces', Boolean(zone && form.value('replace')));
  const biome = form.select('biome');
  if (!biome.disabled && biome.length === 0) await offerBiomes(biome);
  if (!settled.has('biome')) biome.value = zone?.biome ?? 'dungeon';
}

async function showChosenMap() {
  // A tick was given for the name that stood there.
  if (!form.value('zone') || !(settled.has('zone') || form.value('replace'))) {
    form.input('zone').value = suggestedName(form.select('map').value);
  }
  const files = await chosenFiles();
  const total = size(files.reduce((sum, { file }) => sum + file.size, 0));
  const summary = `${count(files.length, 'file')} to send, ${total}`;
  await showFields();
  setText('#upload-summary', files.length > 0 ? summary : INVITATION);
}

/**
 * New files join the earlier ones, so that a missing tileset or image can be added.
 * @param {Candidate[] | Promise<Candidate[]>} more
 */
function add(more) {
  const extend = async () => {
    const added = await more;
    const select = form.select('map');
    const before = select.value;
    for (const candidate of added) candidates.set(candidate.path, candidate);
    const maps = await findMaps([...candidates.values()]);
    select.replaceChildren(...maps.map(({ path }) => new Option(path, path)));
    select.value = (maps.find((map) => added.includes(map))?.path ?? before) || '';
    form.showProblem(null);
    await showChosenMap();
    if (added.length > 0 && maps.length === 0) {
      throw new Error('None of these files is a map: a .tmx, .tmj, .json, .zip, .csv or .bin file');
    }
  };
  prepared = prepared.then(extend).catch(showProblem);
}

/** @param {string} name */
async function describeRequest(name) {
  const [kind, files] = [await chosenKind(), await chosenFiles()];
  const parts = new FormData();
  for (const { path, file } of files) parts.append('file', file, path);
  const body = kind === 'tiled' ? parts : new Blob([files[0].file], { type: TYPES[kind] });
  if (layered && form.value('replace') && form.value('layer') !== 'whole') {
    const layer = layerQuery(layered, [Number(form.value('layer'))]);
    return { path: zonePath(name, `tiles.${kind}`, { layer }), body };
  }
  const fields = ['biome', 'width', 'height', 'native', 'merge'];
  const query = Object.fromEntries(fields.map((key) => [key, form.value(key) || null]));
  if (kind === 'tiled') query.map = files[0].path;
  if (kind === 'json') query.keep_biome = '1';
  return { path: zonePath(name, '', query), body };
}

/**
 * @param {string} name
 * @param {object} reply
 * @param {string[]} [reply.warnings]
 * @param {boolean} [reply.unchanged]
 * @param {{tiles: number, revision: number} | null} [reply.discarded]
 */
function tell(name, { warnings = [], unchanged, discarded }) {
  const news = unchanged ? `${name} is the same as these files already` : `Uploaded ${name}`;
  const remarks = [...warnings];
  if (discarded) {
    const lost = `${count(discarded.tiles, 'tile')} painted here`;
    remarks.unshift(`It took the place of ${lost}. Undo, or see revision ${discarded.revision}.`);
  }
  // It names its zone, which is only now being opened. The next upload of that zone outdates it.
  const options = { topic: `uploaded ${name}`, anyZone: true };
  if (remarks.length === 0) notify(`${news}.`, options);
  else notify([`${news}, with warnings:`, ...remarks].join('\n'), { ...options, kind: 'warning' });
}

/** @param {string} name @param {number} [revision] What the zone was at, if there was one. */
function tellStopped(name, revision) {
  notify('The upload was stopped.', { topic: 'stopped', anyZone: true });
  stopped = { name, revision, until: performance.now() + IN_DOUBT_MS };
}

/** An upload's last bytes may have left just as it was stopped. */
function checkStopped() {
  if (!stopped || performance.now() > stopped.until) return;
  const { name, revision } = stopped;
  if (zones.value?.find((zone) => zone.name === name)?.revision === revision) return;
  stopped = null;
  const text = `${name} has changed, so Cancel may have come too late. See its history.`;
  notify(text, { kind: 'warning', topic: 'stopped', anyZone: true });
}

/** @param {AbortSignal} cancelled */
async function submit(cancelled) {
  await prepared;
  stopped = null;
  const [name, before] = [form.value('zone'), existing()];
  const headers = form.value('replace') ? {} : ONLY_IF_NEW;
  const { path, body } = await describeRequest(name);
  /** Once all is sent, the server has still to read it. @param {number} share */
  const onProgress = (share) =>
    share < 1 ? (progress.value = share) : progress.removeAttribute('value');
  onProgress(0);
  progress.hidden = false;
  try {
    await allSaved();
    const reply = await makeZone(name, () =>
      sendFiles(path, body, headers, { cancelled, onProgress }),
    );
    const isRevision = 'changed' in reply ? reply.changed > 0 : !reply.unchanged;
    if (before && isRevision) remember(before, [reply.revision]);
    tell(name, reply);
  } catch (error) {
    if (error === cancelled.reason) tellStopped(name, before?.revision);
    throw error;
  } finally {
    progress.hidden = true;
  }
}

function open() {
  candidates = new Map();
  settled = new Set();
  form.select('biome').replaceChildren();
  form.open(submit);
  add([]);
}

/** @param {Event} event */
function takeInput({ target }) {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  if (!target.name) return;
  settled.add(target.name);
  prepared = prepared.then(target.name === 'map' ? showChosenMap : showFields).catch(showProblem);
}

function acceptDrops() {
  const hint = find('#drop');
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    hint.hidden = form.dialog.open || !access.value?.write;
  });
  addEventListener('dragleave', (event) => (hint.hidden ||= !event.relatedTarget));
  addEventListener('drop', (event) => {
    hint.hidden = true;
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    if (!access.value?.write) return notify('Uploading needs a token that may write.');
    if (!form.dialog.open) open();
    add(candidatesOfDrop(event.dataTransfer));
  });
}

export function startUpload() {
  find('#upload').onclick = open;
  form.form.oninput = takeInput;
  for (const selector of ['#upload-files', '#upload-folder']) {
    const input = find(selector, HTMLInputElement);
    input.onchange = () => {
      add([...(input.files ?? [])].map(candidateOf));
      input.value = '';
    };
  }
  zones.watch(checkStopped);
  acceptDrops();
}
