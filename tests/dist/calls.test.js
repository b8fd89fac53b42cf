// `run` and `analyzeFiles` in a browser: their workers, downloads, progress and cancelling.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { DIST, browse, editor, started } from "./support.js";

const open = await browse();

/** Lane n stores to the word at `n × stride`, where the first argument points at the stride. */
const STRIDED = `@tile = addrspace(3) global [4096 x i32] poison
define amdgpu_kernel void @k(ptr addrspace(1) %stride, i32 %extra) "amdgpu-flat-work-group-size"="64,64" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %words = load i32, ptr addrspace(1) %stride
  %step = add i32 %words, %extra
  %index = mul i32 %lane, %step
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %index
  store i32 1, ptr addrspace(3) %p
  ret void
}`;
const ENDLESS = "define amdgpu_kernel void @k() {\n  br label %loop\nloop:\n  br label %loop\n}";

/** A page with the module as `ldscope`, and the wasm files that it has asked for. */
async function host(t, body = "") {
  const site = await serve(DIST, { pages: { "/host": `<!doctype html><title>Host</title>${body}` } });
  const page = await open(t, `${site.origin}/host`, [site]);
  await page.evaluate(async () => void (globalThis.ldscope = await import("/ldscope.js")));
  return { page, modules: () => site.requests.filter((path) => path.endsWith(".wasm")) };
}

test("run takes numbers and buffers, and downloads only the engine", async (t) => {
  const { page, modules } = await host(t);
  const ways = (extra) =>
    page.evaluate(
      async ([ir, extra]) => (await globalThis.ldscope.run(ir, { gpu: ["gfx942"], args: [Int32Array.of(32), extra] })).gpus[0].ways,
      [STRIDED, extra],
    );
  assert.deepEqual([await ways(0), await ways(1)], [32, 1]);
  assert.deepEqual(modules(), ["/ldscope-engine_bg.wasm"]);
});

test("run loads the module for machine code when it meets inline assembly", async (t) => {
  const { page, modules } = await host(t);
  const ir = STRIDED.replace("store i32 1, ptr addrspace(3) %p", 'call void asm sideeffect "ds_write_b32 $0, $1", "v,v"(ptr addrspace(3) %p, i32 %lane)');
  const report = await page.evaluate((ir) => globalThis.ldscope.run(ir, { gpu: ["gfx942"], args: [Int32Array.of(32), 0] }), ir);
  assert.deepEqual([report.complete, report.gpus[0].ways], [true, 32]);
  assert.deepEqual(modules(), ["/ldscope-engine_bg.wasm", "/ldscope-machine_bg.wasm"]);
});

test("run and analyzeFiles name what is wrong with a call", async (t) => {
  const { page } = await host(t);
  const errors = await page.evaluate((ir) => {
    const { analyzeFiles, run } = globalThis.ldscope;
    const calls = [run(ir, { workgroups: 0 }), run(ir, { args: { n: 1 } }), run(ir, { gpu: ["gfx9999"] }), analyzeFiles(["k.s"]), analyzeFiles([], { llvm: "7" })];
    return Promise.all(calls.map((call) => call.then(() => "accepted", String)));
  }, STRIDED);
  ["workgroups", "args", "gfx9999", "path and data", "llvm"].forEach((word, at) => assert.match(errors[at], new RegExp(`^TypeError.*${word}`)));
});

test("a run holds up no analysis, and a signal ends it", async (t) => {
  const { page } = await host(t);
  const outcome = await page.evaluate(async (ir) => {
    const { analyze, run } = globalThis.ldscope;
    const job = new AbortController();
    await run(ir, { max_steps: 10 });
    const endless = run(ir, { max_steps: 2 ** 50, signal: job.signal }).catch((error) => error.name);
    const { kernels } = await analyze(ir);
    job.abort();
    return [kernels[0].name, await endless, (await run(ir, { max_steps: 10 })).complete];
  }, ENDLESS);
  assert.deepEqual(outcome, ["k", "AbortError", false]);
});

test("a run that waits its turn is aborted at once, and takes a Map and an ArrayBuffer", async (t) => {
  const { page } = await host(t);
  const outcome = await page.evaluate(
    async ([endless, strided]) => {
      const { run } = globalThis.ldscope;
      const jobs = [new AbortController(), new AbortController()];
      await run(endless, { max_steps: 10 });
      const [ahead, waiting] = jobs.map(({ signal }) => run(endless, { max_steps: 2 ** 50, signal }).catch((error) => error.name));
      await new Promise(requestAnimationFrame);
      jobs[1].abort();
      const name = await waiting;
      jobs[0].abort();
      await ahead;
      const args = new Map([[0, Int32Array.of(8).buffer], [1, 0]]);
      return [name, (await run(strided, { gpu: ["gfx942"], args })).gpus[0].ways];
    },
    [ENDLESS, STRIDED],
  );
  assert.deepEqual(outcome, ["AbortError", 8]);
});

test("a demo marks what its run finds, until an edit cures it", async (t) => {
  const ir = STRIDED.replace("%lane, %step", "%lane, 32");
  const { page } = await host(t, `<ldscope-demo gpu="gfx942" panels="ir,summary"><pre>${ir}</pre></ldscope-demo>`);
  const demo = await started(page.locator("ldscope-demo"));
  assert.match(await demo.locator(".sign-conflict").getAttribute("title"), /32-way bank conflict on gfx942/);
  await editor(demo).getByText("32", { exact: true }).dblclick();
  await page.keyboard.type("33");
  await (await started(demo)).locator(".sign-conflict").waitFor({ state: "detached" });
});

test("of a large library only parts are read, with progress, and a damaged file stops no other", async (t) => {
  const { page, modules } = await host(t);
  const { report, progress, size } = await page.evaluate(async (bytes) => {
    const library = Uint8Array.from(bytes);
    // Far past what wasm could hold of one file.
    const padded = new File([library, ...Array(8).fill(new Blob([new Uint8Array(16 << 20)]))], "library.so");
    const progress = [];
    const files = [padded, { path: "cut.hsaco", data: library.subarray(0, 40) }];
    const report = await globalThis.ldscope.analyzeFiles(files, { onProgress: ({ done }) => progress.push(done) });
    return { report, progress, size: padded.size + 40 };
  }, [...readFileSync("tests/builds/library.so")]);
  assert.ok(report.gpus.some(({ gpu, kernels }) => gpu === "gfx90a" && kernels.some((kernel) => kernel.vgpr_spills > 0)));
  assert.match(JSON.stringify(report.diagnostics.filter(({ severity }) => severity !== "note")), /cut\.hsaco/);
  assert.deepEqual([progress[0], progress.at(-1)], [0, size]);
  assert.deepEqual(modules(), ["/ldscope-machine_bg.wasm"]);
});
