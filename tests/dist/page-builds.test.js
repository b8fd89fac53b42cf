// What builds leave behind, opened on the page, and a run of the kernel in view.
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { HOLD, button, click, comment, eventually, fragment, named, newTab, openExample, openFile, openRecent, recent, see, settled, shared, type } from "./page-person.js";
import { DIST, browse, editor } from "./support.js";

const open = await browse();
const site = await serve(DIST);

const rows = (page) => page.locator(".kernels tbody tr");
const cards = (page) => page.locator(".card").allTextContents();

async function opened(t, label, paths) {
  const page = await open(t, site.url, [site]);
  await page.getByLabel(label).setInputFiles(paths);
  await rows(page).first().waitFor();
  await settled(page);
  return page;
}

async function ran(page) {
  await page.locator(".card:not(.stale)", { hasText: "Run on" }).waitFor();
  return cards(page);
}

test("a Triton folder opens on its kernels, and a chosen one survives a reload and a link", async (t) => {
  const page = await opened(t, "Open folder", "tests/builds/triton");
  assert.equal(await rows(page).count(), 2);
  for (const gpu of ["gfx1100", "gfx942"]) {
    await rows(page).filter({ hasText: gpu }).getByRole("button").click(HOLD);
    await see(page, ".card", new RegExp(`LDS on ${gpu}.*Fits`));
    await see(page, ".kernels tr.selected", gpu);
  }
  await see(page, ".card", "No spills");
  await see(page, ".caption", "histogram.llir");
  const shown = await ran(page);
  await page.setViewportSize({ width: 390, height: 844 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  assert.deepEqual(await recent(page), ["triton"]);
  const link = await shared(page, "Link");

  await page.reload();
  await see(page, ".kernels tr.selected", "gfx942");
  await eventually(() => cards(page), shown);
  const linked = await newTab(page, link);
  await eventually(() => cards(linked), shown);
});

test("a folder can be dropped on the page", async (t) => {
  const page = await open(t, site.url, [site]);
  await settled(page);
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [resolve("tests/builds/triton")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await browser.send("Input.dispatchDragEvent", { type, x: 300, y: 400, data });
  await eventually(() => rows(page).count(), 2);
  assert.deepEqual(await recent(page), ["triton"]);
});

test("a library's kernels are filtered, sorted and chosen", async (t) => {
  const page = await opened(t, "Open files", "tests/builds/library.so");
  await see(page, ".card", /Spills \d+ VGPRs/);
  await editor(page).waitFor({ state: "hidden" });

  await type(page, "Filter", "gfx1100");
  await eventually(async () => (await rows(page).allTextContents()).every((row) => row.includes("gfx1100")), true);
  for (const arrow of ["▲", "▼"]) {
    await click(page.locator(".kernels thead"), /^LDS/);
    await button(page, `LDS ${arrow}`).waitFor();
  }
  const column = (await page.locator(".kernels thead th").allTextContents()).indexOf("LDS ▼") + 1;
  const sizes = async () => (await rows(page).locator(`> :nth-child(${column})`).allTextContents()).map((text) => Number(text.replace(/\D/g, "")));
  await eventually(sizes, (await sizes()).sort((a, b) => b - a));
  const [largest] = await sizes();
  assert.ok(largest > 0);
  await rows(page).first().getByRole("button").click(HOLD);
  await see(page, ".card", new RegExp(`LDS on gfx1100.*${largest.toLocaleString("en")} bytes`));
});

test("an edit drops the compiler's figures, and keeps both the files and the text", async (t) => {
  const page = await opened(t, "Open files", ["tests/builds/hip/kernels.ll", "tests/builds/hip/kernels.s"]);
  await see(page, ".card", "Registers, as compiled");
  await comment(page, "mine");
  await see(page, ".caption", "no longer apply");
  await page.locator(".card", { hasText: "Registers" }).waitFor({ state: "detached" });
  await page.reload();
  await see(page, ".pane.before", "; mine");
  await click(page, "Recent");
  await page.locator("#recent .menu-item").nth(1).click(HOLD);
  await see(page, ".card", "Registers, as compiled");
});

test("a damaged binary gets a message, and stays out of the editor", async (t) => {
  const page = await open(t, site.url + fragment(named("mine", 64)), [site]);
  await openFile(page, "cut.hsaco", "\x7fELF\x02\x01\x01\x40\0\0\0");
  await see(page, ".notice", "cut.hsaco");
  await see(page, ".pane.before", "@mine");
  await openExample(page, "Thread trace");
  await openRecent(page, "mine");
  await see(page, ".card", "64 bytes");
});

test("a module's own kernels are one step away", async (t) => {
  const page = await open(t, site.url + fragment(named("small", 64) + named("huge", 99_000)), [site]);
  await click(page, "All kernels (2)");
  await see(page, ".kernels tr.selected", "DOES NOT FIT");
  await click(page.locator(".kernels"), "small");
  await see(page, ".card", "Fits: 64 bytes");
});

test("a filter on a figure that IR does not give is no all-clear", async (t) => {
  const page = await open(t, site.url + fragment(named("one", 8) + named("two", 16)), [site]);
  await click(page, "All kernels (2)");
  await type(page, "Filter", "spills>0");
  await see(page, ".kernels .warning", "may miss kernels");
});

test("padding a tile takes its bank conflict away", async (t) => {
  const page = await open(t, site.url, [site]);
  await openExample(page, "A transpose with bank conflicts");
  await see(page, ".card", "32-way bank conflict");
  assert.equal(await page.locator(".banks .lost").count(), 62);
  await page.locator(".pane.before .cm-line", { hasText: "%row = type" }).click(HOLD);
  await page.keyboard.press("End");
  for (let column = 0; column < " x float] }".length; column++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("3");
  await see(page, ".card", "No bank conflict");
  assert.equal(await page.locator(".banks .lost").count(), 0);
});

test("a missing barrier is a race", async (t) => {
  const page = await open(t, site.url, [site]);
  await openExample(page, "A missing barrier");
  await see(page, ".card", "1 race");
  await see(page, ".details .diagnostic", "lds-race");
});

test("a run's argument can be changed", async (t) => {
  const ir = `@slots = addrspace(3) global [8 x i32] poison
define amdgpu_kernel void @k(i32 %index) {
  %slot = getelementptr i32, ptr addrspace(3) @slots, i32 %index
  store i32 0, ptr addrspace(3) %slot
  ret void
}`;
  const page = await open(t, site.url + fragment(ir, "tab=run&workgroup-size=64"), [site]);
  const index = page.getByLabel(/index \(i32\)/);
  for (const [value, answer] of [["7", "No bank conflict"], ["8", "Found 1 overrun"], ["x", "Nothing ran"], ["7", "No bank conflict"]]) {
    await index.press("ControlOrMeta+a");
    await index.pressSequentially(value);
    await see(page, ".card", answer);
  }
});
