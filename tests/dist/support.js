// What the tests of dist/ share.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after } from "node:test";
import { launch } from "../../scripts/browser.js";

/** The site under test. `DIST` names another build of it. */
export const DIST = process.env.DIST ?? "dist";

export const kernel = (bytes) => `@tile = addrspace(3) global [${bytes} x i8] poison
define amdgpu_kernel void @k() {
  store i8 0, ptr addrspace(3) @tile
  ret void
}`;

export const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

export const doc = (name) => readFileSync(`docs/${name}.md`, "utf8");

/** The fenced blocks under one heading of docs/recipes.md. */
export function recipe(heading) {
  const section = doc("recipes").split(/^## /m).find((text) => text.startsWith(`${heading}\n`));
  return [...section.matchAll(/^(`{3,})\w+\n(.*?)^\1$/gms)].map((match) => match[2]);
}

/**
 * Starts a browser for this file's tests, and returns a function that opens a URL in a fresh
 * profile. A test fails if its page logs an error that is not `expected`, or asks for anything outside `servers`.
 */
export async function browse() {
  const browser = await launch();
  after(() => browser.close());
  return async (t, url, servers, { expected, ...settings } = {}) => {
    const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...settings });
    const page = await context.newPage();
    page.setDefaultTimeout(Number(process.env.TIMEOUT_MS ?? 30_000));
    const faults = [];
    const isOutside = ({ origin }) => !servers.some((server) => server.origin === origin);
    await context.route(isOutside, (route) => (faults.push(`asked for ${route.request().url()}`), route.abort()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      const fault = `${message.text()} (${message.location().url})`;
      if (message.type() === "error") faults.push(fault);
    });
    t.after(async () => {
      await context.close();
      // The browser asks for the icon by itself.
      assert.deepEqual(faults.filter((fault) => !fault.includes("/favicon.ico") && !expected?.test(fault)), []);
    });
    await page.goto(url);
    return page;
  };
}

/** Scrolls to a demo and waits for its answer. */
export async function started(demo) {
  await demo.scrollIntoViewIfNeeded();
  await demo.locator('.demo[aria-busy="false"]').waitFor();
  return demo;
}

/** Waits until a GPU's row in the table shows a figure. */
export const figure = (root, gpu, text) => root.locator(".gpus tbody tr", { hasText: gpu }).filter({ hasText: text }).waitFor();

export const editor = (root) => root.getByRole("textbox", { name: "LLVM IR" });
