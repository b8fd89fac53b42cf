// `<ldscope-demo>`: finds its IR, waits to be scrolled into view, and mounts the Rust component.
import { Demo } from "ldscope-wasm";
import { host, loadInterface } from "./host.js";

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
    // Browsers keep a form control's state in their history, so Back brings an edit back with no storage.
    static formAssociated = true;
    #internals = this.attachInternals();
    /** @type {{ source: string, text: string } | undefined} */
    #restored;
    #shadow = this.attachShadow({ mode: "open" });
    #observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && this.#start(),
      { rootMargin: "200px" },
    );
    /** @type {Demo | undefined} holds the reader's work, even while the element is out of the page */
    #demo;
    /** The `src` or the content from which the demo was made. */
    #origin = "";
    #isMounted = false;
    #mounting = new AbortController();
    /** Changes at each stop, so that a start that was overtaken gives up. */
    #generation = 0;

    constructor() {
      super();
      // To a host's shortcuts, such as "/" for search, a key typed here looks like one typed outside any field.
      for (const type of ["keydown", "keypress", "keyup"]) this.#shadow.addEventListener(type, (event) => event.stopPropagation());
      // Rust alone knows the attributes' names, and is not loaded yet.
      new MutationObserver((changes) => this.#changed(changes)).observe(this, { attributes: true, childList: true, characterData: true, subtree: true });
    }

    /** @param {string} state */
    formStateRestoreCallback(state) {
      this.#restored = JSON.parse(state);
      this.#internals.setFormValue(null, state);
      if (!this.#isMounted) return;
      this.#restart();
      this.#demo = undefined;
    }

    connectedCallback() {
      if (!this.#isCurrent()) this.#restart();
    }

    disconnectedCallback() {
      // An element that is only being moved is back by then.
      queueMicrotask(() => this.isConnected || this.#stop());
    }

    /** @param {MutationRecord[]} changes */
    #changed(changes) {
      const isNewSource = (this.#isMounted || changes.some(({ attributeName }) => attributeName === "src")) && !this.#isCurrent();
      if (isNewSource && this.isConnected) this.#restart();
      else this.#demo?.configure(this.#attributes());
    }

    #isCurrent() {
      return this.#isMounted && this.#origin === this.#source();
    }

    #stop() {
      this.#generation++;
      this.#observer.disconnect();
      this.#demo?.unmount();
      this.#mounting.abort();
      this.#mounting = new AbortController();
      this.#isMounted = false;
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
        const [{ Panes, holdStill, styles }] = await Promise.all([import("./demo.js"), loadInterface()]);
        const source = this.#source();
        if (!this.#demo || source !== this.#origin) {
          const ir = this.getAttribute("src") ? await download(source) : source;
          if (generation !== this.#generation) return;
          const edited = this.#restored?.source === source ? this.#restored.text : undefined;
          /** @param {string} [text] */
          const remember = (text) => this.#internals.setFormValue(null, text === undefined ? null : JSON.stringify({ source, text }));
          [this.#demo, this.#origin, this.#restored] = [new Demo(host(Panes), ir, PAGE, edited, remember), source, undefined];
        }
        if (generation !== this.#generation) return;
        const root = document.createElement("div");
        this.#shadow.adoptedStyleSheets = [styles];
        this.#shadow.replaceChildren(root);
        this.#demo.configure(this.#attributes());
        this.#demo.mount(root);
        holdStill(root, this.#mounting.signal);
        this.#isMounted = true;
      } catch (error) {
        if (generation === this.#generation) this.#showFailure(error);
      }
    }

    /** @param {unknown} error */
    #showFailure(error) {
      const retry = Object.assign(document.createElement("button"), { type: "button", textContent: "Try again" });
      retry.onclick = () => this.#restart();
      const note = Object.assign(document.createElement("p"), { role: "alert" });
      note.append(`This ldscope demo could not start. ${error} `, retry);
      this.#showContent(note);
    }

    #source() {
      return this.getAttribute("src") || ((this.querySelector("pre") ?? this).textContent ?? "");
    }

    /** Names and values in turn. */
    #attributes() {
      return Array.from(this.attributes).flatMap(({ name, value }) => [name, value]);
    }
  }
  customElements.define("ldscope-demo", DemoElement);
}
