// What is shared is what is shown. web/src/page/snippets/tests.rs checks the same for random
// states.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { HOLD, click, dynamic, eventually, fragment, named, newTab, openExample, paste, see, settled, shared, type } from "./page-person.js";
import { DIST, browse } from "./support.js";

const open = await browse();
const pages = {};
const site = await serve(DIST, { pages });

const SHOWN = [".card", ".gpus tbody tr", ".stages [aria-pressed=true]", "[role=tab][aria-selected=true]"];
const screen = (root) => Promise.all(SHOWN.map((selector) => root.locator(selector).allTextContents()));

async function host(page, html) {
  pages["/host"] = `<!doctype html><title>Host</title>${html}`;
  return newTab(page, `${site.url}host`);
}

test("a reload, the link, both snippets and a demo's own link show the same screen", async (t) => {
  const page = await open(t, site.url, [site]);
  const atomic = readFileSync("static/examples/tour.ll", "utf8");
  await paste(page, atomic.replace("4200 x", "42000 x"));
  await click(page, "Show all GPUs");
  await page.locator(".gpus").getByRole("button", { name: "gfx1250", exact: true }).click(HOLD);
  await click(page.locator(".stages"), "LDS lowering");
  await page.getByRole("tab", { name: "Occupancy" }).click(HOLD);
  await see(page, ".card", /gfx1250.*Fits/);
  await settled(page);
  const shown = await screen(page);
  const [link, element, iframe] = [await shared(page, "Link"), await shared(page, "Element"), await shared(page, "Iframe")];

  await page.reload();
  await eventually(() => screen(page), shown);
  const linked = await newTab(page, link);
  await eventually(() => screen(linked), shown);
  const framed = (await host(page, iframe)).frameLocator("iframe");
  await eventually(() => screen(framed), shown);
  const embedded = await host(page, element);
  await eventually(() => screen(embedded), shown);
  const returned = await newTab(page, await embedded.getByRole("link", { name: "Open in ldscope" }).getAttribute("href"));
  await eventually(() => screen(returned), shown);
});

test("the iframe of an atomics example has its verdicts and warnings", async (t) => {
  const page = await open(t, site.url, [site]);
  await openExample(page, "Slower since LLVM 19");
  const frame = (await host(page, await shared(page, "Iframe"))).frameLocator("iframe");
  await see(frame, ".card", "CAS loop");
  await frame.getByRole("tab", { name: "Notes" }).click(HOLD);
  await see(frame, ".diagnostic", "warning");
});

test("the element snippet has no line at which Markdown would end it", async (t) => {
  const page = await open(t, site.url, [site]);
  const text = `\n; *one* <b>\n\n  \n${named("k", 64)}\n`;
  await paste(page, text);
  const snippet = await shared(page, "Element");
  assert.doesNotMatch(snippet, /^\s*$/m);
  assert.equal(await (await host(page, snippet)).locator("ldscope-demo > pre").textContent(), text);
});

test("a copied command names its release, and stops at the pass in view", async (t) => {
  const page = await open(t, site.url, [site]);
  await settled(page);
  assert.match(await shared(page, "opt command"), /atomic-expand/);
  await click(page.locator(".stages"), "LDS lowering");
  await settled(page);
  assert.match(await shared(page, "opt command"), /\bopt-22 .*=amdgpu-lower-module-lds$/);
});

test("a copied command carries the launch, or says what it leaves out", async (t) => {
  const page = await open(t, site.url + fragment(dynamic("k"), "workgroup-size=128&dynamic-lds=8k"), [site]);
  await settled(page);
  assert.match(await shared(page, "llc command"), /not count launch-time LDS.*"128,128"/s);
});

test("a copied command expands the atomics of an optnone function, as the page does", async (t) => {
  const ir = "define amdgpu_kernel void @k(ptr addrspace(1) %p) noinline optnone {\n  atomicrmw nand ptr addrspace(1) %p, i32 1 monotonic\n  ret void\n}";
  const page = await open(t, site.url + fragment(ir), [site]);
  await see(page, ".pane.after", "cmpxchg");
  assert.match(await shared(page, "opt command"), / -atomic-expand$/);
});

test("the calculator has an address, which Share gives", async (t) => {
  const page = await open(t, site.url, [site]);
  await click(page, "LDS calculator");
  await type(page, "LDS size", "8252");
  await see(page, ".tool tbody tr", "9,216");
  const link = await shared(page, "Link");
  assert.equal(new URL(link).hash, new URL(page.url()).hash);
  await see(await newTab(page, link), ".tool tbody tr", "9,216");
  await page.bringToFront();
  await page.evaluate(() => history.back());
  await page.locator(".playground").waitFor();
});

test("the matrix keeps its switches through a reload and a link", async (t) => {
  const page = await open(t, site.url, [site]);
  await click(page, "Atomics matrix");
  await page.getByLabel("no fine-grained memory").click(HOLD);
  await see(page, ".cell", "global_atomic_fmax_x2");
  await page.reload();
  await see(page, ".cell", "global_atomic_fmax_x2");
  await see(await newTab(page, await shared(page, "Link")), ".cell", "global_atomic_fmax_x2");
});
