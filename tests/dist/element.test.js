// `<ldscope-demo>` in the hands of a host page: moved, changed, laid out and cut off from its server.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { DIST, browse, editor, figure, kernel, started } from "./support.js";

const open = await browse();
const demo = (attributes = "", ir = kernel(8252)) => `<ldscope-demo gpu="gfx942,gfx1030" ${attributes}><pre>${ir}</pre></ldscope-demo>`;

async function host(t, body, settings) {
  const pages = { "/host": `<!doctype html><title>Host</title><script type="module" src="/ldscope.js"></script>${body}` };
  const site = await serve(DIST, { pages });
  return open(t, `${site.origin}/host`, [site], settings);
}

/** Edits a demo key by key, and picks a GPU and a strategy in it. */
async function workOn(element) {
  await editor(await started(element)).press("Control+Home");
  await editor(element).pressSequentially("; mine\n");
  await element.getByLabel("Strategy").selectOption("table");
  await element.locator(".gpus").getByRole("button", { name: "gfx1030" }).click();
  await element.locator("tr.selected", { hasText: "gfx1030" }).waitFor();
}

async function assertWorkIsKept(element) {
  assert.match(await editor(await started(element)).innerText(), /^; mine/);
  assert.equal(await element.getByLabel("Strategy").inputValue(), "table");
  assert.match(await element.locator(".gpus tr.selected").innerText(), /gfx1030/);
}

test("a demo keeps its edit and choices when it is moved, at once or later", async (t) => {
  const page = await host(t, `${demo('strategy="hybrid"')}<div id="other"></div>`);
  const element = page.locator("ldscope-demo");
  await workOn(element);
  await element.evaluate((demo) => document.getElementById("other").append(demo));
  await assertWorkIsKept(element);

  await element.evaluate(async (demo) => {
    demo.remove();
    await new Promise(requestAnimationFrame);
    demo.setAttribute("gpu", "gfx1030,gfx950");
    document.body.append(demo);
  });
  await assertWorkIsKept(element);
  await figure(element, "gfx950", "8,960");
  await element.getByRole("button", { name: "Reset" }).click();
  await editor(element).filter({ hasNotText: "mine" }).waitFor();
});

test("a change to one attribute leaves the reader's edit and other choices", async (t) => {
  const page = await host(t, demo('strategy="hybrid"'));
  const element = page.locator("ldscope-demo");
  await workOn(element);
  for (const change of [["theme", "dark"], ["page", "/elsewhere"], ["class", "wide"], ["gpu", "gfx1030,gfx950"]]) {
    await element.evaluate((demo, change) => demo.setAttribute(...change), change);
    await assertWorkIsKept(element);
  }
  await figure(element, "gfx950", "8,960");
  assert.match(await element.getByRole("link", { name: "Open in ldscope" }).getAttribute("href"), /^\/elsewhere#/);
});

test("only a new src replaces the text", async (t) => {
  const page = await host(t, demo('strategy="hybrid" src="/examples/encoding.ll"', ""));
  const element = page.locator("ldscope-demo");
  await workOn(element);
  await element.evaluate((demo) => demo.setAttribute("src", demo.getAttribute("src")));
  await assertWorkIsKept(element);
  await element.evaluate((demo) => demo.setAttribute("src", "/examples/tour.ll"));
  await editor(element).filter({ hasNotText: "mine" }).waitFor();
});

for (const [layout, wrap] of Object.entries({
  "a flex row": (demo) => `<div style="display: flex">${demo}</div>`,
  "a centred box": (demo) => `<div style="display: grid; place-items: center">${demo}</div>`,
  "a centred column": (demo) => `<div style="display: flex; flex-direction: column; align-items: center">${demo}</div>`,
  "a table cell": (demo) => `<table><tr><td>${demo}</table>`,
})) {
  test(`a demo has a width in ${layout}, and stays within a phone's`, async (t) => {
    const page = await host(t, wrap(demo()));
    await page.locator('.demo[aria-busy="false"]').waitFor();
    const width = async () => (await page.locator(".demo").boundingBox()).width;
    assert.ok((await width()) >= 800, `${await width()} px`);
    await page.setViewportSize({ width: 390, height: 800 });
    assert.ok(350 <= (await width()) && (await width()) <= 390, `${await width()} px`);
  });
}

for (const [name, value, right] of [["kernel", "gemm", "k"], ["selected-gpu", "gfx9999", "gfx1030"], ["theme", "night", "dark"]]) {
  test(`a wrong ${name} is named, with the right ones`, async (t) => {
    const page = await host(t, demo(`${name}="${value}"`));
    const alerts = await (await started(page.locator("ldscope-demo"))).getByRole("alert").allInnerTexts();
    assert.match(alerts.join(), new RegExp(`${name} cannot be "${value}". Use .*\\b${right}\\b`));
  });
}

for (const file of ["ldscope-web_bg.wasm", "ldscope-engine_bg.wasm",  "demo.js", "encoding.ll"]) {
  test(`a demo can try again after ${file} failed to download`, async (t) => {
    const page = await host(t, `<div style="height: 3000px"></div>${demo('src="/examples/encoding.ll"')}`, { expected: /ERR_FAILED/ });
    await page.route(`**/${file}`, (route) => route.abort(), { times: 1 });
    await page.locator("ldscope-demo").scrollIntoViewIfNeeded();
    await page.getByRole("button", { name: "Try again" }).click();
    await figure(page, "gfx1030", "");
  });
}

test("new content replaces the text, and a card opens a panel that the demo lacked", async (t) => {
  const page = await host(t, demo('panels="summary,ir"'));
  const element = await started(page.locator("ldscope-demo"));
  await element.evaluate((demo, ir) => (demo.firstChild.textContent = ir), kernel(3000));
  await element.locator(".card", { hasText: "3,000 bytes" }).click();
  await element.getByRole("tab", { name: "Bytes" }).waitFor();
});

test("Back returns to the reader's edit", async (t) => {
  const page = await host(t, demo());
  await editor(await started(page.locator("ldscope-demo"))).press("Control+Home");
  await editor(page).pressSequentially("; mine\n");
  await page.getByRole("button", { name: "Reset" }).waitFor();
  await page.goto(new URL("/notices.txt", page.url()).href);
  await page.goBack();
  await editor(page).filter({ hasText: "; mine" }).waitFor();
});

test("advice names no flag, and in a demo no control that only the page has", async (t) => {
  const endless = kernel(64).replace("  ret void", "  br label %loop\nloop:\n  br label %loop");
  const strided = readFileSync("static/examples/missing-barrier.ll", "utf8").replace(" !reqd_work_group_size !0", "");
  const page = await host(t, [endless, strided].map((ir) => `<ldscope-demo panels="run,occupancy" tab="run"><pre>${ir}</pre></ldscope-demo>`).join(""));
  let shown = "";
  for (const demo of await page.locator("ldscope-demo").all()) {
    shown += await (await started(demo)).locator(".details").innerText();
    await demo.getByRole("tab", { name: "Occupancy" }).click();
    shown += await demo.locator(".details", { hasText: "waves per SIMD" }).innerText();
  }
  assert.match(shown, /Give smaller sizes\..*is a guess/s);
  assert.doesNotMatch(shown, /--\w|raise the limit|Workgroup size|SGPRs\)/);
});
