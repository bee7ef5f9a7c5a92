/**
 * Wraps a refresh so that only one runs at a time. Calls that come meanwhile cause one more run,
 * so the last call is never lost and an old reply never lands on a new one.
 * @param {() => Promise<unknown>} refresh
 * @param {(error: unknown) => void} onError
 * @returns {() => Promise<void>} Resolves once a run that began after the call has ended.
 */
export function latest(refresh, onError) {
  let last = Promise.resolve();
  let waiting = false;
  return () => {
    if (waiting) return last;
    waiting = true;
    last = last.then(async () => {
      waiting = false;
      await refresh().catch(onError);
    });
    return last;
  };
}
