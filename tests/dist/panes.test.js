// The two panes under real keys and a real pointer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { DIST, browse, editor, kernel } from "./support.js";

const open = await browse();
const site = await serve(DIST);
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

/** Its changes start far above the kernel, and its text ends far below. */
const MODULE = [
  lines(60, (n) => `@v${n} = addrspace(3) global i32 poison`),
  `define void @helper() {\n${lines(60, (n) => `  store i32 0, ptr addrspace(3) @v${n}`)}\n  ret void\n}`,
  kernel(64).replace("  ret", "  call void @helper()\n  ret"),
  lines(200, (n) => `!${n} = !{i32 ${n}}`),
].join("\n");

async function paste(t, text) {
  const page = await open(t, site.url, [site], { permissions: ["clipboard-read", "clipboard-write"] });
  await page.locator('main[aria-busy="false"]').waitFor();
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await editor(page).press("Control+a");
  await editor(page).press("Control+v");
  return page;
}

/** Waits until a line with this text lies within a pane's frame. */
const inView = (page, side, text) =>
  page.waitForFunction(
    ([side, text]) => {
      const pane = document.querySelector(`.pane.${side}`);
      const line = [...pane.querySelectorAll(".cm-line")].find(({ textContent }) => textContent.includes(text));
      const [inner, outer] = [line?.getBoundingClientRect(), pane.getBoundingClientRect()];
      return line && outer.top <= inner.top && inner.bottom <= outer.bottom;
    },
    [side, text],
  );

test("after a paste, the panes open on the kernel's first change", async (t) => {
  const page = await paste(t, MODULE);
  await inView(page, "after", "define amdgpu_kernel void @k()");
  await inView(page, "before", "define amdgpu_kernel void @k()");
});

test("after a paste that cannot be read, the editor opens on the fault", async (t) => {
  const page = await paste(t, MODULE.replace("store i8", "stor i8"));
  await inView(page, "before", "stor i8");
});

test("one undo takes a paste back", async (t) => {
  const page = await paste(t, MODULE);
  await inView(page, "after", "define amdgpu_kernel void @k()");
  await editor(page).press("Control+z");
  await editor(page).filter({ hasNotText: "@helper" }).filter({ hasText: "addrspace(3)" }).waitFor();
});

test("nothing follows the cursor while the pointer is held", async (t) => {
  const page = await paste(t, kernel(64));
  await inView(page, "after", "@llvm.amdgcn.kernel.k.lds");
  await page.locator(".pane.before .cm-line", { hasText: "ret void" }).hover();
  await page.mouse.down();
  await page.waitForTimeout(200);
  assert.equal(await page.locator(".is-selected", { hasText: "ret void" }).count(), 0);
  await page.mouse.up();
  await page.locator(".pane.after .is-selected", { hasText: "ret void" }).waitFor();
});

test("typing beside a gap or a fold changes nothing but what is typed", async (t) => {
  const text = kernel(64).replace("  ret", `${lines(16, (n) => `  ; ${n}`)}\n  ret`);
  const page = await paste(t, text);
  await page.locator(".pane.before .fold").waitFor();
  const expected = text.split("\n");
  for (const line of [0, 1, 2, 5, 18, 20]) {
    await page.locator(".pane.before .cm-line", { hasText: new RegExp(`^${expected[line].replace(/[()[\]{}]/g, "\\$&")}$`) }).click();
    await page.keyboard.press("End");
    await page.keyboard.type(" ; a b", { delay: 30 });
    expected[line] += " ; a b";
  }
  await editor(page).press("Control+Home");
  await page.keyboard.type("; a b\n", { delay: 30 });
  await editor(page).press("Control+a");
  await editor(page).press("Control+c");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), ["; a b", ...expected].join("\n"));
});
