// Starts the full page. The engine loads once the editor is there to ask it something.
import { mountPage } from "ldscope-wasm";
import { host, loadInterface } from "./host.js";
import { Panes } from "./panes/panes.js";
import { Viewer } from "./panes/viewer.js";
import { Shelf } from "./saved.js";
import { holdStill } from "./steady.js";

/** @param {ConstructorParameters<typeof Viewer>} args */
const createViewer = (...args) => new Viewer(...args);

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
try {
  const [shelf] = await Promise.all([Shelf.open(), loadInterface()]);
  mountPage(root, { ...host(Panes), createViewer }, shelf);
  holdStill(root);
} catch (error) {
  root.textContent = `ldscope could not start. ${error}`;
}
