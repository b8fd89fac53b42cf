// The page never loses work.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { button, click, comment, eventually, fragment, named, newTab, openExample, openFile, openRecent, paste, recent, see, type } from "./page-person.js";
import { DIST, browse, editor } from "./support.js";

const open = await browse();
const site = await serve(DIST, { pages: { "/blank": "<!doctype html><title>Blank</title>" } });
const [A, B] = [named("alpha", 1000), named("beta", 2000)];

async function withText(t, text, shows) {
  const page = await open(t, site.url, [site]);
  await paste(page, text);
  await see(page, ".card", shows);
  return page;
}

for (const closes of [true, false]) {
  test(`a paste in a second tab keeps the text of the first, which is ${closes ? "closed" : "open"}`, async (t) => {
    const first = await withText(t, A, "1,000 bytes");
    const second = await newTab(first, `${site.url}blank`);
    if (closes) await first.close();
    else await eventually(() => recent(first), ["alpha"]);
    await second.goto(site.url);
    await see(second, ".card", "1,000 bytes");
    await paste(second, B);
    await eventually(() => recent(second), ["beta", "alpha"]);
    await openRecent(second, "alpha");
    await see(second, ".card", "1,000 bytes");
  });
}

test("two tabs that edit one text each keep their own", async (t) => {
  const first = await withText(t, A, "1,000 bytes");
  const second = await newTab(first, site.url);
  await see(second, ".card", "1,000 bytes");
  await comment(second, "second");
  await first.bringToFront();
  await comment(first, "first");
  for (const [page, own, other] of [[first, "; first", "; second"], [second, "; second", "; first"]]) {
    await page.bringToFront();
    assert.ok((await editor(page).textContent()).includes(own));
    await page.reload();
    await see(page, ".pane.before", own);
    assert.ok(!(await editor(page).textContent()).includes(other));
  }
});

test("edited text is under Recent after a paste over it and a reload", async (t) => {
  const page = await withText(t, A, "1,000 bytes");
  await comment(page, "edited");
  await paste(page, B);
  await page.reload();
  await see(page, ".card", "2,000 bytes");
  await openRecent(page, "alpha");
  await see(page, ".pane.before", "; edited");
});

test("a reload keeps what was typed while storage was still busy", async (t) => {
  const page = await withText(t, A, "1,000 bytes");
  await recent(page);
  // Holds every write up, with a transaction that ends only as the page goes.
  await page.evaluate(() => {
    indexedDB.open("ldscope").onsuccess = ({ target }) => {
      const store = target.result.transaction("entries", "readwrite").objectStore("entries");
      const spin = () => (store.count().onsuccess = spin);
      spin();
    };
  });
  await comment(page, "late");
  await page.reload();
  await see(page, ".pane.before", "; late");
});

test("edits and reloads of one text leave one entry", async (t) => {
  const page = await withText(t, A, "1,000 bytes");
  for (const word of ["one", "two"]) {
    await comment(page, word);
    await recent(page);
    await page.reload();
    await see(page, ".pane.before", `; ${word}`);
  }
  assert.deepEqual(await recent(page), ["alpha"]);
});

for (const megabytes of [3, 6]) {
  test(`a ${megabytes} MB file comes back under its name, with its edits`, async (t) => {
    const page = await open(t, site.url, [site]);
    await openFile(page, "large.ll", A + `; ${"filler ".repeat(140)}\n`.repeat(1020 * megabytes));
    await see(page, ".card", "1,000 bytes");
    for (const word of ["one", "two"]) {
      await comment(page, word);
      await see(page, ".pane.after", `; ${word}`);
      assert.deepEqual(await recent(page), ["large.ll"]);
      await page.reload();
      await see(page, ".pane.before", `; ${word}`);
    }
    await see(await newTab(page, site.url), ".pane.before", "; two");
    assert.deepEqual(await recent(page), ["large.ll"]);
  });
}

test("a file with its options and a link are both reachable", async (t) => {
  const page = await open(t, site.url, [site]);
  await openFile(page, "mine.ll", A);
  await see(page, ".card", "1,000 bytes");
  await type(page, "VGPRs", "200");
  await page.evaluate((hash) => (location.hash = hash), fragment(B));
  await see(page, ".card", "2,000 bytes");
  await openRecent(page, "mine.ll");
  await eventually(() => page.getByLabel("VGPRs", { exact: true }).inputValue(), "200");
  await openRecent(page, "beta");
  await see(page, ".card", "2,000 bytes");
});

test("a double click on Delete removes one entry, and Undo brings it back", async (t) => {
  const page = await withText(t, A, "1,000 bytes");
  for (const [text, title] of [[B, "The hybrid strategy"], [null, "Thread trace"]]) {
    await openExample(page, title);
    if (text) await paste(page, text);
  }
  await click(page, "Recent");
  await button(page, "Delete").dblclick({ delay: 60 });
  await button(page, "Undo").waitFor();
  assert.deepEqual(await recent(await newTab(page, `${site.url}#tool=matrix`)), ["alpha"]);
  await page.bringToFront();
  await click(page, "Undo");
  await page.keyboard.press("Escape");
  await openRecent(page, "beta");
  await see(page, ".card", "2,000 bytes");
});

// Never change these records: browsers hold ones like them.
test("version 1's drafts and tab open whole, and a later version's are left alone", async (t) => {
  const page = await open(t, `${site.url}blank`, [site]);
  await page.evaluate(([a, b, c]) => {
    const draft = (stamp, fields, text) => localStorage.setItem(`ldscope:draft:${stamp}`, `v=1&${fields}&key=ldscope%3Adraft%3A${stamp}\n${text}`);
    draft("1700000000000-1", "title=alpha&gpu=gfx950%2Cgfx1030&vgprs=96&kernel=alpha&selected-gpu=gfx1030", a);
    draft("1700000005000-2", "title=beta", b);
    localStorage.setItem("ldscope:draft:1700000009000-3", "v=2\nlater");
    localStorage.setItem("ldscope:theme", "dark");
    sessionStorage.setItem("ldscope:tab", `v=1&title=gamma&selected-gpu=gfx90a\n${c}`);
  }, [A, B, named("gamma", 3000)]);
  await page.goto(site.url);
  await see(page, ".card", /gfx90a.*3,000 bytes/);
  await button(page, "Theme: dark").waitFor();
  assert.deepEqual(await recent(page), ["gamma", "beta", "alpha"]);
  assert.deepEqual(await page.evaluate(() => Object.keys(localStorage).sort()), ["ldscope:draft:1700000009000-3", "ldscope:theme"]);
  await openRecent(page, "alpha");
  await see(page, ".card", /gfx1030.*1,000 bytes/);
  assert.equal(await page.getByLabel("VGPRs", { exact: true }).inputValue(), "96");
  assert.deepEqual(await page.locator(".gpus tbody th button").allTextContents(), ["gfx950", "gfx1030"]);
});

const OPENS_A_FOLDER = { skip: process.env.FIREFOX && "Playwright cannot give Firefox a folder" };

test("a saved row that does not name its build, as the last release's do not, gets its own machine code", OPENS_A_FOLDER, async (t) => {
  const page = await open(t, site.url, [site]);
  await page.getByLabel("Open folder").setInputFiles("tests/builds/triton");
  await page.locator(".kernels tbody tr", { hasText: "gfx942" }).getByRole("button").click();
  await see(page, ".listing .cm-line", "ds_write");
  await recent(page);
  await page.goto(`${site.url}blank`);
  const removed = await page.evaluate(() => {
    const place = JSON.parse(sessionStorage.getItem("ldscope:place"));
    sessionStorage.setItem("ldscope:place", JSON.stringify({ ...place, fields: place.fields.replace("&build=1", "") }));
    return place.fields.includes("&build=1");
  });
  assert.ok(removed);
  await page.goto(site.url);
  await see(page, ".listing .cm-line", "ds_write");
});

test("text that cannot be stored gets a warning, and is not replaced without asking", async (t) => {
  const page = await open(t, site.url, [site]);
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await paste(page, A);
  await see(page, ".notice", "will not store");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await click(page, "Examples");
  await click(page, "Thread trace");
  await asked;
  await see(page, ".card", "1,000 bytes");
});
