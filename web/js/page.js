// Starts the full page.
import { mountPage } from "ldscope-wasm";
import { Panes } from "./panes/panes.js";
import { host, runtime } from "./runtime.js";
import { Shelf } from "./saved.js";

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
try {
  const [client, shelf] = await Promise.all([runtime(), Shelf.open()]);
  mountPage(root, host(client, Panes), shelf);
} catch (error) {
  root.textContent = `ldscope could not start. ${error}`;
}
