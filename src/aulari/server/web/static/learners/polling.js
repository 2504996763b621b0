// Asking the server again until something has happened.

const PAUSE_MS = 3000;

/** Calls `step` after each pause, until it resolves to true or `signal` aborts. */
export function poll(signal, step) {
  async function tick() {
    if (signal.aborted) return;
    // A request that fails is made again next time.
    const isDone = !document.hidden && (await step().catch(() => false));
    if (!isDone) setTimeout(tick, PAUSE_MS);
  }
  setTimeout(tick, PAUSE_MS);
}
