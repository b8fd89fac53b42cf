// Measures dist/ in Chromium. Usage: node scripts/bench/browser.js
// `MODULE` names another 1,000-line module. Exits with 1 if a figure misses its target.
// docs/performance.md has the method.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { launch, serve } from "../browser.js";
import { STAGES, gzippedBytes } from "../download.js";
import { temporaryFolder } from "../programs.js";
import { quantile, result } from "./figures.js";
import { linked } from "./shapes.js";

/** @typedef {import("playwright-core").Page} Page */

const MODULE = process.env.MODULE ?? "scripts/bench/thousand-lines.ll";
const TRITON = { file: "static/examples/triton-matmul.ll", options: { gpu: ["gfx942"], dynamic_lds: "32k", workgroup_size: 512 } };
const KEYS = 41;
const SCROLLS = 60;

const site = await serve("dist", { pages: { "/blank": "<!doctype html><title>Blank</title>" } });
const browser = await launch();

/** @type {(times: number[]) => string} */
const spread = (times) => `${quantile(times).toFixed(1)} ms (95th percentile ${quantile(times, 0.95).toFixed(1)})`;

/** @type {(path?: string) => Promise<Page>} */
async function openPage(path = "") {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.goto(site.url + path);
  if (!path) await page.locator('main[aria-busy="false"] .gpus').waitFor();
  return page;
}

function measureSize() {
  for (const { name, files, target } of STAGES) {
    const bytes = gzippedBytes(files);
    result(bytes <= target, `loaded ${name}: ${(bytes / 1000).toFixed(0)} KB gzipped`);
  }
}

/**
 * How long llc takes for each GPU that it can compile the module for.
 * @type {(ir: string, gpus: string[]) => number[]}
 */
function llcTimes(ir, gpus) {
  // These attributes would win over -mcpu.
  const input = ir.replace(/"target-(cpu|features)"="[^"]*"/g, "");
  return gpus.flatMap((gpu) => {
    const start = performance.now();
    const { error, status, stderr } = spawnSync("llc-22", [`-mcpu=${gpu}`, "-o", "/dev/null"], { input, encoding: "utf8" });
    if (error) throw error;
    return status === 0 && !stderr.includes("not a recognized processor") ? [performance.now() - start] : [];
  });
}

/** @param {string} file */
async function measureReport(file) {
  const ir = readFileSync(file, "utf8");
  const page = await openPage("blank");
  const { times, gpus } = await page.evaluate(async ([module, ir]) => {
    // Without a worker the call runs on this thread, so no message is timed.
    Reflect.deleteProperty(globalThis, "Worker");
    /** @type {typeof import("../../static/ldscope.js")} */
    const { analyze } = await import(module);
    const { gpus } = await analyze(ir, { gpu: ["all"] });
    const times = [];
    for (let run = 0; run < 200; run++) {
      const start = performance.now();
      await analyze(ir, { gpu: ["all"] });
      times.push(performance.now() - start);
    }
    return { times: times.slice(100), gpus: gpus.map(({ gpu }) => gpu) };
  }, [`${site.url}ldscope.js`, ir]);
  await page.close();

  const llc = llcTimes(ir, gpus);
  const total = llc.reduce((sum, time) => sum + time, 0);
  const ratio = `${(total / quantile(times)).toFixed(0)} times as fast as llc on the ${llc.length} that it compiles for (${total.toFixed(0)} ms)`;
  result(quantile(times) <= 5, `${basename(file)}: report for ${gpus.length} GPUs in ${spread(times)}, ${ratio}`);
}

/** Times the first run in a fresh page, with the engine's download and compilation, and later ones. */
async function measureRun() {
  const input = { ir: readFileSync(TRITON.file, "utf8"), options: TRITON.options, module: `${site.url}ldscope.js` };
  /** @type {number[][]} */
  const pages = [];
  while (pages.length < 5) {
    const page = await openPage("blank");
    const times = await page.evaluate(async ({ ir, options, module }) => {
      /** @type {typeof import("../../static/ldscope.js")} */
      const { run } = await import(module);
      const times = [];
      while (times.length < 3) {
        const start = performance.now();
        if (!(await run(ir, options)).complete) throw new Error("the run did not reach the kernel's end");
        times.push(performance.now() - start);
      }
      return times;
    }, input);
    pages.push(times);
    await page.close();
  }
  const [first, later] = [quantile(pages.map(([time]) => time)), quantile(pages.flatMap((times) => times.slice(1)))];
  result(first <= 500, `${basename(TRITON.file)}: run in ${first.toFixed(0)} ms at first, and then in ${later.toFixed(0)} ms`);
}

/**
 * Does something, and times it from its event to the end of two frames: the next one, and the
 * first in which the lowered IR has changed and the page is no longer busy.
 * @param {Page} page
 * @param {"keydown" | "change"} type
 * @param {() => Promise<void>} act
 */
async function timeUpdate(page, type, act) {
  const watch = await page.evaluateHandle((type) => {
    const lowered = () => document.querySelector('[aria-label="Lowered IR"]')?.textContent;
    const before = lowered();
    const isUpdated = () => lowered() !== before && document.querySelector('main[aria-busy="false"]') !== null;
    /** @type {() => Promise<boolean>} Whether the next frame shows the update, once it is drawn. */
    const frame = () =>
      new Promise((resolve) =>
        requestAnimationFrame(() => {
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = ({ data }) => resolve(data);
          port2.postMessage(isUpdated());
        }),
      );
    /** @param {Event} event */
    async function measure({ timeStamp }) {
      let updated = await frame();
      const echo = performance.now() - timeStamp;
      while (!updated) {
        if (performance.now() - timeStamp > 30_000) throw new Error("the lowered IR did not change");
        updated = await frame();
      }
      return { echo, update: performance.now() - timeStamp };
    }
    /** @type {Promise<Event>} */
    const event = new Promise((resolve) => addEventListener(type, resolve, { capture: true, once: true }));
    return { times: event.then(measure) };
  }, type);
  await act();
  return watch.evaluate(({ times }) => times);
}

/** @type {(page: Page, file: string) => Promise<number>} */
async function openFile(page, file) {
  return (await timeUpdate(page, "change", () => page.locator('input[type="file"]:not([webkitdirectory])').setInputFiles(file))).update;
}

/**
 * Types in a comment on the first line, which the lowered IR repeats.
 * @type {(page: Page, keys: number) => Promise<{ echo: number, update: number }[]>}
 */
async function type(page, keys) {
  const editor = page.getByRole("textbox", { name: "LLVM IR" });
  await editor.press("Control+Home");
  await editor.press("End");
  await timeUpdate(page, "keydown", () => page.keyboard.press(";"));
  const times = [];
  for (let key = 0; key < keys; key++) {
    // A typist's pace, and out of step with the frames.
    await page.waitForTimeout(100 + (key % 17));
    times.push(await timeUpdate(page, "keydown", () => page.keyboard.press("x")));
  }
  return times;
}

/** @type {(page: Page) => Promise<number[]>} The gaps between frames that each scroll by 200 pixels. */
const scroll = (page) =>
  page.evaluate(async (count) => {
    const scroller = /** @type {Element} */ (document.querySelector(".pane.before .cm-scroller"));
    const stamps = [];
    while (stamps.length <= count) {
      await new Promise(requestAnimationFrame);
      stamps.push(performance.now());
      scroller.scrollTop += 200;
    }
    if (scroller.scrollTop === 0) throw new Error("the editor did not scroll");
    return stamps.map((stamp, index, all) => stamp - all[index - 1]).slice(1);
  }, SCROLLS);

/** @param {string} file */
async function measureTyping(file) {
  const page = await openPage();
  await openFile(page, file);
  const times = (await type(page, KEYS)).map(({ update }) => update);
  await page.close();
  result(quantile(times) <= 50, `${basename(file)}: key press to updated panes in ${spread(times)}`);
}

/** @param {string} file */
async function measureLarge(file) {
  const [name, times] = [basename(file), /** @type {number[]} */ ([])];
  while (times.length < 5) {
    const page = await openPage();
    times.push(await openFile(page, file));
    await page.close();
  }
  result(quantile(times) <= 1000, `${name}: opened and answered in ${quantile(times).toFixed(0)} ms`);

  const page = await openPage();
  await openFile(page, file);
  const keys = await type(page, 21);
  const echoes = keys.map(({ echo }) => echo);
  const panes = quantile(keys.map(({ update }) => update)).toFixed(0);
  result(quantile(echoes) <= 50, `${name}: a typed letter shows in ${spread(echoes)}, and the panes follow in ${panes} ms`);
  const gaps = await scroll(page);
  result(quantile(gaps) <= 34, `${name}: scrolling draws a frame every ${spread(gaps)}`);
  await page.close();
}

try {
  measureSize();
  await measureReport(MODULE);
  await measureTyping(MODULE);
  await measureRun();
  const large = join(temporaryFolder(), "linked.ll");
  writeFileSync(large, linked());
  await measureLarge(large);
} finally {
  await browser.close();
}
