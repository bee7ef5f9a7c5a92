// Messages that appear over the map.
import { hasStatus } from './api.js';
import { find, icon, make } from './dom.js';
import { latest } from './latest.js';

const SHOWN_MS = 6000;
const RETRY_MS = 2000;
const MOST_SHOWN = 3;

/** @typedef {{element: HTMLElement, text: string, times: number, anyZone: boolean}} Notice */
/** @type {Map<string, Notice>} By topic. */
const notices = new Map();

/** @param {string} topic */
export function retract(topic) {
  notices.get(topic)?.element.remove();
  notices.delete(topic);
}

/** For when what went wrong no longer holds, whatever it was. */
export function retractErrors() {
  for (const [topic, { element }] of notices) if (element.matches('.error')) retract(topic);
}

/** For when the user leaves a zone: what was said of it would be read as said of the next. */
export function retractZoneNotices() {
  for (const [topic, { anyZone }] of notices) if (!anyZone) retract(topic);
}

/**
 * @param {string} text
 * @param {object} [options]
 * @param {'news' | 'warning' | 'error'} [options.kind] News goes by itself; the rest waits.
 * @param {string} [options.topic] A notice takes the place of the last one on its topic.
 * @param {{label: string, run: () => void}} [options.action]
 * @param {boolean} [options.anyZone] It holds whichever zone is open.
 */
export function notify(text, { kind = 'news', topic = text, action, anyZone = false } = {}) {
  const last = notices.get(topic);
  const times = kind !== 'news' && last?.text === text ? last.times + 1 : 1;
  const words = make('p', { tabIndex: 0 }, times > 1 ? `${text} (${times} times)` : text);
  const element = make('div', { className: `notice ${kind}` }, words);
  const dismiss = () => notices.get(topic)?.element === element && retract(topic);
  if (action) element.append(make('button', { onclick: action.run }, action.label));
  element.append(make('button', { className: 'icon', title: 'Dismiss' }, icon('close')));
  for (const button of element.querySelectorAll('button'))
    button.addEventListener('click', dismiss);

  retract(topic);
  [...notices.keys()].slice(0, 1 - MOST_SHOWN).forEach(retract);
  notices.set(topic, { element, text, times, anyZone });
  find('#notices').append(element);
  if (kind === 'news') setTimeout(dismiss, SHOWN_MS);
}

/** What went wrong, to follow a colon. @param {unknown} error */
export function cause(error) {
  if (hasStatus(error, 401)) return 'this server needs a valid token. Enter yours under Token.';
  return `${error instanceof Error ? error.message : error}`.replace(/\.?$/, '.');
}

/**
 * Does something that the user asked for. A failure is shown until the like of it succeeds.
 * @template T
 * @param {string} failure Such as "Could not undo".
 * @param {() => Promise<T>} action
 */
export async function attempt(failure, action) {
  try {
    const result = await action();
    retract(failure);
    return result;
  } catch (error) {
    notify(`${failure}: ${cause(error)}`, { kind: 'error', topic: failure });
    return undefined;
  }
}

/**
 * latest(), for what the page fetches by itself. A lost connection, a missing token and a deleted
 * zone are each shown once elsewhere, and the page fetches again when they are over.
 * @param {string} failure
 * @param {() => Promise<unknown>} refresh
 */
export function refresher(failure, refresh) {
  const run = latest(
    () => refresh().then(() => retract(failure)),
    (error) => {
      retract(failure);
      if (hasStatus(error, 0, 401, 404)) return;
      notify(`${failure}: ${cause(error)}`, { kind: 'error', topic: failure });
      if (hasStatus(error, 503)) setTimeout(run, RETRY_MS);
    },
  );
  return run;
}
