/** Keeps the screen on during `work`, since a phone that locks stops the page. */
export async function awake<T>(work: () => Promise<T>): Promise<T> {
  // A browser refuses when the battery is low, and lets go whenever the tab is hidden.
  const ask = () => navigator.wakeLock?.request().catch(() => undefined);
  let lock = ask();
  const again = () => {
    if (!document.hidden) lock = ask();
  };
  document.addEventListener("visibilitychange", again);
  try {
    return await work();
  } finally {
    document.removeEventListener("visibilitychange", again);
    (await lock)?.release();
  }
}
