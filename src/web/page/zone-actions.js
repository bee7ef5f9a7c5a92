// Creating, duplicating and deleting zones.
import { zoneAddress } from './address.js';
import { getJson, hasStatus, request, sendJson, zonePath } from './api.js';
import { confirmThen, FormDialog } from './dialogs.js';
import { find } from './dom.js';
import { poll } from './poll.js';
import { openZone, zones } from './state.js';

export const ONLY_IF_NEW = { 'If-None-Match': '*' };

/**
 * Opens the zone once `put` has made it.
 * @template T
 * @param {string} name
 * @param {() => Promise<T>} put
 */
export async function makeZone(name, put) {
  // The browser would take "." and ".." for steps in the path, so the server cannot judge those.
  if (!/^[A-Za-z0-9][\w.-]{0,63}$/.test(name)) {
    throw new Error("A zone's name is up to 64 of A-Z a-z 0-9 _ - . with a letter or digit first");
  }
  const reply = await put().catch((error) => {
    throw hasStatus(error, 412) ? new Error(`There is already a zone called ${name}`) : error;
  });
  await poll();
  location.hash = zoneAddress(name);
  return reply;
}

/** @param {HTMLSelectElement} select @param {string | null} [preferred] */
export async function offerBiomes(select, preferred) {
  /** @type {{biomes: {name: string}[]}} */
  const { biomes } = await getJson('v1/biomes');
  const chosen = preferred ?? 'dungeon';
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

function duplicate() {
  const form = new FormDialog('#duplicate-dialog');
  const copy = openZone().name;
  form.open(() => {
    const name = form.value('zone');
    return makeZone(name, () => sendJson('PUT', zonePath(name), { copy }, ONLY_IF_NEW));
  });
  form.input('zone').value = `${copy}-copy`;
  form.input('zone').select();
}

function remove() {
  const { name } = openZone();
  const text = 'It disappears for everyone, running games included. This cannot be undone.';
  confirmThen({ title: `Delete ${name}?`, text, verb: 'Delete' }, async () => {
    await request(zonePath(name), { method: 'DELETE' });
    await poll();
    location.replace(zones.value?.length ? zoneAddress(zones.value[0].name) : '#');
  });
}

export function startZoneActions() {
  find('#create').onclick = create;
  find('#duplicate').onclick = duplicate;
  find('#delete').onclick = remove;
}
