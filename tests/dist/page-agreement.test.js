// After any sequence of steps, all that the page shows or exports is the command line's answer for
// the settings on screen. `SEED` tries another sequence, and `LDSCOPE` names another binary.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { choose, click, comment, dynamic, eventually, named, openFile, paste, search, see, settled, type } from "./page-person.js";
import { DIST, browse, editor } from "./support.js";

const LDSCOPE = process.env.LDSCOPE ?? "target/debug/ldscope";
const SEEDS = process.env.SEED ? [Number(process.env.SEED)] : [1, 2, 3];
const STEPS = 14;

const open = await browse();
const site = await serve(DIST);

const example = (name) => readFileSync(`static/examples/${name}.ll`, "utf8");
const MODULES = [example("hybrid"), example("missing-barrier") + dynamic("launched"), example("transpose") + named("large", 70_000)];
const BUILD = ["tests/builds/hip/kernels.ll", "tests/builds/hip/kernels.s"];
const FIELDS = { "Launch-time LDS": "--dynamic-lds", "Workgroup size": "--workgroup-size", VGPRs: "--vgprs" };
const MENUS = { Strategy: "--strategy", LLVM: "--llvm" };

/** mulberry32 */
function picker(seed) {
  return (choices) => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return choices[((mixed ^ (mixed >>> 14)) >>> 0) % choices.length];
  };
}

const ACTIONS = {
  paste: (page, pick) => paste(page, pick(MODULES)),
  async open(page, pick) {
    await openFile(page, "opened.ll", pick(MODULES));
    await see(page, ".caption", "opened.ll");
  },
  async "open a build"(page) {
    await page.getByLabel("Open files").setInputFiles(BUILD);
    await see(page, ".caption", "kernels.ll. Registers");
  },
  edit: (page) => comment(page, "mine"),
  undo: (page) => editor(page).press("ControlOrMeta+z"),
  async "choose a kernel"(page, pick) {
    await click(page, /^Kernel/);
    await page.locator("#kernels .menu-item").first().waitFor();
    await pick(await page.locator("#kernels .menu-item").all()).click();
  },
  "choose a GPU": (page, pick) => search(page, /^GPU gfx/, pick(["gfx942", "gfx950", "gfx1100", "RX 580"])),
  "choose an option": (page, pick) => choose(page, ...pick([["Strategy", "module"], ["Strategy", "table"], ["LLVM", "22"]])),
  "type a launch": (page, pick) => type(page, ...pick([["Launch-time LDS", "40k"], ["Workgroup size", "128"]])),
  reload: (page) => page.reload(),
};

async function exported(page, item) {
  await click(page, "Share");
  await click(page, item);
  await see(page, ".notice", "Report copied");
  await click(page, "Dismiss");
  return page.evaluate(() => navigator.clipboard.readText());
}

async function downloaded(page, item) {
  await click(page, "Share");
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, item)]);
  return readFileSync(await download.path(), "utf8");
}

/** The flags for what the controls show, and the GPUs of the table, by a product where the processor does not tell the chip. */
async function onScreen(page) {
  const flags = [];
  for (const [label, flag] of Object.entries(FIELDS)) {
    const value = await page.getByLabel(label, { exact: true }).first().inputValue();
    if (value) flags.push(flag, value);
  }
  for (const [label, flag] of Object.entries(MENUS)) flags.push(flag, await page.locator("#more label", { hasText: label }).locator("select").inputValue());
  const rows = page.locator(".results .gpus tbody tr");
  const gpus = (await rows.locator("th button").allTextContents()).map((gpu) => (gpu === "gfx803" ? "polaris10" : gpu));
  const inView = (await rows.evaluateAll((all) => all.map((row) => row.matches(".selected")))).indexOf(true);
  const kernel = await page.locator('[popovertarget="kernels"] .name').first().textContent();
  return { flags, gpus, inView, kernel, rows, isCompiled: (await page.locator(".caption").textContent()).includes("are the compiler’s") };
}

/** The page's report is on a text, which has no name. */
const withoutFiles = (report) => JSON.parse(JSON.stringify(report, (key, value) => (["builds", "build", "file"].includes(key) ? undefined : value)));

async function assertAgrees(page) {
  await see(page, ".card", "LDS on");
  await settled(page);
  await eventually(() => page.locator(".card.stale").count(), 0);
  const { flags, gpus, inView, kernel, rows, isCompiled } = await onScreen(page);
  const input = await downloaded(page, "Download the input IR");
  const ldscope = (command, ...rest) => spawnSync(LDSCOPE, [command, ...(isCompiled ? BUILD : ["-"]), ...flags, ...rest], { input, encoding: "utf8" }).stdout;
  const report = JSON.parse(ldscope("report", "--gpu", gpus.join(), "--format", "json"));

  const json = JSON.parse(await exported(page, "as JSON"));
  const markdown = await exported(page, "as Markdown");
  assert.deepEqual(withoutFiles(json), withoutFiles(report));
  if (!isCompiled) {
    const expected = ldscope("report", "--gpu", gpus.join(), "--format", "markdown");
    assert.equal(markdown.slice(0, expected.length), expected);
  }

  const { name } = report.kernels.find((it) => it.display_name === kernel);
  const usages = report.gpus.map(({ kernels }) => kernels.find((it) => it.name === name));
  const number = (value) => value.toLocaleString("en");
  const cards = (await page.locator(".card").allTextContents()).join("\n");
  const { total_bytes, fits, residency } = usages[inView];
  if (total_bytes > 0) assert.match(cards, new RegExp(`LDS on ${report.gpus[inView].gpu}.*${number(total_bytes)} bytes`));
  assert.equal(/Does not fit/.test(cards), fits === false);
  if (fits) assert.match(cards, new RegExp(`Occupancy\\D*${residency.hardware_occupancy} of \\d+ waves`));
  for (const [at, usage] of usages.entries()) {
    const cells = await rows.nth(at).locator("td").allTextContents();
    if (usage.fits && usage.allocated_bytes !== null) assert.ok(cells.some((cell) => cell.includes(number(usage.allocated_bytes))), `${gpus[at]}: ${cells}`);
    assert.equal(cells[0].startsWith("NO"), usage.fits === false);
  }

  const checked = JSON.parse(ldscope("check", "--gpu", gpus[inView], "--kernel", name, "--format", "json"));
  for (const code of ["lds-race", "lds-out-of-bounds", "lds-uninitialized-read", "lds-bank-conflict"]) {
    const isFound = checked.diagnostics.some((it) => it.code === code && it.severity !== "note");
    assert.equal(new RegExp(`(error|warning) \`${code}\``).test(markdown), isFound, code);
  }
  assert.equal(/Found/.test(cards), checked.diagnostics.some(({ code }) => /^lds-(race|out-of|uninit)/.test(code)));
}

for (const seed of SEEDS) {
  test(`the page is the command line's answer after each step of sequence ${seed}`, async (t) => {
    const page = await open(t, site.url, [site], { permissions: ["clipboard-read", "clipboard-write"] });
    const [pick, taken] = [picker(seed), []];
    await settled(page);
    while (taken.length < STEPS) {
      taken.push(pick(Object.keys(ACTIONS)));
      await ACTIONS[taken.at(-1)](page, pick);
      await assertAgrees(page).catch((error) => {
        t.diagnostic(`after: ${taken.join(", ")}`);
        throw error;
      });
    }
  });
}
