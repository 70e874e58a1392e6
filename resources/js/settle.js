// Wait for a page's scripts to fill it in, and scroll through it for what loads lazily.

const QUIET_MS = 500;
// A page with less text than this is likely to be waiting for its content.
const SHELL_LENGTH = 200;
const SHELL_MS = 2500;
// A feed that never ends is read this far.
const MOST_SCREENS = 30;
let settling = null;

/** Whether the page and its scripts have all come, so that only pictures, frames and the like are awaited. */
function isParsed() {
  return document.readyState === "interactive" && performance.getEntriesByType("navigation")[0]?.domContentLoadedEventEnd > 0;
}

/** Called again and again. `fetches` is how many requests the page's scripts have begun. */
function settle(fetches) {
  const now = performance.now();
  if (!document.body || !/html/.test(document.contentType)) return true;
  if (!settling) {
    settling = { began: now, since: now, state: "", screens: 0, answered: 0 };
    const count = (list) => (settling.answered += list.getEntries().filter((e) => /fetch|xmlhttp/.test(e.initiatorType)).length);
    new PerformanceObserver(count).observe({ type: "resource", buffered: true });
  }
  const before = scrollY;
  if (settling.screens < MOST_SCREENS) scrollBy({ top: innerHeight, behavior: "instant" });
  if (scrollY !== before) settling.screens++;
  const length = document.body.innerText.length;
  // Rounded, so that a ticking clock is no change.
  const state = [Math.round(length / 20), pageSize(), scrollY, fetches].join();
  if (state !== settling.state || settling.answered < fetches) Object.assign(settling, { state, since: now });
  const isShell = length < SHELL_LENGTH && document.scripts.length > 0 && now - settling.began < SHELL_MS;
  return !isShell && now - settling.since >= QUIET_MS;
}
