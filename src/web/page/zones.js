// The list of zones, the open zone's title, and what the stage says when there is none.
/** @import { ZoneSummary } from './api.js' */
import { zoneAddress } from './address.js';
import { zonePath } from './api.js';
import { find, make, setText } from './dom.js';
import { LazyImage } from './images.js';
import { access, change, wanted, zone, zones } from './state.js';

const THUMBNAIL_WIDTH = 176;
const FILTER_FROM = 9;

class Entry {
  #image = new LazyImage();
  #facts = make('small', {});

  /** @param {string} name */
  constructor(name) {
    const text = make('span', {}, make('b', {}, name), this.#facts);
    this.link = make('a', { href: zoneAddress(name), title: name }, this.#image.element, text);
    // Following the link again would throw the view away.
    this.link.onclick = (event) => {
      if (name === wanted.value) event.preventDefault();
    };
    this.item = make('li', {}, this.link);
  }

  /** @param {ZoneSummary} summary */
  update({ name, width, height, biome, revision, draft_of: live }) {
    const facts = live ? `draft of ${live}` : `${width} × ${height} · ${biome ?? 'Tiled map'}`;
    this.#facts.textContent = facts;
    this.#facts.className = live ? 'draft' : '';
    // The server ignores `as_of`, which only makes the path a new one.
    this.#image.show(zonePath(name, 'preview.png', { width: THUMBNAIL_WIDTH, as_of: revision }));
  }

  /** @param {boolean} isCurrent */
  setCurrent(isCurrent) {
    const becomes = isCurrent && !this.link.matches('[aria-current=true]');
    this.link.setAttribute('aria-current', String(isCurrent));
    // By then the panels have their sizes.
    if (becomes) requestAnimationFrame(() => this.item.scrollIntoView({ block: 'nearest' }));
  }

  remove() {
    this.#image.dispose();
    this.item.remove();
  }
}

/** @type {Map<string, Entry>} */
const entries = new Map();
const filter = find('#zone-filter', HTMLInputElement);

function showList() {
  const list = zones.value ?? [];
  const names = new Set(list.map(({ name }) => name));
  for (const [name, entry] of entries) {
    if (!names.has(name) && entries.delete(name)) entry.remove();
  }
  filter.hidden = list.length < FILTER_FROM && !filter.value;

  // Entries stay in the document, so that a refresh moves neither the focus nor the scroll.
  const parent = find('#zones');
  let next = parent.firstElementChild;
  for (const summary of list) {
    const entry = entries.get(summary.name) ?? new Entry(summary.name);
    entries.set(summary.name, entry);
    entry.update(summary);
    entry.item.hidden = !summary.name.toLowerCase().includes(filter.value.trim().toLowerCase());
    if (entry.item === next) next = next.nextElementSibling;
    else parent.insertBefore(entry.item, next);
    entry.setCurrent(summary.name === wanted.value);
  }
  find('#zones-none').hidden =
    list.length === 0 || Boolean(parent.querySelector('li:not([hidden])'));
}

function whyEmpty() {
  if (!zones.value) return '';
  if (!access.value?.read) return 'The maps on this server are private. Enter a token to see them.';
  const advice = access.value.write ? ' Create one under Zones, or drop a map here.' : '';
  if (zones.value.length === 0) return `There are no zones yet.${advice}`;
  if (!wanted.value || zones.value.some(({ name }) => name === wanted.value)) return '';
  return `There is no zone called “${wanted.value}”. It may have been deleted.`;
}

function showTitle() {
  const open = zone.value;
  document.title = open ? `${open.name} · isobake` : 'isobake';
  setText('#empty', whyEmpty());
  setText('#zone-name', open?.name ?? (wanted.value || 'isobake'));
  const facts = open ? [`${open.width} × ${open.height}`, `revision ${change.value.revision}`] : [];
  setText('#zone-facts', facts.join(' · '));
}

export function startZones() {
  // The panels stay while another zone loads, so that the page does not jump.
  const showPanels = () => {
    if (zone.value || whyEmpty()) document.body.classList.toggle('has-zone', Boolean(zone.value));
  };
  for (const value of [zone, zones, wanted]) value.watch(showPanels);
  for (const value of [zone, zones, change, wanted]) value.watch(showTitle);
  for (const value of [zones, wanted]) value.watch(showList);
  filter.oninput = showList;
}
