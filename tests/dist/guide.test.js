// The guide, and the recipe for a book of one's own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { temporaryFolder } from "../../scripts/programs.js";
import { CLAIMS } from "./guide-claims.js";
import { DIST, browse, doc, editor, figure, recipe, started } from "./support.js";

const open = await browse();
const site = await serve(DIST, { under: "/some/path/" });
const names = readdirSync("docs").filter((file) => file.endsWith(".md") && file !== "SUMMARY.md").map((file) => file.slice(0, -3));
const htmlFile = (name) => `${name === "README" ? "index" : name}.html`;
const built = (name) => readFileSync(join(DIST, "guide", htmlFile(name)), "utf8");

/** Each demo's IR unless it has a `src`, and the diagnostic that it is there to show if its heading names one. */
function demosIn(name) {
  return [...doc(name).matchAll(/^<!-- demo(?: src=|.*\n+```llvm\n([^]*?)^```)/gm)].map(({ 1: ir, index }) => {
    const heading = doc(name).slice(0, index).match(/^#+ .*/gm).at(-1);
    return { ir, code: name === "diagnostics" ? heading.match(/`(.+)`/)?.[1] : undefined };
  });
}

/** Waits until the text that a reader sees in a demo matches. */
async function shows(demo, pattern) {
  const text = async () => (await demo.locator(".demo").innerText()).replace(/\s+/g, " ");
  for (let tries = 0; tries < 200 && !pattern.test(await text()); tries++) await demo.page().waitForTimeout(50);
  assert.match(await text(), pattern);
}

for (const name of names) {
  test(`${name}.md is in the guide, and its demos show what it says`, async (t) => {
    assert.ok(doc("SUMMARY").includes(`(${name}.md)`), "SUMMARY.md lists it");
    const page = await open(t, `${site.url}guide/${htmlFile(name)}`, [site]);
    const demos = await page.locator("ldscope-demo").all();
    assert.equal(demos.length, doc(name).match(/^<!-- demo/gm)?.length ?? 0);

    for (const [index, { ir, code }] of demosIn(name).entries()) {
      const demo = await started(demos[index]);
      assert.equal(await demo.evaluate((element) => element.querySelector("pre")?.textContent), ir);
      if (code) assert.ok((await demo.locator(".demo").textContent()).includes(code), `the demo shows ${code}`);
      else assert.deepEqual(await demo.locator(".banner.error").allTextContents(), []);
      if (!code) assert.ok(CLAIMS[name]?.[index], `guide-claims.js has demo ${index + 1}`);
      for (const [words, pattern, act] of code ? [] : CLAIMS[name][index]) {
        assert.ok(doc(name).replace(/\s+/g, " ").includes(words), `the page says: ${words}`);
        await act?.(demo);
        await shows(demo, pattern);
      }
    }
  });
}

test("every link within the guide leads to a file, and to a heading that it has", () => {
  const broken = names.flatMap((name) => {
    const [main] = built(name).match(/<main>[^]*<\/main>/);
    return [...main.matchAll(/<(?:a [^>]*?href|img [^>]*?src)="(?!https?:)([^"#]*)(?:#([^"]*))?"/g)].flatMap(([, file, id]) => {
      const path = join(DIST, "guide", file || htmlFile(name));
      return existsSync(path) && (!id || readFileSync(path, "utf8").includes(`id="${id}"`)) ? [] : `${name}.md: ${file}#${id}`;
    });
  });
  assert.deepEqual(broken, []);
});

test("the guide leads to the page, and to no loopback address", async (t) => {
  for (const name of names) assert.doesNotMatch(built(name), /href="http:\/\/(127\.|localhost)/, name);
  const page = await open(t, `${site.url}guide/stack.html`, [site]);
  await page.getByRole("link", { name: "Open ldscope" }).click();
  await page.waitForURL(`${site.url}index.html`);
});

test("the guide takes over the page's theme", async (t) => {
  const page = await open(t, `${site.url}guide/stack.html`, [site], { colorScheme: "light" });
  const scheme = async () => (await started(page.locator("ldscope-demo").first())).locator(".demo").evaluate((box) => getComputedStyle(box).colorScheme);
  assert.equal(await scheme(), "light");
  await page.goto(site.url);
  for (const theme of ["auto", "light"]) await page.getByRole("button", { name: `Theme: ${theme}` }).click();
  await page.goto(`${site.url}guide/stack.html`);
  assert.equal(await scheme(), "dark");
});

test("keys typed in a demo are not taken for the book's shortcuts", async (t) => {
  const page = await open(t, `${site.url}guide/index.html`, [site]);
  const text = editor(await started(page.locator("ldscope-demo")));
  await text.press("Control+Home");
  await text.pressSequentially("; s/?");
  await text.press("ArrowRight");
  assert.match(await text.innerText(), /^; s\/\?@tile/);
  assert.equal(page.url(), `${site.url}guide/index.html`);
});

test("the mdBook recipe works", async (t) => {
  const book = temporaryFolder();
  const [head, chapter] = recipe("mdBook");
  const files = { "book.toml": "", "theme/head.hbs": head, "src/SUMMARY.md": "- [Demo](part/demo.md)", "src/part/demo.md": chapter };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(book, path)), { recursive: true });
    writeFileSync(join(book, path), text);
  }
  cpSync(DIST, join(book, "src/ldscope"), { recursive: true });
  execFileSync(".tools/bin/mdbook", ["build", book], { stdio: "pipe" });

  const server = await serve(join(book, "book"));
  const page = await open(t, `${server.url}part/demo.html`, [server]);
  await figure(await started(page.locator("ldscope-demo")), "gfx1100", "9,216");
});
