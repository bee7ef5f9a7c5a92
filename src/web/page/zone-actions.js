// Creating, duplicating, resizing and deleting zones.
import { zoneAddress } from './address.js';
import { getJson, hasStatus, request, sendJson, zonePath } from './api.js';
import { confirmThen, FormDialog } from './dialogs.js';
import { find, setText } from './dom.js';
import { count } from './format.js';
import { allSaved } from './outbox.js';
import { poll } from './poll.js';
import { comparison, openZone, sameShape, zone, zones } from './state.js';
import { commit } from './undo.js';

export const ONLY_IF_NEW = { 'If-None-Match': '*' };

/**
 * Opens the zone once `put` has made it.
 * @template T
 * @param {string} name
 * @param {() => Promise<T>} put
 * @param {string} [address]
 */
export async function makeZone(name, put, address = zoneAddress(name)) {
  // The browser would take "." and ".." for steps in the path, so the server cannot judge those.
  if (!/^[A-Za-z0-9][\w.-]{0,63}$/.test(name)) {
    throw new Error("A zone's name is up to 64 of A-Z a-z 0-9 _ - . with a letter or digit first");
  }
  const reply = await put().catch((error) => {
    throw hasStatus(error, 412) ? new Error(`There is already a zone called ${name}`) : error;
  });
  await poll();
  if (name !== zone.value?.name) location.hash = address;
  return reply;
}

/** That name, or with a number after it if it is taken. @param {string} stem */
function freeName(stem) {
  const taken = new Set(zones.value?.map(({ name }) => name));
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  return name;
}

/** @param {HTMLSelectElement} select */
export async function offerBiomes(select) {
  /** @type {{biomes: {name: string}[]}} */
  const { biomes } = await getJson('v1/biomes');
  const chosen = 'dungeon';
  select.replaceChildren(...biomes.map(({ name }) => new Option(name, name, name === chosen)));
  select.value = chosen;
}

/** @param {HTMLSelectElement} select @param {string} biome */
async function offerTiles(select, biome) {
  /** @type {{tiles: {code: number, name: string}[]}} */
  const { tiles } = await getJson(`v1/biomes/${encodeURIComponent(biome)}`);
  select.replaceChildren(...tiles.map(({ code, name }) => new Option(name, String(code))));
  select.selectedIndex = Math.max(0, tiles.findIndex(({ code }) => code !== 0));
}

function create() {
  const form = new FormDialog('#create-dialog');
  const biome = form.select('biome');
  const showProblem = (/** @type {unknown} */ error) => form.showProblem(error);
  const showTiles = () => offerTiles(form.select('fill'), biome.value);
  let offered = offerBiomes(biome).then(showTiles).catch(showProblem);
  biome.onchange = () => (offered = offered.then(showTiles).catch(showProblem));
  form.open(async () => {
    await offered;
    const name = form.value('zone');
    const [width, height, fill] = ['width', 'height', 'fill'].map((key) => Number(form.value(key)));
    const body = { width, height, fill, biome: biome.value || undefined };
    await makeZone(name, () => sendJson('PUT', zonePath(name), body, ONLY_IF_NEW));
  });
}

/**
 * Asks for a name, and makes a zone of that name from one that exists.
 * @param {string} dialog
 * @param {string} suggestion
 * @param {{copy: string} | {draft_of: string}} source
 * @param {(name: string) => string} [addressOf]
 */
export function deriveZone(dialog, suggestion, source, addressOf = zoneAddress) {
  const form = new FormDialog(dialog);
  form.open(async () => {
    const name = form.value('zone');
    await allSaved();
    const put = () => sendJson('PUT', zonePath(name), source, ONLY_IF_NEW);
    await makeZone(name, put, addressOf(name));
  });
  form.input('zone').value = freeName(suggestion);
  form.input('zone').select();
}

function duplicate() {
  const { name } = openZone();
  deriveZone('#duplicate-dialog', `${name}-copy`, { copy: name });
}

/** @param {number} added @param {string} noun @param {string} where */
function edgeChange(added, noun, where) {
  return added
    ? `${added > 0 ? 'Adds' : 'Cuts off'} ${count(Math.abs(added), noun)} ${where}.`
    : [];
}

function resize() {
  const form = new FormDialog('#resize-dialog');
  const before = openZone();
  const wanted = () => {
    const [width, height, x, y] = ['width', 'height', 'x', 'y'].map((key) => +form.value(key));
    return { width, height, x, y };
  };
  const describe = () => {
    const { width, height, x, y } = wanted();
    const changes = [
      edgeChange(-x, 'column', 'at the start'),
      edgeChange(x + width - before.width, 'column', 'at the end'),
      edgeChange(-y, 'row', 'at the start'),
      edgeChange(y + height - before.height, 'row', 'at the end'),
    ];
    const hint = 'To add columns or rows at the start, begin below 0.';
    setText('#resize-outcome', changes.flat().join(' ') || hint);
  };
  comparison.value = null;
  form.open(async () => {
    if (!sameShape(before, zone.value)) throw new Error('The zone has just changed. Start again');
    await commit(before, 'resize', wanted());
  });
  form.input('width').value = String(before.width);
  form.input('height').value = String(before.height);
  form.form.oninput = describe;
  describe();
}

function remove() {
  const { name } = openZone();
  const text = 'It disappears for everyone, running games included. This cannot be undone.';
  confirmThen({ title: `Delete ${name}?`, text, verb: 'Delete', destroys: true }, async () => {
    await allSaved();
    await request(zonePath(name), { method: 'DELETE' });
    await poll();
    location.replace(zones.value?.length ? zoneAddress(zones.value[0].name) : '#');
  });
}

export function startZoneActions() {
  find('#create').onclick = create;
  find('#duplicate').onclick = duplicate;
  find('#resize').onclick = resize;
  find('#delete').onclick = remove;
}
