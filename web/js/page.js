// Starts the full page.
import { mountPage } from "ldscope-wasm";
import { Panes } from "./panes/panes.js";
import { host, runtime } from "./runtime.js";

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
try {
  mountPage(root, host(await runtime(), Panes));
} catch (error) {
  root.textContent = `ldscope could not start. ${error}`;
}
