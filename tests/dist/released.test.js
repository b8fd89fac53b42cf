// The JS API and the element as the first release had them. Every later release must pass unchanged.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { DIST, browse, editor, kernel, started } from "./support.js";

const { analyze, optimize } = await import(resolve(DIST, "ldscope.js"));
const IR = readFileSync("tests/released/small.ll", "utf8");
const usage = (report) => report.gpus[0].kernels[0];

test("each option of analyze has its effect, under both spellings", async () => {
  for (const [name, value, figure, expected] of [
    ["gpu", ["gfx950", "gfx600"], (report) => report.gpus.map(({ gpu }) => gpu).join(), "gfx950,gfx600"],
    ["llvm", "22", (report) => report.llvm, "22"],
    ["abi", "pal", (report) => report.abi, "pal"],
    ["strategy", "table", (report) => report.strategy, "table"],
    ["workgroup_size", 32, (report) => usage(report).occupancy, 4],
    ["dynamic_lds", "2k", (report) => usage(report).total_bytes, 10300],
    ["dynamic_lds", 2048, (report) => usage(report).total_bytes, 10300],
    ["vgprs", 128, (report) => usage(report).occupancy, 8],
    ["wave_size", 64, (report) => usage(report).residency.wave_size, 64],
    ["mode", "cu", (report) => usage(report).residency.mode, "cu"],
    ["asan", true, (report) => report.kernels[0].asan !== null, true],
  ]) {
    assert.notEqual(figure(await analyze(IR, { gpu: ["gfx1030"], [name]: null })), expected, name);
    for (const spelling of [name, name.replace("_", "-")]) {
      assert.equal(figure(await analyze(IR, { gpu: ["gfx1030"], [spelling]: value })), expected, spelling);
    }
  }
});

test("optimize takes its passes and their options", async () => {
  assert.match(await optimize(IR), /@llvm\.amdgcn\.kernel\.k\.lds/);
  assert.match(await optimize(IR, { passes: ["atomic-expand"], gpu: ["gfx1030"] }), /cmpxchg/);
  const sanitized = { asan: true, passes: ["amdgpu-sw-lower-lds", "amdgpu-lower-module-lds"] };
  assert.match(await optimize(IR, sanitized), /__asan_report_store1/);
  assert.doesNotMatch(await optimize(IR, { ...sanitized, asan_instrument_lds: false }), /__asan_report/);
});

test("failures keep their forms", async () => {
  await assert.rejects(analyze(IR, { stratgy: "table" }), { name: "TypeError", message: /stratgy/ });
  await assert.rejects(analyze(7), TypeError);
  const place = ({ code, severity, line, column }) => [code, severity, line, column].join();
  assert.equal(place((await analyze("define")).diagnostics[0]), "syntax,error,1,7");
  await assert.rejects(optimize("define"), (error) => error instanceof Error && place(error.diagnostic) === "syntax,error,1,7");
});

const open = await browse();

async function demoWith(t, attributes) {
  const body = `<script type="module" src="/ldscope.js"></script><ldscope-demo ${attributes}><pre>${kernel(8252)}</pre></ldscope-demo>`;
  const site = await serve(DIST, { pages: { "/host": `<!doctype html><title>Host</title>${body}` } });
  const demo = await started((await open(t, `${site.origin}/host`, [site])).locator("ldscope-demo"));
  assert.deepEqual(await demo.getByRole("alert").allInnerTexts(), []);
  return demo;
}

test("each attribute that is an option or a choice reaches the demo, and its link", async (t) => {
  const given = new URLSearchParams(
    "gpu=gfx1030,gfx1100&llvm=23&abi=mesa&strategy=module&dynamic-lds=1k&workgroup-size=64&vgprs=40&wave-size=64&mode=cu" +
      "&asan=true&asan-instrument-lds=false&kernel=k&selected-gpu=gfx1100",
  );
  const demo = await demoWith(t, Array.from(given, ([name, value]) => `${name}="${value}"`).join(" "));
  const link = new URLSearchParams((await demo.getByRole("link", { name: "Open in ldscope" }).getAttribute("href")).split("#")[1]);
  for (const [name, value] of given) assert.equal(link.get(name), value, name);
  assert.match(await demo.locator(".gpus tr.selected").innerText(), /gfx1100/);
});

test("so does each attribute of its looks and source", async (t) => {
  const panels = "summary,ir,table,bytes,strategies,occupancy,atomics,asan,stack,trace,notes";
  const looks = `panels="${panels}" readonly theme="dark" style="--ldscope-code-height: 100px"`;
  const demo = await demoWith(t, `${looks} src="/examples/tour.ll" page="/full"`);
  assert.equal(await editor(demo).getAttribute("aria-readonly"), "true");
  assert.doesNotMatch(await editor(demo).innerText(), /8252/);
  assert.equal(await demo.locator(".demo").evaluate((box) => getComputedStyle(box).colorScheme), "dark");
  assert.equal((await demo.locator(".before .cm-editor").boundingBox()).height, 100);
  assert.match(await demo.getByRole("link", { name: "Open in ldscope" }).getAttribute("href"), /^\/full#v=1&/);
});
