// Uses the page as a person does: key by key, and with the pointer held for a moment.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import { editor } from "./support.js";

export const HOLD = { delay: 120 };

export const named = (name, bytes) => `@${name}.tile = addrspace(3) global [${bytes} x i8] poison
define amdgpu_kernel void @${name}() {
  store i8 0, ptr addrspace(3) @${name}.tile
  ret void
}
`;

export const dynamic = (name) => named(name, 0).replace("addrspace(3) global [0 x i8] poison", "external addrspace(3) global [0 x i8]");

export const fragment = (ir, fields = "") => `#v=1&${fields}&ir=${deflateSync(ir).toString("base64url")}`;

export const button = (root, name) => root.getByRole("button", { name }).first();

export const click = (root, name) => button(root, name).click(HOLD);

export const see = (root, selector, text) => root.locator(selector, { hasText: text }).first().waitFor();

export async function settled(page) {
  await page.locator('main[aria-busy="false"]').waitFor();
}

/** Selects all the text and pastes over it. */
export async function paste(page, text) {
  await settled(page);
  await editor(page).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await editor(page).evaluate((element, text) => {
    const event = new ClipboardEvent("paste", { clipboardData: new DataTransfer(), bubbles: true, cancelable: true });
    event.clipboardData.setData("text/plain", text);
    element.dispatchEvent(event);
  }, text);
  await settled(page);
}

/** Types a comment as the text's first line. */
export async function comment(page, text) {
  await editor(page).focus();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.type(`; ${text}\n`, { delay: 15 });
}

export async function type(root, label, text) {
  const field = root.getByLabel(label, { exact: true }).locator("visible=true").first();
  await field.click(HOLD);
  await field.press("ControlOrMeta+a");
  await field.pressSequentially(text, { delay: 40 });
}

async function underMore(page, act) {
  await click(page, /^More/);
  await act(page.locator("#more"));
  await page.keyboard.press("Escape");
  await settled(page);
}

export const choose = (page, label, value) => underMore(page, (menu) => menu.locator("label", { hasText: label }).locator("select").selectOption(value));

export const tick = (page, label) => underMore(page, (menu) => menu.getByLabel(label).click(HOLD));

/** Opens a menu that has a search, types, and presses Enter. */
export async function search(page, menu, text) {
  await click(page, menu);
  await page.keyboard.type(text, { delay: 40 });
  await page.keyboard.press("Enter");
}

export async function openExample(page, title) {
  await click(page, "Examples");
  await click(page, title);
  await see(page, ".caption", title);
  await settled(page);
}

export const openFile = (page, name, text) =>
  page.locator("input[type=file]").first().setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

export async function openRecent(page, name) {
  await click(page, "Recent");
  await page.locator("#recent .menu-item", { hasText: name }).first().click(HOLD);
}

/** The names under Recent, newest first. */
export async function recent(page) {
  await click(page, "Recent");
  await page.locator("#recent .draft").first().waitFor();
  const names = await page.locator("#recent .draft .name").allTextContents();
  await page.keyboard.press("Escape");
  return names;
}

/** The text that the Share menu gives under a label. */
export async function shared(page, label) {
  await click(page, "Share");
  const text = await page.locator("#share label", { hasText: label }).first().locator("textarea").inputValue();
  await page.keyboard.press("Escape");
  return text;
}

/** Waits until `read` gives `expected`. */
export async function eventually(read, expected) {
  for (let tries = 0; tries < 200 && JSON.stringify(await read()) !== JSON.stringify(expected); tries++) await pause(100);
  assert.deepEqual(await read(), expected);
}

export async function newTab(page, url) {
  const tab = await page.context().newPage();
  await tab.goto(url);
  return tab;
}
