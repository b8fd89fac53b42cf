// The source and the machine code, pasted assembly and logs, and the runs of the table of kernels.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { HOLD, button, click, comment, eventually, fragment, named, openExample, paste, search, see, settled, type } from "./page-person.js";
import { DIST, browse, editor, lines } from "./support.js";

const open = await browse();
const site = await serve(DIST);

const DEBUG = "tests/dist/debug";
const pane = (page, name) => page.getByRole("textbox", { name, exact: true });
const line = (page, name, text) => pane(page, name).locator(".cm-line", { hasText: text }).first();
const selected = (page, name, text) => pane(page, name).locator(".is-selected", { hasText: text }).first().waitFor();
const row = (page, text) => page.locator(".kernels tbody tr", { hasText: text });
const ranAll = (page) => see(page, ".checks", "Every kernel has been run");

async function opened(t, label, paths, kernel) {
  const page = await open(t, site.url, [site]);
  await page.getByLabel(label).setInputFiles(paths);
  if (kernel) await row(page, kernel).getByRole("button").click(HOLD);
  return page;
}

async function column(page, title) {
  const at = (await page.locator(".kernels thead th").allTextContents()).indexOf(title) + 1;
  const cells = (at) => page.locator(`.kernels tbody tr > :nth-child(${at})`).allTextContents();
  const [names, values] = [await cells(1), await cells(at)];
  return Object.fromEntries(names.map((name, index) => [name, values[index]]));
}

test("a conflict is on its source line, and a selection in one pane shows in the others", async (t) => {
  const page = await opened(t, "Open folder", DEBUG, "strided");
  await pane(page, "Source").locator('[data-finding^="32-way bank conflict"]', { hasText: "tile[ID * 32] =" }).waitFor();
  await pane(page, "Machine code").locator('[data-finding^="32-way bank conflict"]', { hasText: "ds_write" }).waitFor();

  await line(page, "Source", "= tile[(255 - ID)").click({ position: { x: 30, y: 8 }, ...HOLD });
  await selected(page, "LLVM IR", "load i32, ptr addrspace(3)");
  await selected(page, "Machine code", "ds_read_b32");
  await line(page, "Machine code", "ds_write_b32").click({ position: { x: 30, y: 8 }, ...HOLD });
  await selected(page, "Source", "tile[ID * 32] =");
  await selected(page, "LLVM IR", /store i32 .* addrspace\(3\)/);
  await line(page, "LLVM IR", "s.barrier()").click({ position: { x: 30, y: 8 }, ...HOLD });
  await selected(page, "Source", "s_barrier()");
  await selected(page, "Machine code", "s_barrier");
});

test("a wait names its operations, and shows them when it is selected", async (t) => {
  const page = await opened(t, "Open files", `${DEBUG}/tile.hsaco`, "strided");
  await see(page, ".card", "32-way bank conflict");
  await line(page, "Machine code", /s_waitcnt vmcnt\(0\).*; waits for \d+$/).click({ position: { x: 30, y: 8 }, ...HOLD });
  assert.match(await pane(page, "Machine code").locator(".is-related").textContent(), /global_load_dword/);
  await editor(page).waitFor({ state: "hidden" });
});

test("a fault under a guessed launch is no error in the machine code either", async (t) => {
  const page = await opened(t, "Open files", ["ll", "s"].map((form) => `tests/builds/hip/kernels.${form}`), "tiled");
  await see(page, ".card", "1 possible uninitialized read");
  const finding = pane(page, "Machine code").locator("[data-finding]", { hasText: "flat_load_sbyte" });
  assert.doesNotMatch(await finding.getAttribute("class"), /is-error/);
});

test("a race in a header opens that header", async (t) => {
  const page = await opened(t, "Open files", readdirSync(DEBUG).map((name) => join(DEBUG, name)), "racy");
  await see(page, ".card", "1 race");
  await pane(page, "Source").locator(".is-error", { hasText: "return values[255 - id]" }).waitFor();
  await page.getByRole("combobox", { name: "Source" }).selectOption({ label: "tile.hip" });
  await pane(page, "Source").locator(".is-error", { hasText: "values[ID] = out[ID]" }).waitFor();
  assert.equal(await page.locator(".kernels .footnotes .error").count(), 0, "source is no unreadable file");
});

test("a fault that only the machine code has leads to its instruction and its source", async (t) => {
  const page = await opened(t, "Open folder", DEBUG, "unawaited");
  await page.locator(".card", { hasText: "1 missing wait" }).click(HOLD);
  await click(page.locator(".details .diagnostic"), /^machine code line/);
  await selected(page, "Machine code", "v_add_u32");
  await selected(page, "Source", "value + 1");
  assert.equal(await page.locator(".pane.before .sign-error").count(), 0);
});

test("an edit keeps both panes where they are, and says that the machine code is the earlier one", async (t) => {
  const page = await opened(t, "Open folder", DEBUG, "strided");
  await line(page, "Machine code", "waits for").waitFor();
  await ranAll(page);
  await editor(page).focus();
  await page.keyboard.press("ControlOrMeta+Home");
  const before = await page.locator(".pane.before").boundingBox();
  await comment(page, "mine");
  await see(page, ".listing", "before the edit");
  await settled(page);
  assert.deepEqual(await page.locator(".pane.before").boundingBox(), before);
});

test("the table fills with each kernel's faults and conflicts, and no row moves", async (t) => {
  const page = await opened(t, "Open folder", DEBUG);
  await ranAll(page);
  assert.deepEqual(await column(page, "Faults"), { racy: "1", unawaited: "1", strided: "0" });
  assert.equal(await page.locator(".kernels tbody th").first().textContent(), "strided");
  assert.deepEqual(await column(page, "Conflicts %"), { racy: "0", unawaited: "0", strided: "97" });
  await click(page, "List those with faults");
  await see(page, ".kernels", "2 of 3 match");
});

test("a row's run has the arguments that were typed for its kernel", async (t) => {
  const ragged = readFileSync("static/examples/ragged-size.ll", "utf8");
  const page = await open(t, site.url + fragment(ragged + named("other", 8), "all-kernels=true&tab=run&kernel=fold"), [site]);
  await eventually(async () => (await column(page, "Faults")).fold, "1");
  await type(page, "n (i32)", "768");
  await see(page, ".card", "No bank conflict");
  await eventually(async () => (await column(page, "Faults")).fold, "0");
});

test("the table's runs can be stopped, and go on from there", async (t) => {
  const endless = (at) => `define amdgpu_kernel void @spin${at}() {\n  br label %loop\nloop:\n  br label %loop\n}`;
  const page = await open(t, site.url + fragment(lines(200, endless), "all-kernels=true"), [site]);
  await see(page, ".checks", /: [1-9]\d* of 200/);
  await click(page, "Stop");
  await see(page, ".checks", "Stopped after");
  await eventually(() => page.workers().length, 2);
  await click(page, "Go on");
  await see(page, ".checks", /: [1-9]\d* of 200/);
});

/** This one kernel of tests/builds/kernels.hip reads a tile that it never writes. */
const UNSOUND = /^tiled</;

/** Each build in tests/builds that is whole: a folder with several files, or one file. */
function wholeBuilds() {
  const all = readdirSync("tests/builds", { recursive: true }).map((name) => join("tests/builds", name));
  const compiled = all.filter((path) => /\.(s|co|so|dll|obj|hsaco|amdgcn|llir)$/.test(path) && !/cut-short|stopped/.test(path));
  const folders = new Set(compiled.map(dirname).filter((folder) => /hip|triton/.test(folder)));
  return [...[...folders].map((folder) => ["Open folder", folder]), ...compiled.map((file) => ["Open files", file])];
}

for (const [label, path] of wholeBuilds()) {
  test(`${path} opens with nothing typed, and no sound kernel has a fault`, async (t) => {
    const page = await opened(t, label, path);
    await see(page, ".caption b", /^(?!A first look)/);
    await settled(page);
    await see(page, ".card", "LDS on gfx");
    if ((await button(page, /^All kernels/).getAttribute("aria-expanded")) === "false" && (await button(page, /^All kernels/).isEnabled())) await click(page, /^All kernels/);
    if (await page.locator(".kernels").count()) {
      await ranAll(page);
      const faulty = Object.entries(await column(page, "Faults")).filter(([name, faults]) => parseInt(faults) && !UNSOUND.test(name));
      assert.deepEqual(faulty, []);
    }
    await eventually(() => page.locator(".card.stale").count(), 0);
    if (UNSOUND.test(await page.locator(".choices .name").first().textContent())) return;
    assert.doesNotMatch((await page.locator(".card .headline").allTextContents()).join(), /Found|Nothing ran|did not run|✕/);
  });
}

test("pasted assembly is answered and run, and an edit to a wait is a fault at its line", async (t) => {
  const page = await open(t, site.url, [site]);
  await paste(page, readFileSync(`${DEBUG}/tile.s`, "utf8"));
  await see(page, ".card", /LDS on gfx942.*Fits: 32,768 bytes/);
  await see(page, ".card", "32-way bank conflict");
  await line(page, "Machine code", "s_waitcnt vmcnt(0)").click({ position: { x: 30, y: 8 }, ...HOLD });
  await page.locator(".pane.before .is-selected", { hasText: "vmcnt(0)" }).click(HOLD);
  for (const key of ["End", "ArrowLeft", "Backspace", "1"]) await page.keyboard.press(key);
  await see(page, ".card", "1 missing wait");
  await page.locator(".pane.before .is-error", { hasText: "ds_write_b32" }).waitFor();
  await search(page, /^Kernel/, "racy");
  await see(page, ".card", "Fits: 1,024 bytes");
  await page.reload();
  await see(page, ".card", "1 race");
});

test("a pasted log is answered, for a GPU that is called a guess until it is chosen", async (t) => {
  const remarks = ["Function Name: k", "    TotalSGPRs: 20", "    VGPRs: 130", "    AGPRs: 0", "    ScratchSize [bytes/lane]: 0", "    Dynamic Stack: False", "    Occupancy [waves/SIMD]: 3", "    SGPRs Spill: 0", "    VGPRs Spill: 0", "    LDS Size [bytes/block]: 4096"];
  const page = await open(t, site.url, [site]);
  await paste(page, remarks.map((text) => `k.hip:3:1: remark: ${text} [-Rpass-analysis=kernel-resource-usage]\n`).join(""));
  await see(page, ".card", /LDS on gfx942.*4,096 bytes/);
  await see(page, ".card", "130 VGPRs");
  await see(page, ".caption", "is a guess");
  await search(page, /^GPU gfx/, "MI250");
  await see(page, ".card", /LDS on gfx90a.*4,096 bytes/);
  await see(page, ".caption", "no code to run");
});

test("a paste leaves none of the earlier text's marks", async (t) => {
  const page = await open(t, site.url + fragment(named("k", 64)), [site]);
  await page.locator(".pane.before .is-removed").waitFor();
  await paste(page, readFileSync(`${DEBUG}/tile.s`, "utf8"));
  await see(page, ".pane-title", "Assembly");
  assert.equal(await page.locator(".pane.before :is(.is-removed, .is-changed, .block)").count(), 0);
});

test("overloads and the variables of a template are told apart", async (t) => {
  const gemm = "4gemmILi256ELi256EEvPfS0_S0_";
  const tiles = ["6a_tile", "6b_tile"].map((name) => `@_ZZ${gemm}E${name}`);
  const ir = `${tiles.map((name) => `${name} = addrspace(3) global [4096 x i8] poison\n`).join("")}define amdgpu_kernel void @_Z${gemm}() {
${tiles.map((name) => `  store i8 0, ptr addrspace(3) ${name}\n`).join("")}  ret void
}
${named("_Z4scanPf", 8)}${named("_Z4scanPi", 16)}`;
  const page = await open(t, site.url + fragment(ir, "all-kernels=true"), [site]);
  await eventually(() => page.locator(".segment span").allTextContents(), ["a_tile", "b_tile"]);
  await eventually(async () => (await page.locator(".kernel-name").allTextContents()).sort(), ["gemm<256, 256>", "scan(float*)", "scan(int*)"]);
  await search(page, /^Kernel/, "scan(int*)");
  await see(page, ".card", "Fits: 16 bytes");
});

test("pasted source is told the command that makes the files to open", async (t) => {
  const page = await open(t, site.url, [site]);
  await paste(page, "__global__ void k() {}\n");
  await see(page, ".refusal", /open them together with it.*hipcc .* -g -S/);
  assert.deepEqual([await page.locator(".card").count(), await pane(page, "Lowered IR").textContent()], [0, ""]);
});

test("a weak wait is drawn as a timeline, which shows it mended after the edit", async (t) => {
  const page = await open(t, site.url, [site]);
  await openExample(page, "A wait that is too weak");
  const steps = () => page.locator(".timeline td.wraps").allTextContents();
  await eventually(async () => (await steps()).slice(0, 5), ["Copy", "Copy", "Wait for vmcnt(2)", "Barrier", "✕ Wave 0 reads first[255] too early"]);
  assert.equal(await page.locator(".timeline .early .let-down").count(), 1);
  await click(page.locator(".timeline .wait"), /^line/);
  await page.locator(".pane.before .is-selected").click(HOLD);
  await page.keyboard.press("End");
  for (let column = 0; column < ')", ""()'.length; column++) await page.keyboard.press("ArrowLeft");
  for (const key of ["Backspace", "1"]) await page.keyboard.press(key);
  await see(page, ".card", "No bank conflict");
  assert.deepEqual(await steps(), ["Copy", "Copy", "Wait for vmcnt(1)", "Barrier", "Read", "Wait for vmcnt(0)", "Barrier", "Read"]);
  assert.equal(await page.locator(".timeline .let-down").count(), 0);
});

test("only machine code loads its module, and inline assembly is machine code", async (t) => {
  const own = await serve(DIST);
  const modules = () => own.requests.filter((path) => path.endsWith(".wasm")).map((path) => path.match(/-(\w+)_bg/)[1]);
  const page = await open(t, own.url, [own]);
  await openExample(page, "A wait that is too weak");
  await see(page, ".card", "1 missing wait");
  assert.deepEqual(modules(), ["web", "engine"]);
  await paste(page, readFileSync(`${DEBUG}/tile.ll`, "utf8"));
  await search(page, /^Kernel/, "unawaited");
  await see(page, ".card", /It ran 2 of 2 LDS accesses/);
  assert.deepEqual(modules(), ["web", "engine", "machine"]);
});

test("the editor takes keys before the engine has loaded, and a failed download can be tried again", async (t) => {
  const page = await open(t, `${site.url}#tool=calculator`, [site], { expected: /ERR_FAILED/ });
  let resolve;
  const isTyped = new Promise((done) => (resolve = done));
  await page.route("**/ldscope-engine_bg.wasm", (route) => isTyped.then(() => route.abort()));
  await page.goto(site.url + "index.html");
  await editor(page).focus();
  await page.keyboard.type("; early\n", { delay: 15 });
  await see(page, ".pane.before", "; early");
  resolve();
  await see(page, ".refusal", "Your text is safe");
  await page.unroute("**/ldscope-engine_bg.wasm");
  await click(page, "Try again");
  await see(page, ".pane.after", "; early");
});
