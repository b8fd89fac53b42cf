// The page does what the user asks and nothing else, on a wide screen and on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { HOLD, button, choose, click, comment, dynamic, eventually, fragment, named, openExample, paste, search, see, settled, shared, tick, type } from "./page-person.js";
import { DIST, browse, editor } from "./support.js";

const open = await browse();
const site = await serve(DIST);
const PHONE = { viewport: { width: 390, height: 844 } };
const FMAX = '  atomicrmw fmax ptr addrspace(1) %p, double %x syncscope("agent") monotonic\n';
const withAtomics = (name, count) => `define amdgpu_kernel void @${name}(ptr addrspace(1) %p, double %x) {\n${FMAX.repeat(count)}  ret void\n}\n`;

async function show(t, ir, fields, settings) {
  const page = await open(t, site.url + fragment(ir, fields), [site], settings);
  await settled(page);
  return page;
}

const SEARCHED = ["scan", "scale_rows", "scale", "sort"].map((name, index) => named(name, 100 + index)).join("");

async function searching(t, text) {
  const page = await show(t, SEARCHED);
  await click(page, /^Kernel/);
  await page.keyboard.type(text, { delay: 40 });
  return page;
}

test("the kernel search keeps the focus", async (t) => {
  const page = await searching(t, "scale_r");
  assert.equal(await page.getByLabel("Search kernels").inputValue(), "scale_r");
});

test("Enter in the kernel search takes the kernel of that name", async (t) => {
  const page = await show(t, SEARCHED);
  await search(page, /^Kernel/, "scale");
  await see(page, ".card", "102 bytes");
});

test("the kernel search ends with its menu", async (t) => {
  const page = await searching(t, "s");
  await click(page, /^Kernel/);
  await paste(page, named("one", 8) + named("two", 16));
  await click(page, /^Kernel/);
  await eventually(() => page.locator("#kernels .menu-item .name").allTextContents(), ["one", "two"]);
});

test("the kernel in view stays when an edit makes another the largest", async (t) => {
  const page = await show(t, named("first", 9000) + named("second", 5000));
  await editor(page).focus();
  await page.keyboard.press("ControlOrMeta+Home");
  for (let column = 0; column < named("first", 9000).indexOf("9000"); column++) await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Delete");
  await page.keyboard.type("1");
  await see(page, ".card", "1,000 bytes");
});

test("the kernel in view stays when a strategy makes another the largest", async (t) => {
  const callee = (name, bytes) => named(name, bytes).replace("amdgpu_kernel ", "");
  const caller = (name) => `define amdgpu_kernel void @calls_${name}() {\n  call void @${name}()\n  ret void\n}\n`;
  const page = await show(t, named("own", 5000) + callee("f", 3000) + callee("g", 4000) + caller("f") + caller("g"));
  await choose(page, "Strategy", "module");
  await see(page, ".pane.after", /module\.lds\.t = type \{ \[\d+ x i8\], /);
  assert.match(await button(page, /^Kernel/).textContent(), /own/);
});

test("the kernel in view stays when the sanitizer makes all alike", async (t) => {
  const page = await show(t, named("first", 5000) + named("second", 9000));
  await tick(page, "with AddressSanitizer");
  await see(page, ".card", "16 bytes");
  assert.match(await button(page, /^Kernel/).textContent(), /second/);
});

for (const [screen, settings] of [["a wide screen", {}], ["a phone", PHONE]]) {
  test(`a click in another kernel selects no text on ${screen}`, async (t) => {
    const page = await show(t, dynamic("late") + named("fixed", 64), "", settings);
    const top = async () => (await page.locator(".code:not(.listings)").boundingBox()).y + (await page.evaluate(() => scrollY));
    const before = await top();
    const line = page.locator(".pane.before .cm-line", { hasText: "store i8 0, ptr addrspace(3) @late" });
    await line.hover({ position: { x: 40, y: 8 } });
    const { x, y } = await line.boundingBox();
    await page.mouse.down();
    await page.waitForTimeout(600);
    await page.mouse.move(x + 41, y + 8);
    await page.mouse.up();
    await button(page, /^Kernel late/).waitFor();
    assert.equal(await page.evaluate(() => getSelection().toString()), "");
    assert.equal(await top(), before);
  });
}

test("an example's launch-time LDS does not carry over to pasted IR", async (t) => {
  const page = await open(t, site.url, [site]);
  await openExample(page, "Dynamic LDS");
  await paste(page, dynamic("mine"));
  await button(page, /^Kernel mine/).waitFor();
  await eventually(() => page.getByLabel("Launch-time LDS").first().inputValue(), "");
  await settled(page);
  assert.doesNotMatch(await page.locator(".card").first().textContent(), /✓/);
});

test("launch figures that a paste cleared can be kept", async (t) => {
  const page = await show(t, dynamic("old"));
  await type(page, "Launch-time LDS", "8k");
  await paste(page, dynamic("new"));
  await click(page, "Keep them");
  await see(page, ".card", "8,192 bytes");
});

const promises = async (page) => (await editor(page).textContent()).split("!amdgpu.no.fine.grained.memory").length - 1;

for (const [how, clickTwice] of Object.entries({
  "at a hand's pace": (button) => button.dblclick({ delay: 20 }),
  "before the page is drawn anew": (button) => button.evaluate((button) => [button.click(), button.click()]),
})) {
  test(`two clicks ${how} apply one fix, and undo one`, async (t) => {
    const page = await show(t, withAtomics("k", 1) + withAtomics("other", 1), "selected-gpu=gfx90a");
    await comment(page, "mine");
    await clickTwice(page.locator("button:enabled", { hasText: "Apply fix" }).first());
    await settled(page);
    assert.equal(await promises(page), 1);
    await clickTwice(button(page, "Undo fix"));
    await settled(page);
    assert.equal(await promises(page), 0);
    assert.match(await editor(page).innerText(), /^; mine/);
  });
}

test("a fix is undone from outside the editor, by the key or by the button", async (t) => {
  const page = await show(t, withAtomics("k", 1), "selected-gpu=gfx90a");
  await click(page, "Apply fix");
  await eventually(() => promises(page), 1);
  await page.getByRole("tab", { name: "Occupancy" }).click(HOLD);
  await page.keyboard.press("ControlOrMeta+z");
  await eventually(() => promises(page), 0);
  await page.getByRole("tab", { name: "Atomics" }).click(HOLD);
  await click(page, "Apply fix");
  await click(page, "Undo fix");
  await eventually(() => promises(page), 0);
});

test("the Atomics card counts only the kernel in view", async (t) => {
  const page = await show(t, withAtomics("one", 1) + withAtomics("three", 3), "selected-gpu=gfx90a&kernel=one");
  await see(page, ".card .headline", "1 CAS loop");
  await search(page, /^Kernel/, "three");
  await see(page, ".card .headline", "3 CAS loops");
});

test("a GPU that the chosen LLVM lacks can be unticked", async (t) => {
  const page = await show(t, named("k", 64), "gpu=gfx942,gfx1170&llvm=main");
  await choose(page, "LLVM", "22");
  await see(page, ".refusal", "gfx1170");
  await search(page, "Choose GPUs", "gfx1170");
  await page.keyboard.press("Space");
  await page.locator(".refusal").waitFor({ state: "detached" });
  assert.deepEqual(await page.locator(".gpus tbody th button").allTextContents(), ["gfx942"]);
});

test("a launch figure's fault stands at its field, under the field's name", async (t) => {
  const page = await show(t, named("k", 64));
  await type(page, "Workgroup size", "many");
  await eventually(async () => (await page.locator(".refusal").textContent()).split(":")[0], "Workgroup size");
  await see(page, ".text-field:has([aria-invalid=true]) .problem", "many");
  await type(page, "Workgroup size", "1,024");
  await page.locator(".refusal").waitFor({ state: "detached" });
});

test("1,024 is a number", async (t) => {
  const page = await show(t, named("k", 64));
  await type(page, "Workgroup size", "1,024");
  await settled(page);
  assert.deepEqual(await page.locator(".refusal").allTextContents(), []);
  assert.match(await shared(page, "llc command"), /"1024,1024"/);
});

test("the GPU search knows products", async (t) => {
  const page = await show(t, named("k", 64));
  await search(page, /^GPU gfx/, "mi100");
  await see(page, ".card", "gfx908");
});

test("on a phone, a GPU's name and its answer are on screen together", async (t) => {
  const page = await show(t, named("k", 8252), "", PHONE);
  const row = page.locator(".gpus tbody tr").first();
  await row.locator("th").scrollIntoViewIfNeeded();
  for (const part of [row.locator("th"), row.getByText("yes"), row.getByText("≤").first()]) {
    const { x, width } = await part.boundingBox();
    assert.ok(x >= 0 && x + width <= 390, await part.textContent());
  }
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});

async function matrix(t) {
  const page = await open(t, site.url, [site], PHONE);
  await click(page, "Atomics matrix");
  return page;
}

test("the matrix keeps its row names in sight", async (t) => {
  const page = await matrix(t);
  await page.locator(".matrix tbody tr").first().locator(".cell").last().scrollIntoViewIfNeeded();
  const { x } = await page.locator(".matrix tbody th").first().boundingBox();
  assert.ok(x >= 0, `the name is at ${x} px`);
});

test("the matrix is one tab stop, and is walked with the arrow keys", async (t) => {
  const page = await matrix(t);
  await page.locator(".cell").first().focus();
  assert.equal(await page.locator('.cell:not([tabindex="-1"])').count(), 1);
  for (const key of [...Array(5).fill("ArrowRight"), "ArrowDown"]) await page.keyboard.press(key);
  assert.ok((await page.locator(".matrix tbody th").nth(1).boundingBox()).x >= 0);
  await page.keyboard.press("Enter");
  await see(page, ".pane.before", "fadd ptr addrspace(1) %p, double");
  await see(page, ".card", "gfx1201");
});
