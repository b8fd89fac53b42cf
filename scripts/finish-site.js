// Trunk's post-build hook: adds the licences, the types and the guide to the site being staged.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { notices } from "./notices.js";

const MDBOOK = ".tools/bin/mdbook";
const NO_GUIDE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>The ldscope guide</title>
<p>The guide is not built yet. Run <code>make site</code> once, which installs mdBook.`;

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("Trunk runs this script. Use `make site`.");

copyFileSync("LICENSE", join(site, "LICENSE"));
copyFileSync("static/ldscope.d.ts", join(site, "ldscope.d.ts"));
writeFileSync(join(site, "notices.txt"), notices());

const guide = join(site, "guide");
if (existsSync(MDBOOK)) {
  execFileSync(MDBOOK, ["build", "--dest-dir", guide], { stdio: "inherit" });
} else {
  // `make serve` does not wait for mdBook to compile.
  mkdirSync(guide, { recursive: true });
  writeFileSync(join(guide, "index.html"), NO_GUIDE);
}
