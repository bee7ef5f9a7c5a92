// Messages that appear over the map.
import { RequestError } from './api.js';
import { find, make } from './dom.js';

const SHOWN_MS = 5000;
const MOST_SHOWN = 3;

/**
 * @param {string} text
 * @param {'news' | 'warning' | 'error'} [kind] News goes by itself; the rest waits to be read.
 */
export function notify(text, kind = 'news') {
  const list = find('#notices');
  const dismiss = () => notice.remove();
  const button = make('button', { className: 'icon', ariaLabel: 'Dismiss', onclick: dismiss }, '×');
  const notice = make('div', { className: `notice ${kind}` }, make('p', {}, text), button);
  const others = [...list.children].filter((other) => !other.isEqualNode(notice));
  list.replaceChildren(...others.slice(1 - MOST_SHOWN), notice);
  if (kind === 'news') setTimeout(dismiss, SHOWN_MS);
}

/** What went wrong, to follow a colon. @param {unknown} error */
export function cause(error) {
  if (error instanceof RequestError && error.status === 401) {
    return 'this server needs a valid token. Enter yours with the key button, at the top right.';
  }
  return `${error instanceof Error ? error.message : error}`.replace(/\.?$/, '.');
}

/**
 * A handler for the failure of something that the user asked for.
 * @param {string} what Such as "Nothing was undone".
 */
export function report(what) {
  return (/** @type {unknown} */ error) => notify(`${what}: ${cause(error)}`, 'error');
}

/**
 * The same for what the page fetches by itself. A lost connection, a missing token and a deleted
 * zone are each shown once elsewhere, and the page fetches again when they are over.
 * @param {string} what
 */
export function reportUnexpected(what) {
  return (/** @type {unknown} */ error) => {
    const expected = error instanceof RequestError && [0, 401, 404].includes(error.status);
    if (!expected) report(what)(error);
  };
}
