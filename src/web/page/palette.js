// The open zone's tiles, in their real art.
import { getJson, zonePath } from './api.js';
import { find, make, setText } from './dom.js';
import { LazyImage } from './images.js';
import { latest } from './latest.js';
import { reportUnexpected } from './notices.js';
import { brush, tool, zone } from './state.js';

/** @typedef {{code: number, name: string | null, url: string}} PaletteTile */

const PAGE = 400;
const FILTER_FROM = 25;
// Above a tile's code, a cell has Tiled's three flip bits.
const CODES = 2 ** 29;

const filter = find('#palette-filter', HTMLInputElement);
/** @type {Map<number, PaletteTile>} */
let tiles = new Map();
let loadedFor = '';
/** @type {LazyImage[]} */
let images = [];

/** @param {number} cell */
export function describeCell(cell) {
  const code = cell % CODES;
  return `${tiles.get(code)?.name ?? `tile ${code}`}${cell === code ? '' : ', flipped'}`;
}

/** @param {PaletteTile} tile @param {number} index */
function swatch({ code, name, url }, index) {
  const image = new LazyImage();
  images.push(image);
  image.show(url.replace(/^\//, ''));
  const input = make('input', { type: 'radio', name: 'tile', value: String(code) });
  input.onclick = () => {
    brush.value = code;
    if (tool.value === 'pan' || tool.value === 'picker') tool.value = 'brush';
  };
  if (index < 10) input.dataset.key = String(index);
  const label = make('span', {}, name ?? String(code));
  const title = `${name ?? 'tile'} (code ${code})`;
  return make('label', { className: 'swatch', title }, input, image.element, label);
}

function showChoice() {
  setText('#chosen-tile', describeCell(brush.value));
  for (const input of find('#palette').querySelectorAll('input')) {
    input.checked = Number(input.value) === brush.value % CODES;
    if (input.checked) input.scrollIntoView({ block: 'nearest' });
  }
}

function showTiles(limit = PAGE) {
  const sought = filter.value.trim().toLowerCase();
  const matching = [...tiles.values()].filter(({ code, name }) =>
    `${code} ${name ?? ''}`.toLowerCase().includes(sought),
  );
  for (const image of images) image.dispose();
  images = [];
  find('#palette').replaceChildren(...matching.slice(0, limit).map(swatch));
  find('#palette-more').hidden = matching.length <= limit;
  find('#palette-more').onclick = () => showTiles(limit + PAGE);
}

const load = latest(async () => {
  const name = zone.value?.name;
  if (!name) return;
  /** @type {PaletteTile[]} */
  const list = (await getJson(zonePath(name, 'palette'))).tiles;
  // After a reconnection it is mostly the same, and should keep its place.
  if (JSON.stringify(list) === JSON.stringify([...tiles.values()])) return;
  tiles = new Map(list.map((tile) => [tile.code, tile]));
  if (name !== loadedFor || !tiles.has(brush.value % CODES)) {
    brush.value = list.find(({ code }) => code !== 0)?.code ?? 0;
    filter.value = '';
    find('#palette-panel .scrolls').scrollTop = 0;
  }
  loadedFor = name;
  filter.hidden = list.length < FILTER_FROM;
  showTiles();
  showChoice();
}, reportUnexpected('The palette could not be read'));

export function startPalette() {
  zone.watch(load);
  brush.watch(showChoice);
  filter.oninput = () => {
    showTiles();
    showChoice();
  };
}
