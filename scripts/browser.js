// A static server and the system's browser, for the tests of dist/ and the benchmarks.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { chromium, firefox } from "playwright-core";
import sirv from "sirv";

/**
 * Serves a folder on a free loopback port, which is an origin of its own.
 * @param {string} folder
 * @param {object} [settings]
 * @param {string} [settings.under] the path at which the folder appears, with both slashes
 * @param {Record<string, string>} [settings.headers]
 * @param {Record<string, string>} [settings.pages] more HTML pages, by path
 */
export async function serve(folder, { under = "/", headers = {}, pages = {} } = {}) {
  const files = sirv(folder, { dev: true });
  /** @type {string[]} Every path asked for, by pages and by workers. */
  const requests = [];
  const server = createServer((request, response) => {
    const path = request.url ?? "/";
    requests.push(path);
    response.setHeaders(new Map(Object.entries(headers)));
    if (path in pages) return response.writeHead(200, { "Content-Type": "text/html; charset=utf-8" }).end(pages[path]);
    if (!path.startsWith(under)) return response.writeHead(404).end();
    request.url = path.slice(under.length - 1);
    files(request, response);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  return { origin, url: origin + under, requests };
}

/** Starts the program that `CHROMIUM` names, or `chromium` on PATH. If `FIREFOX` names one, it starts that. */
export function launch() {
  const name = process.env.FIREFOX ?? process.env.CHROMIUM ?? "chromium";
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();
  // This channel drives an unpatched Firefox, through WebDriver BiDi. From 1.65, Playwright needs a command that Firefox 157 lacks.
  if (process.env.FIREFOX) return firefox.launch({ executablePath, channel: "moz-firefox" });
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
