// Acts on the built site in an iframe, as a user would. site.rs binds and documents this class.
const TIMEOUT_MS = 15_000;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const loaded = (frame) => new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));

async function until(check, failure) {
  for (const start = Date.now(); !check(); await pause(10)) {
    if (Date.now() - start > TIMEOUT_MS) throw new Error(failure());
  }
}

export async function openSite(path, html) {
  // Removing a page makes it save, so it goes before storage is cleared.
  for (const old of document.querySelectorAll("iframe")) old.remove();
  localStorage.clear();
  sessionStorage.clear();
  await new Promise((resolve) => (indexedDB.deleteDatabase("ldscope").onsuccess = resolve));
  const frame = document.createElement("iframe");
  frame.style = "position: fixed; top: 0; left: 0; width: 1280px; height: 900px";
  if (html) frame.srcdoc = html;
  else frame.src = `/site/${path}`;
  document.body.append(frame);
  await loaded(frame);
  return new Site(frame);
}

class Site {
  constructor(frame) {
    this.frame = frame;
  }

  get window() {
    return this.frame.contentWindow;
  }

  all(selector) {
    const [first, inner] = selector.split(" >> ");
    const found = [...this.window.document.querySelectorAll(first)];
    return inner ? found.flatMap((host) => [...(host.shadowRoot?.querySelectorAll(inner) ?? [])]) : found;
  }

  texts(selector) {
    return this.all(selector).map((element) => (element.matches("input, textarea") ? element.value : element.textContent));
  }

  async find(selector, text = "") {
    const index = () => this.texts(selector).findIndex((found) => found.includes(text));
    const failure = () => `no ${selector} has ${JSON.stringify(text)}; found ${JSON.stringify(this.texts(selector))}`;
    await until(() => index() >= 0, failure);
    return this.all(selector)[index()];
  }

  async see(selector, text) {
    await this.find(selector, text);
  }

  async seeNo(selector, text) {
    await until(() => !this.texts(selector).some((found) => found.includes(text)), () => `${selector} still has ${text}`);
  }

  async settled() {
    await pause(0);
    await this.find('main[aria-busy="false"]');
  }

  async click(selector, text) {
    (await this.find(selector, text)).click();
    await pause(0);
  }

  async fill(label, value) {
    const control = (await this.find("label.field", label)).control;
    control.value = value;
    control.dispatchEvent(new this.window.Event(control.matches("select") ? "change" : "input", { bubbles: true }));
    await this.settled();
  }

  async press(selector, key, ctrlKey) {
    const element = await this.find(selector);
    element.focus();
    element.dispatchEvent(new this.window.KeyboardEvent("keydown", { key, ctrlKey, bubbles: true, composed: true, cancelable: true }));
    await pause(0);
  }

  async insert(selector, text) {
    (await this.find(selector)).focus();
    this.window.document.execCommand("insertText", false, text);
    await pause(0);
  }

  async paste(selector, text) {
    await this.press(selector, "a", true);
    const clipboardData = new this.window.DataTransfer();
    clipboardData.setData("text/plain", text);
    this.all(selector)[0].dispatchEvent(new this.window.ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    await pause(0);
  }

  async drop(bytes) {
    const dataTransfer = new this.window.DataTransfer();
    dataTransfer.items.add(new this.window.File([bytes], "dropped.ll"));
    const target = await this.find(".cm-content");
    target.dispatchEvent(new this.window.DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }

  async reload() {
    this.window.location.reload();
    await loaded(this.frame);
  }

  async run(body, argument) {
    return String(await this.window.eval(`async (argument) => { ${body} }`)(argument));
  }
}
