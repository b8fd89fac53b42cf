// Trunk's post-build hook: bundles web/js, with wasm-bindgen's glue, into the site being staged.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { CRATES } from "./wasm-modules.js";

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("Trunk runs this script. Use `make site`.");
// The names by which web/js imports each crate's glue.
const glue = Object.fromEntries(CRATES.map((crate) => [crate.replace("-web", "-wasm"), join(site, `${crate}.js`)]));

const common = { bundle: true, minify: true, logLevel: /** @type {const} */ ("warning") };

await build({ ...common, entryPoints: ["static/css/page.css"], outfile: join(site, "style.css") });

/** @type {import("esbuild").Plugin} Imports a style sheet, with all that it imports, as a string. */
const cssAsText = {
  name: "css-as-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { outputFiles } = await build({ ...common, entryPoints: [path], write: false });
      return { contents: outputFiles[0].text, loader: "text" };
    });
  },
};

await build({
  ...common,
  entryPoints: ["page", "ldscope", "demo", "embed", "frames", "worker"].map((name) => `web/js/${name}.js`),
  outdir: site,
  format: "esm",
  target: "es2022",
  alias: glue,
  // Loaded when the first demo comes into view.
  external: ["./demo.js"],
  plugins: [cssAsText],
});
for (const file of Object.values(glue)) await rm(file);
