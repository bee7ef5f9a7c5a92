// A browser opens six connections to a server for all its windows together, and an event stream
// keeps one for good. So only the windows that were used last have a turn at holding one.
import { Value } from './state.js';

const MOST_HOLDERS = 3;

export const hasTurn = new Value(!document.hidden);

export function startTurns() {
  const channel = new BroadcastChannel('isobake turns');
  const self = Math.random();
  /** @type {Set<number>} The windows in view that have been used since this one. */
  const newer = new Set();
  const decide = () => (hasTurn.value = !document.hidden && newer.size < MOST_HOLDERS);
  const announce = (inView = !document.hidden) => {
    channel.postMessage({ sender: self, inView });
    newer.clear();
    decide();
  };

  channel.onmessage = ({ data: { sender, inView } }) => {
    if (inView) newer.add(sender);
    else newer.delete(sender);
    decide();
  };
  for (const type of ['focus', 'pointerdown', 'keydown']) {
    addEventListener(type, () => newer.size > 0 && announce(), { capture: true });
  }
  document.addEventListener('visibilitychange', () => announce());
  addEventListener('pagehide', () => announce(false));
  announce();
}
