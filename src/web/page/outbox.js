// Writes go out one at a time, in the order in which the user made them. One that gets no answer
// is sent again under the same key until it does, so none stays in doubt and none is made twice.
import { getJson, hasStatus, zonePath } from './api.js';
import { noteWrite } from './cells.js';
import { setText } from './dom.js';
import { count } from './format.js';
import { Value } from './state.js';

const RETRY_MS = 1000;
const PATIENCE_MS = 60_000;

/** How many jobs are waiting or under way. */
export const unsaved = new Value(0);
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** Resolves when all that has been asked for so far has been saved or refused. */
export function allSaved() {
  return queue;
}

/**
 * @template T
 * @param {() => Promise<T>} job
 * @param {AbortSignal} [withdrawn] A job that has not begun is left out.
 * @returns {Promise<T | undefined>}
 */
export function enqueue(job, withdrawn) {
  const uncount = () => unsaved.value--;
  unsaved.value++;
  withdrawn?.addEventListener('abort', uncount);
  const done = queue.then(() => {
    withdrawn?.removeEventListener('abort', uncount);
    return withdrawn?.aborted ? undefined : job().finally(uncount);
  });
  queue = done.catch(() => {});
  return done;
}

/**
 * Tries until the server gives an answer that it stands by.
 * @template T
 * @param {() => Promise<T>} exchange
 */
export async function persist(exchange) {
  for (;;) {
    try {
      return await exchange();
    } catch (error) {
      if (!hasStatus(error, 0, 408, 503, 504)) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/**
 * A write, for a job to make. The reply gains the `key` that its row in the history has.
 * @param {string} zone
 * @param {string} resource
 * @param {object} body
 */
export function post(zone, resource, body) {
  const key = crypto.getRandomValues(new Uint32Array(3)).join('-');
  const headers = { 'Content-Type': 'application/json', 'Idempotency-Key': key };
  const options = { method: 'POST', headers, body: JSON.stringify(body) };
  return persist(async () => {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const reply = await getJson(zonePath(zone, resource), { ...options, signal });
    if (reply.changed > 0) noteWrite(reply.zone ?? zone, reply.revision);
    return { ...reply, key };
  });
}

export function startOutbox() {
  unsaved.watch((jobs) => setText('#unsaved', jobs > 0 ? count(jobs, 'unsaved change') : ''));
  addEventListener('beforeunload', (event) => {
    if (unsaved.value > 0) event.preventDefault();
  });
}
