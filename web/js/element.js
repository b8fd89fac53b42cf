// `<ldscope-demo>`: finds its IR, waits to be scrolled into view, and mounts the Rust component.
import { mountDemo } from "ldscope-wasm";
import { host, runtime } from "./runtime.js";

const OPTIONS = ["gpu", "llvm", "abi", "strategy", "workgroup-size", "dynamic-lds", "vgprs", "wave-size", "mode", "asan", "asan-instrument-lds"];
export const ATTRIBUTES = [...OPTIONS, "kernel", "selected-gpu", "panels", "readonly", "theme"];

// Held in a variable, so that a bundler does not take the page for an asset of this module.
const SITE = import.meta.url;
/** The full page, unless a bundler has taken this module away from it. */
const PAGE = /\/(ldscope|embed)\.js$/.test(new URL(SITE).pathname) ? new URL("index.html", SITE).href : "";

/** @param {string} src */
async function download(src) {
  const response = await fetch(src);
  if (!response.ok) throw new Error(`${src} answered with status ${response.status}`);
  // Unlike Response.text(), FileReader honours a UTF-16 byte-order mark.
  const reader = new FileReader();
  reader.readAsText(await response.blob());
  await new Promise((resolve) => (reader.onloadend = resolve));
  if (reader.error) throw reader.error;
  return String(reader.result);
}

export function defineElement() {
  class DemoElement extends HTMLElement {
    static observedAttributes = [...ATTRIBUTES, "src", "page"];

    #shadow = this.attachShadow({ mode: "open" });
    #observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && this.#start(),
      { rootMargin: "200px" },
    );
    /** @type {import("ldscope-wasm").Demo | undefined} */
    #demo;
    /** Changes at each stop, so that a start that was overtaken gives up. */
    #generation = 0;

    constructor() {
      super();
      // To a host's shortcuts, such as "/" for search, a key typed here looks like one typed outside any field.
      for (const type of ["keydown", "keypress", "keyup"]) this.#shadow.addEventListener(type, (event) => event.stopPropagation());
    }

    connectedCallback() {
      this.#restart();
    }

    disconnectedCallback() {
      this.#stop();
    }

    /** @param {string} name */
    attributeChangedCallback(name) {
      if (!ATTRIBUTES.includes(name) && this.isConnected) this.#restart();
      else this.#demo?.configure(this.#attributes());
    }

    #stop() {
      this.#generation++;
      this.#observer.disconnect();
      this.#demo?.destroy();
      this.#demo = undefined;
    }

    #restart() {
      this.#stop();
      this.#showContent();
      this.#observer.observe(this);
    }

    /**
     * Shows the element's own `<pre>`, as a browser without JavaScript does.
     * @param {...Node} notes
     */
    #showContent(...notes) {
      const block = document.createElement("div");
      block.append(...notes, document.createElement("slot"));
      this.#shadow.replaceChildren(block);
    }

    async #start() {
      this.#observer.disconnect();
      const generation = ++this.#generation;
      try {
        const [client, { Panes, styles }] = await Promise.all([runtime(), import("./demo.js")]);
        const ir = await this.#source();
        if (generation !== this.#generation) return;
        const root = document.createElement("div");
        this.#shadow.adoptedStyleSheets = [styles];
        this.#shadow.replaceChildren(root);
        this.#demo = mountDemo(root, host(client, Panes), ir, this.getAttribute("page") ?? PAGE, this.#attributes());
      } catch (error) {
        if (generation !== this.#generation) return;
        const note = document.createElement("p");
        note.role = "alert";
        note.textContent = `This ldscope demo could not start. ${error}`;
        this.#showContent(note);
      }
    }

    async #source() {
      const src = this.getAttribute("src");
      return src ? download(src) : ((this.querySelector("pre") ?? this).textContent ?? "");
    }

    /** Names and values in turn. */
    #attributes() {
      return ATTRIBUTES.filter((name) => this.hasAttribute(name)).flatMap((name) => [name, this.getAttribute(name) ?? ""]);
    }
  }
  customElements.define("ldscope-demo", DemoElement);
}
