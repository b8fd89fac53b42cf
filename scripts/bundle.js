// Trunk's post-build hook: bundles web/js, with wasm-bindgen's glue, into the site being staged.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("Trunk runs this script. Use `make site`.");
const glue = join(site, "ldscope-web.js");

await build({
  entryPoints: ["page", "ldscope", "demo", "embed", "worker"].map((name) => `web/js/${name}.js`),
  outdir: site,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  alias: { "ldscope-wasm": glue },
  // Files of the site that other entry points load, and what only Node loads.
  external: ["./demo.js", "./ldscope.js", "node:*"],
  loader: { ".css": "text" },
  logLevel: "warning",
});
await rm(glue);
