// Uploading a map, from the dialog's buttons or by a drop anywhere on the page.
/** @import { Candidate } from './gather.js' */
import { getJson, zonePath } from './api.js';
import { FormDialog } from './dialogs.js';
import { find, setText } from './dom.js';
import { count, size } from './format.js';
import { candidateOf, candidatesOfDrop, findMaps, gather } from './gather.js';
import { notify } from './notices.js';
import { zones } from './state.js';
import { makeZone, offerBiomes, ONLY_IF_NEW } from './zone-actions.js';

const INVITATION = 'Drop a Tiled map with its tilesets and images, a folder, or a grid as CSV.';

const form = new FormDialog('#upload-dialog');
const showProblem = (/** @type {unknown} */ error) => form.showProblem(error);
/** @type {Map<string, Candidate>} By path. */
let candidates = new Map();
/** @type {Promise<unknown>} Settles when the form is filled in for the files. */
let prepared = Promise.resolve();

/** @param {string} path */
function suggestedName(path) {
  const stem = path.replace(/^.*\//s, '').replace(/\.[^.]*$/, '');
  const plain = stem.normalize('NFD').replace(/\p{M}/gu, '').replace(/[^\w.-]+/g, '-');
  return plain.replace(/^[_.-]+|-+$/g, '').slice(0, 64);
}

function chosenFiles() {
  const map = candidates.get(form.select('map').value);
  return map ? gather(map, [...candidates.values()]) : Promise.resolve([]);
}

async function showChosenMap() {
  const path = form.select('map').value;
  const name = suggestedName(path);
  form.input('zone').value = name;
  // Tiled maps bring their own art, and JSON grids name their biome.
  form.select('biome').disabled = !path || /\.(tm[xj]|xml|json)$/i.test(path);
  for (const side of ['width', 'height']) form.input(side).disabled = !/\.bin$/i.test(path);

  const files = await chosenFiles();
  const total = size(files.reduce((sum, { file }) => sum + file.size, 0));
  const summary = `${count(files.length, 'file')} to send, ${total}`;
  setText('#upload-summary', files.length > 0 ? summary : INVITATION);
  if (form.select('biome').disabled) return;
  await offerBiomes(form.select('biome'), zones.value?.find((z) => z.name === name)?.biome);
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
    const name = form.input('zone').value;
    select.replaceChildren(...maps.map(({ path }) => new Option(path, path)));
    select.value = (maps.find((map) => added.includes(map))?.path ?? before) || '';
    form.showProblem(null);
    await showChosenMap();
    if (select.value === before) form.input('zone').value = name;
    if (added.length > 0 && maps.length === 0) {
      throw new Error('None of these files is a map: a .tmx, .tmj, .json, .csv or .bin file');
    }
  };
  prepared = prepared.then(extend).catch(showProblem);
}

async function submit() {
  await prepared;
  const files = await chosenFiles();
  const name = form.value('zone');
  const [biome, width, height] = ['biome', 'width', 'height'].map((key) => form.value(key) || null);
  const parts = new FormData();
  for (const { path, file } of files) parts.append('file', file, path);
  const isRaw = width !== null;
  const path = zonePath(name, '', { biome, width, height, map: isRaw ? null : files[0].path });
  const options = {
    method: 'PUT',
    body: isRaw ? new Blob([files[0].file], { type: 'application/octet-stream' }) : parts,
    headers: form.value('replace') ? {} : ONLY_IF_NEW,
  };
  /** @type {{warnings: string[]}} */
  const { warnings } = await makeZone(name, () => getJson(path, options));
  if (warnings.length === 0) notify(`Uploaded ${name}.`);
  else notify([`Uploaded ${name}, with warnings:`, ...warnings].join('\n'), 'warning');
}

function open() {
  candidates = new Map();
  form.open(submit);
  add([]);
}

function acceptDrops() {
  const hint = find('#drop');
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    hint.hidden = form.dialog.open;
  });
  addEventListener('dragleave', (event) => (hint.hidden ||= !event.relatedTarget));
  addEventListener('drop', (event) => {
    hint.hidden = true;
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    if (!form.dialog.open) open();
    add(candidatesOfDrop(event.dataTransfer));
  });
}

export function startUpload() {
  find('#upload').onclick = open;
  form.select('map').onchange = () => (prepared = prepared.then(showChosenMap).catch(showProblem));
  for (const selector of ['#upload-files', '#upload-folder']) {
    const input = find(selector, HTMLInputElement);
    input.onchange = () => {
      add([...(input.files ?? [])].map(candidateOf));
      input.value = '';
    };
  }
  acceptDrops();
}
