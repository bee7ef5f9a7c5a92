// Notices an event stream that has died without closing. The designers' page uses it too.
/* exported watchStream */

const SILENCE_MS = 25_000; // the server sends a heartbeat every 10 s
const SIGNS_OF_LIFE = ['open', 'heartbeat', 'edit', 'reset'];

/**
 * Calls `onDoubt` once: when the heartbeat stops, or when the page comes back into view, since a
 * phone cuts the streams of a hidden page without a word.
 * @param {EventSource} stream
 * @param {(why: 'silent' | 'visible') => void} onDoubt
 * @returns {() => void} ends the watch
 */
function watchStream(stream, onDoubt) {
  const page = globalThis.document;
  let timer = 0;

  function stop() {
    clearTimeout(timer);
    for (const name of SIGNS_OF_LIFE) stream.removeEventListener(name, heard);
    page?.removeEventListener('visibilitychange', shown);
  }

  /** @param {'silent' | 'visible'} why */
  function doubt(why) {
    stop();
    onDoubt(why);
  }

  function heard() {
    clearTimeout(timer);
    timer = setTimeout(() => doubt('silent'), SILENCE_MS);
  }

  function shown() {
    if (!page.hidden) doubt('visible');
  }

  for (const name of SIGNS_OF_LIFE) stream.addEventListener(name, heard);
  page?.addEventListener('visibilitychange', shown);
  heard();
  return stop;
}
