// Requests to the server. Paths are relative, so the page works behind a proxy's path prefix.
import { online } from './state.js';

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{left: number, top: number, width: number, height: number}} SceneRect
 * @typedef {{cx: number, cy: number, version: string}} Chunk
 * @typedef {{name: string, kind: string, visible: boolean, offset: Point}} Layer
 * @typedef {{read: boolean, write: boolean, name: string | null, reason: string | null}} Access
 *
 * @typedef {object} ZoneSummary
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {string | null} biome
 * @property {number} revision
 * @property {number} created Tells it from an earlier zone of its name.
 * @property {string | null} draft_of
 *
 * @typedef {object} ZoneDetails
 * @property {string} shape Changes when tile positions or layer indexes come to mean others.
 * @property {ProjectionData} projection
 * @property {string | null} background
 * @property {'diamonds' | 'squares'} cut
 * @property {number} chunk_size
 * @property {number} chunk_width
 * @property {number} chunk_height
 * @property {Chunk[]} chunks
 * @property {string} empty_version
 * @property {Layer[]} layers
 * @property {Point} origin
 * @property {SceneRect} bounds
 * @property {{left: number, top: number, tile_size: number, max_zoom: number}} map
 *
 * @typedef {ZoneSummary & ZoneDetails} Manifest
 * @typedef {Record<string, string | number | null | undefined>} Query
 */

// Servers behind one origin's different prefixes each have their own token.
const TOKEN_KEY = `isobake token ${location.pathname}`;

class RequestError extends Error {
  /** @param {string} message @param {number} status 0 if there was no reply. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error @param {...number} statuses */
export function hasStatus(error, ...statuses) {
  return error instanceof RequestError && statuses.includes(error.status);
}

export function token() {
  return localStorage.getItem(TOKEN_KEY) ?? '';
}

/** @param {string} value Empty to forget it. */
export function setToken(value) {
  if (value) localStorage.setItem(TOKEN_KEY, value);
  else localStorage.removeItem(TOKEN_KEY);
}

/**
 * @param {string} zone
 * @param {string} [resource]
 * @param {Query} [query] Null and undefined values are left out.
 */
export function zonePath(zone, resource, query = {}) {
  const parameters = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) {
    if (value != null) parameters.set(key, String(value));
  }
  const path = `v1/zones/${encodeURIComponent(zone)}${resource ? `/${resource}` : ''}`;
  return String(parameters) ? `${path}?${parameters}` : path;
}

/** @param {number} status @param {string} body */
function refusal(status, body) {
  let detail;
  try {
    ({ detail } = JSON.parse(body));
  } catch {
    // A gateway's error page, in place of the server's own problem, means that the server is away.
    if (status >= 502) return unreachable();
  }
  online.value = true;
  return new RequestError(detail ?? `the server answered ${status}`, status);
}

function unreachable() {
  online.value = false;
  return new RequestError('the server cannot be reached', 0);
}

/** @typedef {RequestInit & {headers?: Record<string, string>, token?: string}} RequestOptions */

/**
 * A whole reply. Throws a RequestError unless it is a success.
 * @template T
 * @param {(reply: Response) => Promise<T>} read
 * @param {string} path
 * @param {RequestOptions} [options]
 */
async function exchange(read, path, { token: secret = token(), ...options } = {}) {
  const headers = new Headers(options.headers);
  if (secret) headers.set('Authorization', `Bearer ${secret}`);
  /** @param {Error} error */
  const lost = (error) => {
    throw error.name === 'AbortError' ? error : unreachable();
  };
  const reply = await fetch(path, { ...options, headers }).catch(lost);
  if (!reply.ok) throw refusal(reply.status, await reply.text().catch(lost));
  const body = await read(reply).catch(lost);
  online.value = true;
  return { headers: reply.headers, body };
}

/** @param {string} path @param {RequestOptions} [options] */
export function request(path, options) {
  return exchange((reply) => reply.blob(), path, options);
}

/** @param {string} path @param {RequestOptions} [options] */
export async function getJson(path, options) {
  // A blob would go to the browser's main process and back.
  return JSON.parse((await exchange((reply) => reply.text(), path, options)).body);
}

/**
 * A small picture as a data URL, which, unlike an object URL, need not be given back.
 * @param {{body: Blob}} reply
 * @returns {Promise<string>}
 */
export function dataUrl({ body }) {
  const reader = new FileReader();
  reader.readAsDataURL(body);
  return new Promise((resolve) => (reader.onloadend = () => resolve(String(reader.result))));
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} body
 * @param {Record<string, string>} [headers]
 */
export function sendJson(method, path, body, headers) {
  return getJson(path, {
    method,
    body: JSON.stringify(body),
    headers: { 'Content-Type': 'application/json', ...headers },
  });
}

/**
 * A PUT whose progress can be followed, which fetch() does not allow. `cancelled` stops it only
 * while part of the body is unsent: after that the server may act on it, and its reply is awaited.
 * @param {string} path
 * @param {FormData | Blob} body
 * @param {Record<string, string>} headers
 * @param {{cancelled: AbortSignal, onProgress: (share: number) => void}} watch
 * @returns {Promise<any>} The reply's JSON.
 */
export function sendFiles(path, body, headers, { cancelled, onProgress }) {
  cancelled.throwIfAborted();
  const transfer = new XMLHttpRequest();
  const stop = () => transfer.abort();
  transfer.open('PUT', path);
  if (token()) transfer.setRequestHeader('Authorization', `Bearer ${token()}`);
  for (const [name, value] of Object.entries(headers)) transfer.setRequestHeader(name, value);
  cancelled.addEventListener('abort', stop);
  transfer.upload.onprogress = ({ loaded, total }) => {
    if (loaded === total) cancelled.removeEventListener('abort', stop);
    onProgress(loaded / total);
  };
  transfer.send(body);
  return new Promise((resolve, reject) => {
    transfer.onabort = () => reject(cancelled.reason);
    transfer.onerror = () => reject(unreachable());
    transfer.onload = () => {
      if (transfer.status < 300) resolve(transfer.responseText);
      else reject(refusal(transfer.status, transfer.responseText));
    };
  }).then(JSON.parse);
}

/**
 * Layer indexes for a query. The server tries a layer's name first, and "1" may be one.
 * @param {Manifest} zone
 * @param {number[] | null} indexes
 */
export function layerQuery({ layers }, indexes) {
  /** @type {(key: string) => string} */
  const unlikeNames = (key) => (layers.some((l) => l.name === key) ? unlikeNames(`0${key}`) : key);
  return indexes?.map(String).map(unlikeNames).join();
}

/**
 * The cells of part of a layer, in rows.
 * @param {Manifest} zone
 * @param {number} layer
 * @param {import('./geometry.js').Area} area
 * @param {number} [revision]
 * @returns {Promise<number[][]>}
 */
export async function readCells(zone, layer, { x, y, w, h }, revision) {
  const query = { layer: layerQuery(zone, [layer]), region: [x, y, w, h].join(), revision };
  return (await getJson(zonePath(zone.name, 'tiles.json', query))).tiles;
}
