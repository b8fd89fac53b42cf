// Settings stay with the piece of work, and the kernel, that they were given for.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { HOLD, button, choose, click, comment, eventually, fragment, named, openFile, openRecent, paste, recent, search, see, settled, type } from "./page-person.js";
import { DIST, browse, editor } from "./support.js";

const open = await browse();
const site = await serve(DIST);
const field = (page, label) => page.getByLabel(label, { exact: true }).first();
const row = (page, text) => page.locator(".kernels tbody tr", { hasText: text });

const indexed = (name) => `define amdgpu_kernel void @${name}(i32 %index) "amdgpu-flat-work-group-size"="1,1" {
  %low = and i32 %index, 15
  %slot = getelementptr i32, ptr addrspace(3) @slots, i32 %low
  store i32 0, ptr addrspace(3) %slot
  ret void
}
`;

async function folder(t) {
  const page = await open(t, site.url, [site]);
  await page.getByLabel("Open folder").setInputFiles("tests/builds/triton");
  await row(page, "gfx1100").getByRole("button").click(HOLD);
  await see(page, ".card", /LDS on gfx1100.*Fits/);
  return page;
}

test("a paste names the options that it clears", async (t) => {
  const page = await open(t, site.url + fragment(named("old", 64)), [site]);
  await choose(page, "Strategy", "module");
  await paste(page, named("new", 128));
  await see(page, ".notice", "cleared: Strategy");
  await button(page, /^More$/).waitFor();
});

test("each kernel has its own arguments", async (t) => {
  const ir = `@slots = addrspace(3) global [8 x i32] poison\n${indexed("one")}${indexed("two")}`;
  const page = await open(t, site.url + fragment(ir, "tab=run&kernel=one"), [site]);
  await type(page, "index (i32)", "9");
  await see(page, ".card", "overrun");
  for (const [kernel, value] of [["two", ""], ["one", "9"]]) {
    await search(page, /^Kernel/, kernel);
    await button(page, `Kernel ${kernel}`).waitFor();
    await eventually(() => field(page, "index (i32)").inputValue(), value);
  }
});

test("a Triton kernel runs on its own GPU, in its own waves, with no fault", async (t) => {
  const page = await folder(t);
  await page.getByRole("tab", { name: "Run" }).click(HOLD);
  await see(page, ".details", "in waves of 32 on gfx1100.");
  await see(page, ".details", "No race");
});

test("in a folder, a row has the launch that was typed for it, and the options last", async (t) => {
  const page = await folder(t);
  await choose(page, "LLVM", "22");
  await type(page, "Launch-time LDS", "70000");
  await see(page, ".card", "Does not fit");
  await row(page, "gfx1100").getByText("DOES NOT FIT").waitFor();
  await row(page, "gfx942").getByRole("button").click(HOLD);
  await see(page, ".card", /LDS on gfx942.*Fits/);
  await button(page, "More (1 set)").waitFor();
  await page.reload();
  await row(page, "gfx1100").getByText("DOES NOT FIT").click(HOLD);
  await eventually(() => field(page, "Launch-time LDS").inputValue(), "70000");
  assert.deepEqual(await recent(page), ["triton"]);
});

test("an undone edit has the compiler's figures, and its folder after a reload", async (t) => {
  const page = await folder(t);
  await editor(page).focus();
  await page.keyboard.type(" ");
  await see(page, ".caption", "no longer apply");
  await page.keyboard.press("ControlOrMeta+z");
  await see(page, ".card", "Registers, as compiled");
  await recent(page);
  await page.reload();
  await see(page, ".kernels tr.selected", "gfx1100");
});

test("a link to IR that is under Recent leaves that entry's name and options", async (t) => {
  const page = await open(t, site.url, [site]);
  await openFile(page, "mine.ll", named("k", 64));
  await see(page, ".card", "64 bytes");
  await type(page, "VGPRs", "200");
  await page.evaluate((hash) => (location.hash = hash), fragment(named("k", 64)));
  await eventually(() => field(page, "VGPRs").inputValue(), "");
  await openRecent(page, "mine.ll");
  await eventually(() => field(page, "VGPRs").inputValue(), "200");
});

test("a reload straight after typing in a long text keeps the last keys", async (t) => {
  const page = await open(t, site.url, [site]);
  await openFile(page, "large.ll", named("k", 64) + `; ${"filler ".repeat(140)}\n`.repeat(3000));
  await see(page, ".card", "64 bytes");
  await comment(page, "last keys");
  await page.reload();
  await see(page, ".pane.before", "; last keys");
});

test("work is stored after the browser has closed the database", async (t) => {
  const page = await open(t, site.url, [site]);
  await settled(page);
  await page.evaluate(() => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...given) {
      IDBDatabase.prototype.transaction = transaction;
      this.close();
      return this.transaction(...given);
    };
  });
  await paste(page, named("kept", 64));
  await eventually(() => recent(page), ["kept"]);
});

test("kernels are found by a whole name, and GPUs by a whole product", async (t) => {
  const names = ["_Z4gemmILi256ELi128EEvPf", "_Z4gemmILi256ELi256EEvPf", "_Z4gemmILi64ELi64EEvPf"];
  const page = await open(t, site.url + fragment(names.map((name, at) => named(name, 100 + at)).join("")), [site]);
  await settled(page);
  for (const [text, bytes] of [["gemm<256, 256", 101], ["void gemm<256, 128>(float*)", 100], [names[2], 102]]) {
    await search(page, /^Kernel/, text);
    await see(page, ".card", `${bytes} bytes`);
  }
  await search(page, /^GPU gfx/, "Radeon RX 7900 XTX");
  await see(page, ".card", "LDS on gfx1100");
});

test("a run whose module did not download can be tried again", async (t) => {
  const page = await open(t, `${site.url}#tool=matrix`, [site], { expected: /ERR_FAILED/ });
  await page.route("**/ldscope-machine_bg.wasm", (route) => route.abort(), { times: 1 });
  await page.evaluate((hash) => (location.hash = hash), fragment(readFileSync("tests/dist/debug/tile.ll", "utf8"), "tab=run"));
  await click(page, "Try again");
  await see(page, ".card", "32-way bank conflict");
});
