// The built site as others host it: from a sub-path, from a second origin and in an iframe.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { serve } from "../../scripts/browser.js";
import { eventually } from "./page-person.js";
import { DIST, browse, doc, editor, figure, kernel, recipe, started } from "./support.js";

const open = await browse();
const CORS = { "Access-Control-Allow-Origin": "*" };
const UNDER = "/tools/v1/ldscope/";

/** The policy that the docs give for ldscope's files on that origin, or on the same one, on top of one that allows nothing. */
function documentedPolicy(origin) {
  const [same, other] = [...doc("embedding").matchAll(/`(script-src [^`]+; connect-src [^`]+)`/g)].map((match) => match[1]);
  return { "Content-Security-Policy": `default-src 'none'; ${origin ? other.replaceAll("ORIGIN", origin) : same}` };
}

const demo = (bytes, attributes = "") => `<ldscope-demo gpu="gfx1030" ${attributes}><pre>${kernel(bytes)}</pre></ldscope-demo>`;
const GAP = '<div style="height: 3000px"></div>';
// It uses the names and elements that a demo does, so a style that leaked out would show.
const OWN_CONTENT = '<div id="own" class="ldscope demo"><button class="link">Own</button><table class="gpus"><tr><td class="number">1</table></div>';

async function hostPage(body, headersFor = () => ({})) {
  const site = await serve(DIST, { under: UNDER, headers: CORS });
  const script = `<script type="module" src="${site.url}ldscope.js"></script>`;
  const pages = { "/post": `<!doctype html><title>Host</title>${script}${body}` };
  const host = await serve(DIST, { under: "/unused/", pages, headers: headersFor(site.origin) });
  return { site, host, url: `${host.origin}/post#section` };
}

const hostState = (page) =>
  page.evaluate(async () => ({
    url: location.href,
    history: history.length,
    storage: [localStorage.length, sessionStorage.length, document.cookie, await indexedDB.databases(), await caches.keys()],
    sheets: [document.styleSheets.length, document.adoptedStyleSheets.length],
    root: [document.documentElement, document.body].map((element) => element.getAttributeNames()),
    styles: [...document.querySelectorAll("#own, #own *")].map((element) => {
      const { color, backgroundColor, font, padding, border, display } = getComputedStyle(element);
      return [color, backgroundColor, font, padding, border, display];
    }),
  }));

test("demos from a second origin share their downloads and one worker, under the documented policy", async (t) => {
  const body = OWN_CONTENT + GAP + demo(8252) + demo(1000, 'strategy="table"') + GAP + demo(20000, "readonly");
  const { site, host, url } = await hostPage(body, documentedPolicy);
  const page = await open(t, url, [site, host]);
  const before = await hostState(page);
  assert.deepEqual(site.requests, [`${UNDER}ldscope.js`], "nothing more loads until a demo is in view");

  const demos = await page.locator("ldscope-demo").all();
  await figure(await started(demos[0]), "gfx1030", "9,216");
  await figure(await started(demos[1]), "gfx1030", "1,024");
  assert.equal(await demos[2].locator(".demo").count(), 0, "a demo far below has not started");
  await figure(await started(demos[2]), "gfx1030", "20,480");

  await editor(demos[0]).fill(kernel(3000));
  await figure(demos[0], "gfx1030", "3,072");
  await figure(demos[1], "gfx1030", "1,024");

  assert.equal(page.workers().length, 1);
  assert.equal(site.requests.filter((path) => path.endsWith(".wasm")).length, 2);
  assert.deepEqual(site.requests, [...new Set(site.requests)], "no file is asked for twice");
  assert.deepEqual(await hostState(page), before);
});

test("the JS API works from a second origin", async (t) => {
  const { site, host, url } = await hostPage("", documentedPolicy);
  const page = await open(t, url, [site, host]);
  const report = await page.evaluate(
    async ([module, ir]) => (await import(module)).analyze(ir, { gpu: ["gfx1030"] }),
    [`${site.url}ldscope.js`, kernel(8252).replace("@k", "@_Z4scanv")],
  );
  assert.equal(report.kernels[0].display_name, "scan");
  assert.equal(report.gpus[0].kernels[0].allocated_bytes, 9216);
});

test("without JavaScript the IR still shows", async (t) => {
  const { site, host, url } = await hostPage(demo(8252));
  const page = await open(t, url, [site, host], { javaScriptEnabled: false });
  assert.equal(await page.locator("pre").innerText(), kernel(8252));
});

test("the plain HTML recipe works under its policy", async (t) => {
  const pages = { "/": recipe("Plain HTML")[0] };
  const site = await serve(DIST, { under: "/ldscope/", pages, headers: documentedPolicy() });
  const page = await open(t, site.origin, [site]);
  await figure(await started(page.locator("ldscope-demo")), "gfx1100", "9,216");
  assert.equal(page.workers().length, 1);
});

test("the iframe form needs no script on the host and no CORS header", async (t) => {
  const site = await serve(DIST, { under: UNDER });
  const link = `${site.url}embed.html#v=1&amp;gpu=gfx1030&amp;ir=${deflateSync(kernel(8252)).toString("base64url")}`;
  const pages = { "/": `<iframe src="${link}" title="demo" width="100%" height="760"></iframe>` };
  const headers = { "Content-Security-Policy": `default-src 'none'; frame-src ${site.origin}` };
  const host = await serve(DIST, { under: "/unused/", pages, headers });
  const page = await open(t, host.origin, [site, host]);
  await figure(page.frameLocator("iframe"), "gfx1030", "9,216");
});

test("with its script, an iframe is as tall as its demo", async (t) => {
  const site = await serve(DIST, { under: UNDER });
  const link = `${site.url}embed.html#v=1&amp;gpu=gfx1030&amp;ir=${deflateSync(kernel(8252)).toString("base64url")}`;
  const pages = { "/": `<!doctype html><iframe src="${link}" title="demo" width="100%" height="1200"></iframe><script async src="${site.url}frames.js"></script>` };
  const host = await serve(DIST, { under: "/unused/", pages });
  const page = await open(t, host.origin, [site, host]);
  const frame = page.frameLocator("iframe");
  const heights = () => frame.locator("html").evaluate((html) => [innerHeight, Math.ceil(html.getBoundingClientRect().height)]);
  const fits = async () => (await heights()).reduce((outer, inner) => outer === inner);
  await figure(frame, "gfx1030", "9,216");
  await eventually(fits, true);
  const [short] = await heights();
  await frame.getByRole("button", { name: "Show all GPUs" }).click();
  await figure(frame, "gfx950", "");
  await eventually(fits, true);
  assert.ok(short < 1200 && (await heights())[0] > short);
});

test("from a sub-path, a demo opens the full page with the reader's edits", async (t) => {
  const { site, host, url } = await hostPage(demo(8252));
  const page = await open(t, url, [site, host]);
  await editor(await started(page.locator("ldscope-demo"))).fill(kernel(3000));
  await figure(page, "gfx1030", "3,072");
  await page.goto(await page.getByRole("link", { name: "Open in ldscope" }).getAttribute("href"));
  await figure(page.locator(".page"), "gfx1030", "3,072");
  assert.deepEqual(site.requests.filter((path) => !path.startsWith(UNDER)), []);
});
