// The iframe form: one `<ldscope-demo>`, described by the same fragment as a share link.
import { readFragment } from "ldscope-wasm";
import { defineElement } from "./element.js";
import { runtime } from "./runtime.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));

async function show() {
  try {
    await runtime();
    const { ir, attributes } = readFragment(location.hash);
    const demo = document.createElement("ldscope-demo");
    for (const [name, value] of attributes) demo.setAttribute(name, value);
    demo.textContent = ir;
    main.replaceChildren(demo);
  } catch (error) {
    main.textContent = error instanceof Error ? error.message : String(error);
  }
}

defineElement();
addEventListener("hashchange", show);
await show();
