// The two panes under real keys and a real pointer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { fragment, see } from "./page-person.js";
import { DIST, browse, editor, kernel, lines } from "./support.js";

const open = await browse();
const site = await serve(DIST);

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

for (const [width, height] of [[390, 500], [1920, 1080]]) {
  test(`the first change stays in view when a run's findings open the folds above it, at ${width} px`, async (t) => {
    const ir = `@tile = external addrspace(3) global [0 x i32]
define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="64,64" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr [32 x i32], ptr addrspace(3) @tile, i32 %lane
${lines(8, (n) => `${lines(12, (m) => `  %v${n}.${m} = add i32 %lane, ${m}`)}\n  store volatile i32 %v${n}.0, ptr addrspace(3) %row`)}
${lines(12, (n) => `  %old${n}.0 = atomicrmw nand ptr addrspace(1) %out, i32 1 monotonic`)}
  ret void
}`;
    const page = await open(t, site.url + fragment(ir, "dynamic-lds=8k"), [site], { viewport: { width, height } });
    await see(page, ".card", "bank conflict");
    await page.locator(".pane.before").scrollIntoViewIfNeeded();
    await see(page, ".pane.before", "%v6.11");
    await inView(page, "before", "%old0.0");
  });
}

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
