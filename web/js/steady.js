// Keeps the field or the editor that is being typed in where it is, when the results above it change their height.

/**
 * Where a field lies in all that scrolls it, and how far each of those is scrolled.
 * @param {Element} field
 */
function place(field) {
  const scrollers = [field.closest(".panel"), document.scrollingElement].filter((scroller) => scroller !== null);
  const tops = scrollers.map(({ scrollTop }) => scrollTop);
  return { field, scrollers, tops, offset: tops.reduce((sum, top) => sum + top, field.getBoundingClientRect().top) };
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} [signal] ends it
 */
export function holdStill(root, signal) {
  /** @type {ReturnType<typeof place> | undefined} */
  let held;
  // Results change their height only as the DOM does, and this is called before that is painted.
  const observer = new MutationObserver((changes) => {
    const earlier = held;
    if (!earlier?.field.isConnected || changes.every(({ target }) => earlier.field.contains(target))) return;
    let drift = place(earlier.field).offset - earlier.offset;
    if (Math.abs(drift) < 1) return;
    earlier.scrollers.forEach((scroller, at) => {
      scroller.scrollTo({ top: earlier.tops[at] + drift, behavior: "instant" });
      drift -= scroller.scrollTop - earlier.tops[at];
    });
    held = place(earlier.field);
  });
  observer.observe(root, { childList: true, characterData: true, subtree: true });
  signal?.addEventListener("abort", () => observer.disconnect());

  /** @param {Event} event */
  function hold({ target }) {
    const field = target instanceof Element ? target.closest(".pane, input[type=text]") : null;
    held = field ? place(field) : undefined;
  }
  root.addEventListener("keydown", hold, { capture: true, signal });
  for (const type of ["focusout", "pointerdown"]) root.addEventListener(type, () => (held = undefined), { capture: true, signal });
  for (const scroller of [window, root]) scroller.addEventListener("scroll", () => (held &&= place(held.field)), { capture: true, passive: true, signal });
}
