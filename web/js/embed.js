// The iframe form: one `<ldscope-demo>`, described by the same fragment as a share link.
import { readFragment } from "ldscope-wasm";
import { defineElement } from "./element.js";
import { loadInterface } from "./host.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));

async function show() {
  try {
    await loadInterface();
    const { ir, attributes } = readFragment(location.hash);
    const demo = document.createElement("ldscope-demo");
    for (const [name, value] of attributes) demo.setAttribute(name, value);
    demo.textContent = ir;
    main.replaceChildren(demo);
  } catch (error) {
    main.textContent = error instanceof Error ? error.message : String(error);
  }
}

/** For web/js/frames.js, where the host page has it. An empty frame would only make that page jump twice. */
function tellHeight() {
  const isShown = main.querySelector("ldscope-demo")?.shadowRoot?.querySelector(".demo");
  if (isShown) parent.postMessage({ ldscopeHeight: Math.ceil(document.documentElement.getBoundingClientRect().height) }, "*");
}

defineElement();
new ResizeObserver(tellHeight).observe(document.documentElement);
addEventListener("message", ({ data, source }) => source === parent && data === "ldscopeHeight" && tellHeight());
addEventListener("hashchange", show);
await show();
