// What is being typed in stays where it is, and the focus is never left nowhere.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { HOLD, button, click, eventually, fragment, named, openExample, paste, search, see, settled } from "./page-person.js";
import { DIST, browse, editor, kernel, lines, started } from "./support.js";

const open = await browse();
const pages = {};
const site = await serve(DIST, { pages });

const top = async (element) => (await element.boundingBox()).y;
/** Scrolling goes by whole pixels. */
const assertAt = async (element, place) => assert.ok(Math.abs((await top(element)) - place) <= 1, `it moved from ${place} to ${await top(element)}`);
const focused = (page) => page.evaluate(() => document.activeElement.tagName);
const example = (name) => readFileSync(`static/examples/${name}.ll`, "utf8");

test("an argument's field stays put while the findings above it come and go", async (t) => {
  const page = await open(t, site.url + fragment(example("ragged-size"), "tab=run"), [site], { viewport: { width: 1280, height: 700 } });
  const field = page.getByLabel("n (i32)");
  await field.click(HOLD);
  const before = await top(field);
  await field.pressSequentially("768", { delay: 40 });
  await see(page, ".card:not(.stale)", "No bank conflict");
  await assertAt(field, before);
  await field.press("Backspace");
  await see(page, ".card:not(.stale)", "uninitialized read");
  await assertAt(field, before);
});

test("the line being typed in stays put when lowering adds code above it", async (t) => {
  const filler = lines(40, (at) => `  %v${at} = add i32 ${at}, 1`);
  const ir = `define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n${filler}\n  atomicrmw and ptr addrspace(1) %p, i32 1 monotonic\n${filler.replaceAll("%v", "%w")}\n  ret void\n}`;
  const page = await open(t, site.url + fragment(ir, "unfold=true&line=42"), [site]);
  const line = editor(page).locator(".cm-line", { hasText: "atomicrmw" });
  await line.click({ position: { x: 5, y: 8 }, ...HOLD });
  await page.keyboard.press("End");
  await page.keyboard.press("Home");
  for (let column = 0; column < "atomicrmw ".length; column++) await page.keyboard.press("ArrowRight");
  await settled(page);
  const before = await top(line);
  await page.keyboard.type("n");
  await see(page, ".pane.after", "cmpxchg");
  await assertAt(line, before);
});

test("a demo's editor stays put when its text breaks, and when it no longer fits", async (t) => {
  pages["/host"] = `<!doctype html><title>Host</title><script type="module" src="ldscope.js"></script><ldscope-demo panels="summary,ir,table"><pre>${kernel(8252)}</pre></ldscope-demo>`;
  const page = await open(t, `${site.url}host`, [site]);
  const demo = await started(page.locator("ldscope-demo"));
  await editor(demo).getByText("8252", { exact: true }).dblclick();
  await page.keyboard.type("9");
  await see(demo, ".card", "9 bytes");
  const before = await top(editor(demo));
  for (const [keys, shown] of [["9999", ".banner.error"], ["?", ".refusal"]]) {
    await page.keyboard.type(keys, { delay: 40 });
    await demo.locator(shown).first().waitFor();
    await assertAt(editor(demo), before);
  }
});

test("the panes open on the kernel in view", async (t) => {
  const body = (name) => `define amdgpu_kernel void @${name}() {\n${lines(30, (at) => `  %v${at} = add i32 ${at}, 1`)}\n  ret void\n}\n`;
  const page = await open(t, site.url + fragment(lines(12, (at) => named(`k${at}`, 64)) + body("plain") + body("last"), "kernel=plain"), [site]);
  await settled(page);
  const isInSight = async () => {
    const [pane, line] = await Promise.all([page.locator(".pane.before").boundingBox(), editor(page).locator(".cm-line", { hasText: "@plain" }).boundingBox()]);
    return line.y >= pane.y && line.y + line.height <= pane.y + pane.height;
  };
  await eventually(isInSight, true);
});

test("the focus has a place after Delete, Undo fix and a cell of the matrix", async (t) => {
  const page = await open(t, site.url, [site]);
  await paste(page, named("alpha", 8));
  await openExample(page, "Slower since LLVM 19");
  await click(page, "Apply fix");
  await click(page, "Undo fix");
  await eventually(() => editor(page).evaluate((element) => element === document.activeElement), true);
  await click(page, "Recent");
  await click(page, "Delete");
  await eventually(() => button(page, "Undo").evaluate((element) => element === document.activeElement), true);
  await page.keyboard.press("Escape");
  await click(page, "Atomics matrix");
  await page.locator(".cell").first().press("Enter");
  await page.locator(".playground").waitFor();
  await eventually(() => focused(page), "BUTTON");
});

test("each of two accesses on one line can be chosen", async (t) => {
  const ir = `@tile = addrspace(3) global [4096 x i32] poison
define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="64,64" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [32 x i32], ptr addrspace(3) @tile, i32 %id
  %to = getelementptr [2 x i32], ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @tile, i32 2048), i32 %id
  call void @llvm.memcpy.p3.p3.i32(ptr addrspace(3) align 4 %to, ptr addrspace(3) align 4 %from, i32 4, i1 false)
  ret void
}`;
  const page = await open(t, site.url + fragment(ir, "tab=run"), [site]);
  for (const kind of ["write", "read"]) {
    await page.getByRole("combobox", { name: "Access" }).selectOption({ label: `${kind} of tile, line 6` });
    await see(page, ".details p:has(+ .banks)", new RegExp(`\\b${kind}\\b`));
  }
});

test("a product of a lesser chip stays that chip", async (t) => {
  const page = await open(t, site.url + fragment(named("k", 64), "vgprs=8&sgprs=8"), [site]);
  for (const [product, waves] of [["RX 580", 8], ["R9 Fury X", 10]]) {
    await search(page, /^GPU gfx/, product);
    await see(page, ".card", `of ${waves} waves per SIMD`);
    await see(page, ".card", "LDS on gfx803");
  }
});
