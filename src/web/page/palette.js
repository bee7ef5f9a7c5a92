// The open zone's tiles, in their real art, a tileset at a time.
/** @import { Manifest } from './api.js' */
/** @import { Choice, PaletteTile } from './sheet.js' */
/** @import { Stamp } from './stamps.js' */
import { getJson, zonePath } from './api.js';
import { brush, seed, setRandom, takeUp } from './brush.js';
import { areaNear, cellsOf } from './cells.js';
import { find, setText } from './dom.js';
import { count } from './format.js';
import { span, wholeZone } from './geometry.js';
import { onKey } from './keys.js';
import { layerName, tileLayers } from './layers.js';
import { refresher } from './notices.js';
import { Sheet } from './sheet.js';
import { codeOf, middleOf, single, stampOf } from './stamps.js';
import { activeLayer, openZone, sameShape, wanted, zone } from './state.js';

/** @typedef {{name: string, first: number, count: number, columns: number}} Tileset */

const FILTER_FROM = 25;

const filter = find('#palette-filter', HTMLInputElement);
const tilesetChoice = find('#tileset', HTMLSelectElement);
const sheet = new Sheet(choose);
/** @type {Map<number, PaletteTile>} */
let tiles = new Map();
/** @type {Tileset[]} */
let tilesets = [];
/** @type {(PaletteTile | undefined)[]} */
let listed = [];
/** @type {Map<string, Stamp>} What the brush last held in each zone. */
const lastBrushes = new Map();
let choosing = false;

/** @param {number} cell */
export function describeCell(cell) {
  const code = codeOf(cell);
  return `${tiles.get(code)?.name ?? `tile ${code}`}${cell === code ? '' : ', flipped'}`;
}

/** The same for zones in which each code is the same tile. */
export function artOf() {
  return openZone().biome ?? JSON.stringify(tilesets);
}

/** @param {Choice[]} block @param {boolean} adds To the tiles that are drawn by lot; or drops. */
function choose(block, adds) {
  let stamp = stampOf(openZone(), block, middleOf(span(block)));
  if (adds) {
    const cells = new Set(brush.value.map(({ cell }) => cell));
    if (cells.size === 1 || !cells.delete(block[0].cell)) cells.add(block[0].cell);
    const row = [...cells].map((cell, x) => ({ x, y: 0, cell }));
    stamp = stampOf(openZone(), row, middleOf(span(row)));
    setRandom(true);
  }
  choosing = true;
  takeUp(stamp);
  choosing = false;
}

/** @param {number} code */
function tilesetOf(code) {
  return tilesets.findLastIndex(({ first }) => first <= code);
}

function showTiles() {
  const sought = filter.value.trim().toLowerCase();
  const index = tilesetChoice.selectedIndex;
  const tileset = sought ? undefined : tilesets[index];
  if (tileset?.columns) {
    listed = Array.from({ length: tileset.count }, (_, i) => tiles.get(tileset.first + i));
  } else {
    listed = [...tiles.values()].filter(({ code, name }) =>
      tileset ? tilesetOf(code) === index : `${code} ${name ?? ''}`.toLowerCase().includes(sought),
    );
  }
  find('#palette-none').hidden = !sought || listed.length > 0;
  sheet.show(listed, tileset?.columns ?? 0);
}

function showChoice() {
  const stamp = brush.value;
  const codes = new Set(stamp.map(({ cell }) => codeOf(cell)));
  const several = seed.value === null ? count(stamp.length, 'tile') : `one of ${codes.size}`;
  setText('#chosen-tile', stamp.length > 1 ? several : stamp[0] ? describeCell(stamp[0].cell) : '');
  sheet.mark(codes);
}

/** Turns to the tile that the brush has got from elsewhere. */
function revealChoice() {
  const [first, second] = brush.value;
  if (!first || second || choosing) return;
  const index = tilesetOf(codeOf(first.cell));
  if (index >= 0 && index !== tilesetChoice.selectedIndex && !filter.value) {
    tilesetChoice.selectedIndex = index;
    showTiles();
  }
  sheet.reveal(codeOf(first.cell));
}

/** @param {PaletteTile[]} list @param {Tileset[]} sets */
function take(list, sets) {
  const before = tilesetChoice.value;
  [tiles, tilesets] = [new Map(list.map((tile) => [tile.code, tile])), sets];
  tilesetChoice.replaceChildren(
    ...sets.map(({ name }, i) => new Option(name || `tileset ${i + 1}`)),
  );
  tilesetChoice.value = before;
  tilesetChoice.selectedIndex = Math.max(tilesetChoice.selectedIndex, 0);
  tilesetChoice.hidden = sets.length < 2;
  filter.hidden = list.length < FILTER_FROM;
  showTiles();
}

/**
 * An imported map's first tile may be a collision marker. The brush starts with one that the active
 * layer has around its middle.
 * @param {Manifest} manifest
 */
async function codesInUse(manifest) {
  if (manifest.biome || activeLayer.value < 0 || brush.value.length > 0) return [];
  const area = areaNear(manifest, middleOf(wholeZone(manifest)), 0);
  return (await cellsOf(manifest, activeLayer.value, area)).flat().map(codeOf);
}

function showLayer() {
  const [open, index] = [zone.value, activeLayer.value];
  const hasChoice = open && tileLayers(open).length > 1;
  setText('#chosen-layer', hasChoice ? `on ${layerName(open, index)}` : '');
}

const load = refresher('The palette could not be read', async () => {
  const manifest = zone.value;
  if (!manifest) return;
  /** @type {[{tiles: PaletteTile[], tilesets: Tileset[]}, number[]]} */
  const [{ tiles: list, tilesets: sets }, inUse] = await Promise.all([
    getJson(zonePath(manifest.name, 'palette')),
    codesInUse(manifest),
  ]);
  if (manifest !== zone.value) return;
  // After a reconnection it is mostly the same, and should keep its place.
  if (JSON.stringify([list, sets]) === JSON.stringify([[...tiles.values()], tilesets])) return;
  sheet.suit(manifest.projection.tile_width);
  take(list, sets);

  const held = brush.value.length > 0 ? brush.value : lastBrushes.get(manifest.name);
  const suits = held?.every(({ cell, layer }) => tiles.has(codeOf(cell)) && layer === undefined);
  const first = [...inUse, ...tiles.keys()].find((code) => code !== 0 && tiles.has(code));
  brush.value = held && suits ? [...held] : single(first ?? 0);
});

export function startPalette() {
  wanted.watch((_, before) => {
    if (brush.value.length > 0) lastBrushes.set(before, brush.value);
    brush.value = [];
    filter.value = '';
    take([], []);
  });
  zone.watch((now, before) => {
    // A stamp's layers may have moved.
    const hasLayers = brush.value.some(({ layer }) => layer !== undefined);
    if (hasLayers && !sameShape(now, before)) brush.value = single(brush.value[0].cell);
    load();
  });
  brush.watch(revealChoice);
  for (const value of [brush, seed]) value.watch(showChoice);
  for (const value of [zone, activeLayer]) value.watch(showLayer);
  filter.oninput = showTiles;
  tilesetChoice.onchange = () => {
    filter.value = '';
    showTiles();
  };
  for (let digit = 1; digit <= 9; digit++) {
    onKey(String(digit), () => {
      const tile = listed.filter((it) => it?.code)[digit - 1];
      if (tile) takeUp(single(tile.code));
    });
  }
}
