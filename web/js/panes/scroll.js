// Keeps two scrollers at the same height. Each scrolls sideways by itself.

/** For this long after its text changes, an editor may scroll by itself to keep a line in place. */
const SETTLING_MS = 250;

/**
 * @param {HTMLElement} leader
 * @param {HTMLElement} follower
 * @returns {() => void} call it when the follower's content changes, so that the leader stays put
 */
export function linkScrolling(leader, follower) {
  /** Positions that this code set, whose scroll events must not be sent back. */
  const echoes = new Map();
  let settledAt = 0;

  /**
   * @param {HTMLElement} from
   * @param {HTMLElement} to
   */
  function copy(from, to) {
    if (to.scrollTop === from.scrollTop) return;
    to.scrollTop = from.scrollTop;
    echoes.set(to, to.scrollTop);
  }

  for (const element of [leader, follower]) {
    element.addEventListener("scroll", () => {
      const echo = echoes.get(element) === element.scrollTop;
      echoes.delete(element);
      if (echo) return;
      if (element === follower && performance.now() > settledAt) copy(follower, leader);
      else copy(leader, follower);
    });
  }
  return () => {
    settledAt = performance.now() + SETTLING_MS;
    requestAnimationFrame(() => copy(leader, follower));
  };
}
