// Holds calls back while the pointer is pressed.

/**
 * Wraps `act` so that, while a pointer is down in `elements`, only the last call is made, on release.
 * @template {unknown[]} Arguments
 * @param {Element[]} elements
 * @param {(...args: Arguments) => void} act
 * @param {AbortSignal} signal ends the listening
 * @returns {(...args: Arguments) => void}
 */
export function afterRelease(elements, act, signal) {
  let isDown = false;
  /** @type {Arguments | undefined} */
  let held;
  function release() {
    const args = held;
    [isDown, held] = [false, undefined];
    if (args && !signal.aborted) act(...args);
  }
  const listening = { signal, capture: true };
  for (const element of elements) element.addEventListener("pointerdown", () => (isDown = true), listening);
  // The editor ends its selection at `mouseup`, which comes after these. A menu swallows the release.
  for (const type of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(type, () => isDown && setTimeout(release), listening);
  return (...args) => (isDown ? void (held = args) : act(...args));
}
