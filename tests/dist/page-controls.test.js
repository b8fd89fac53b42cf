// The page does what the user asks and nothing else, on a wide screen and on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { HOLD, button, choose, click, dynamic, eventually, fragment, named, openExample, paste, search, see, settled, type } from "./page-person.js";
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

test("the kernel search keeps the focus, takes Enter and ends with its menu", async (t) => {
  const page = await show(t, ["scan", "scale_rows", "scale", "sort"].map((name, index) => named(name, 100 + index)).join(""));
  await search(page, /^Kernel/, "scale");
  await see(page, ".card", "102 bytes");
  await paste(page, named("one", 8) + named("two", 16));
  await click(page, /^Kernel/);
  await eventually(() => page.locator("#kernels .name").allTextContents(), ["one", "two"]);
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

for (const [screen, settings] of [["a wide screen", {}], ["a phone", PHONE]]) {
  test(`a click in another kernel selects no text on ${screen}`, async (t) => {
    const page = await show(t, dynamic("late") + named("fixed", 64), "", settings);
    const top = async () => (await page.locator(".code").boundingBox()).y + (await page.evaluate(() => scrollY));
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

test("a double click applies one fix, and the undo key works outside the editor", async (t) => {
  const page = await show(t, withAtomics("k", 1) + withAtomics("other", 1), "selected-gpu=gfx90a");
  const promises = async () => (await editor(page).textContent()).split("!amdgpu.no.fine.grained.memory").length - 1;
  await button(page, "Apply fix").dblclick({ delay: 20 });
  await settled(page);
  assert.equal(await promises(), 1);
  await page.getByRole("tab", { name: "Occupancy" }).click(HOLD);
  await page.keyboard.press("ControlOrMeta+z");
  await eventually(promises, 0);
  await page.getByRole("tab", { name: "Atomics" }).click(HOLD);
  await click(page, "Apply fix");
  await click(page, "Undo fix");
  await eventually(promises, 0);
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
  await page.locator(".refusal").waitFor({ state: "detached" });
  assert.deepEqual(await page.locator(".gpus tbody th button").allTextContents(), ["gfx942"]);
});

test("a launch figure's fault stands at its field, and 1,024 is a number", async (t) => {
  const page = await show(t, named("k", 64));
  await type(page, "Workgroup size", "many");
  await see(page, ".text-field:has([aria-invalid=true]) .problem", "many");
  await see(page, ".refusal", "Workgroup size: ");
  await type(page, "Workgroup size", "1,024");
  await page.locator(".refusal").waitFor({ state: "detached" });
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

test("the matrix keeps its row names in sight, and is walked with the arrow keys", async (t) => {
  const page = await open(t, site.url, [site], PHONE);
  await click(page, "Atomics matrix");
  assert.equal(await page.locator('.cell:not([tabindex="-1"])').count(), 1);
  await page.locator(".cell").first().focus();
  for (const key of [...Array(5).fill("ArrowRight"), "ArrowDown"]) await page.keyboard.press(key);
  assert.ok((await page.locator(".matrix tbody th").nth(1).boundingBox()).x >= 0);
  await page.keyboard.press("Enter");
  await see(page, ".pane.before", "fadd ptr addrspace(1) %p, double");
  await see(page, ".card", "gfx1201");
});
