// axe-core on each screen and panel of the page, and on a demo, in both themes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import axe from "axe-core";
import { serve } from "../../scripts/browser.js";
import { openExample } from "./page-person.js";
import { DIST, browse, editor, started } from "./support.js";

const open = await browse();
const site = await serve(DIST);

/** Returns a function that audits the page as it stands, and the serious faults found so far. */
async function auditor(page, root = "html") {
  await page.evaluate(axe.source);
  const faults = new Set();
  async function audit(state) {
    await page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
    const { violations } = await page.evaluate((root) => window.axe.run(root, { resultTypes: ["violations"] }), root);
    for (const { id, impact, nodes } of violations) {
      if (impact === "serious" || impact === "critical") faults.add(`${state}: ${id} at ${nodes[0].target}: ${nodes[0].failureSummary}`);
    }
  }
  return { audit, faults };
}

async function auditTabs(page, audit) {
  const tabs = await page.getByRole("tab").all();
  assert.ok(tabs.length > 1);
  for (const tab of tabs) {
    await tab.click();
    await audit(await tab.textContent());
  }
}

for (const colorScheme of ["light", "dark"]) {
  test(`the page has no serious fault in the ${colorScheme} theme`, async (t) => {
    const ir = deflateSync(readFileSync("static/examples/tour.ll")).toString("base64url");
    const page = await open(t, `${site.url}#v=1&ir=${ir}`, [site], { colorScheme });
    await page.locator(".gpus tbody tr").first().waitFor();
    const { audit, faults } = await auditor(page);
    await auditTabs(page, audit);

    for (const menu of ["Examples", "Share"]) {
      await page.getByRole("button", { name: menu }).click();
      await audit(menu);
      await page.keyboard.press("Escape");
    }

    await editor(page).press("Control+Home");
    await editor(page).pressSequentially("oops ");
    await page.locator(".refusal").waitFor();
    await audit("a syntax error");

    for (const screen of (await page.locator('nav[aria-label="Tools"] button').all()).slice(1)) {
      await screen.click();
      await page.locator("table:visible").first().waitFor();
      await audit(await screen.textContent());
    }
    assert.deepEqual([...faults], []);
  });

  test(`source, machine code and a timeline have no serious fault in the ${colorScheme} theme`, async (t) => {
    const page = await open(t, site.url, [site], { colorScheme });
    const { audit, faults } = await auditor(page);
    await page.getByLabel("Open folder").setInputFiles("tests/dist/debug");
    await page.getByRole("button", { name: "racy" }).click();
    await page.locator(".listing .is-error").first().waitFor();
    await audit("a build with its source");
    await openExample(page, "A wait that is too weak");
    await page.locator(".timeline").waitFor();
    await audit("a timeline");
    assert.deepEqual([...faults], []);
  });

  test(`a demo in the guide has no serious fault in the ${colorScheme} theme`, async (t) => {
    const page = await open(t, `${site.url}guide/index.html`, [site], { colorScheme });
    await started(page.locator("ldscope-demo"));
    const { audit, faults } = await auditor(page, "ldscope-demo");
    await audit("the first demo");
    assert.deepEqual([...faults], []);
  });
}
