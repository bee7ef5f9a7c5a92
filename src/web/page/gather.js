// Finding the maps among the files that a user gave, and the files that each map needs. A game's
// whole folder may be dropped: only what the map refers to is read and sent.

/** @typedef {{path: string, file: () => Promise<File>}} Candidate */

const REFERENCE_KEYS = ['source', 'image', 'template'];
const REFERS_TO_NOTHING = /\.(png|jpe?g|webp|gif|bmp|zip|csv|tsv|bin)$/i;
const MOST_FILES = 100_000;

/** @param {File} file @returns {Candidate} */
export function candidateOf(file) {
  return { path: file.webkitRelativePath || file.name, file: async () => file };
}

/** @param {FileSystemEntry} entry @param {Candidate[]} found */
async function walk(entry, found) {
  if (found.length > MOST_FILES) {
    throw new Error(`That is more than ${MOST_FILES} files. Drop the map's own folder`);
  }
  if (entry.isFile) {
    const leaf = /** @type {FileSystemFileEntry} */ (entry);
    found.push({ path: leaf.fullPath.slice(1), file: () => new Promise(leaf.file.bind(leaf)) });
  } else if (!entry.name.startsWith('.')) {
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    /** @returns {Promise<FileSystemEntry[]>} Up to a hundred at a time. */
    const read = () => new Promise(reader.readEntries.bind(reader));
    for (let children = await read(); children.length > 0; children = await read()) {
      for (const child of children) await walk(child, found);
    }
  }
}

/**
 * Call it during the drop event: the browser empties `transfer` afterwards.
 * @param {DataTransfer} transfer
 */
export async function candidatesOfDrop(transfer) {
  const items = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  /** @type {Candidate[]} */
  const found = [];
  for (const item of items) {
    if (item instanceof File) found.push(candidateOf(item));
    else if (item) await walk(item, found);
  }
  return found;
}

/** As a file system that ignores letter case sees it. @param {string} path */
function baseName(path) {
  return path.replace(/^.*[\\/]/s, '').normalize().toLowerCase();
}

/**
 * Unlike File.text(), this goes by a byte-order mark.
 * @param {File} file
 * @returns {Promise<string>}
 */
function textOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Choose it again`));
    reader.readAsText(file);
  });
}

/** @param {Candidate} candidate */
export async function isTiledJson({ file }) {
  return /"tilesets"\s*:/.test(await textOf(await file()));
}

/** It has tiles, as a tileset does, but no size for them. @param {Candidate} candidate */
async function isJsonGrid({ file }) {
  const text = await textOf(await file());
  return /"tiles"\s*:/.test(text) && !/"tilewidth"/.test(text);
}

/**
 * The files that could be the map, likeliest first.
 * @param {Candidate[]} candidates
 */
export async function findMaps(candidates) {
  if (candidates.length === 1) return candidates;
  /** @param {RegExp} pattern */
  const named = (pattern) =>
    candidates
      .filter(({ path }) => pattern.test(path) && !baseName(path).startsWith('.'))
      .sort((a, b) => a.path.localeCompare(b.path));
  const maps = named(/\.tm[xj]$/i);
  for (const candidate of named(/\.json$/i)) {
    if ((await isTiledJson(candidate)) || (await isJsonGrid(candidate))) maps.push(candidate);
  }
  return [...maps, ...named(/\.(zip|csv|tsv|bin)$/i)];
}

/**
 * The paths in a map, tileset or template. What is wrong with one is the server's to say.
 * @param {string} text
 */
function references(text) {
  if (text.trimStart().startsWith('<')) {
    const xml = new DOMParser().parseFromString(text.trimStart(), 'text/xml');
    return REFERENCE_KEYS.flatMap((key) =>
      [...xml.querySelectorAll(`[${key}]`)].map((element) => element.getAttribute(key) ?? ''),
    );
  }
  /** @type {string[]} */
  const paths = [];
  try {
    JSON.parse(text, (key, value) => {
      if (REFERENCE_KEYS.includes(key) && typeof value === 'string') paths.push(value);
    });
  } catch {
    // A spreadsheet, or broken.
  }
  return paths;
}

/**
 * The map, then every file with a name that it or its tilesets refer to. The server chooses among
 * files of one name by their folders.
 * @param {Candidate} map
 * @param {Candidate[]} candidates
 */
export async function gather(map, candidates) {
  /** @type {Map<string, Candidate[]>} */
  const byName = new Map();
  for (const candidate of candidates) {
    const name = baseName(candidate.path);
    byName.set(name, [...(byName.get(name) ?? []), candidate]);
  }
  const needed = new Set([map]);
  const files = [];
  for (const { path, file: open } of needed) {
    const file = await open();
    files.push({ path, file });
    if (file.type.startsWith('image/') || REFERS_TO_NOTHING.test(path)) continue;
    for (const reference of references(await textOf(file))) {
      for (const candidate of byName.get(baseName(reference)) ?? []) needed.add(candidate);
    }
  }
  return files;
}
