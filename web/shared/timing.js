/** Work that waits for a pause, or comes again. */

/**
 * Runs `action` once its calls have paused, as after typing.
 * @param {() => unknown} action
 * @param {number} milliseconds
 */
export function afterPause(action, milliseconds = 150) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

/**
 * Runs `action` again and again until `signal` ends it, but not while the tab is hidden.
 * @param {() => unknown} action
 * @param {number} milliseconds Between the end of one turn and the start of the next.
 * @param {AbortSignal} signal
 */
export function repeat(action, milliseconds, signal) {
  setTimeout(async () => {
    if (signal.aborted) return;
    try {
      if (!document.hidden) await action();
    } finally {
      repeat(action, milliseconds, signal);
    }
  }, milliseconds);
}
