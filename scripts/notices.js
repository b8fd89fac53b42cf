// The licences of the libraries inside the site, from what Cargo links and esbuild bundles.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { run } from "./programs.js";
import { CRATES, WASM } from "./wasm-modules.js";

/** @typedef {{ name: string, version: string, license: string | null, folder: string }} Library */

const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)/i;
const RULE = `\n\n${"=".repeat(80)}\n`;

const INTRODUCTION = `ldscope is under the Apache License 2.0, which is in the file LICENSE.
Its scripts and WebAssembly modules contain the libraries below. Where a library offers a choice
that includes the Apache License 2.0, ldscope takes that one.

The guide's frame is mdBook's, under the Mozilla Public License 2.0, with its source at
https://github.com/rust-lang/mdBook. The scripts and icons that mdBook adds carry their own notices.`;

/** @type {(...command: string[]) => string} */
const output = (...command) => run(command).stdout;

/** @returns {Library[]} */
function crates() {
  const roots = CRATES.flatMap((crate) => ["-p", crate]);
  // Unlike `cargo metadata`, this resolves features for these packages alone.
  const tree = output("cargo", "tree", "--locked", ...roots, "--target", WASM, "-e", "normal,no-proc-macro", "--prefix", "none");
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {{ packages: (Library & { source: string | null, manifest_path: string })[] }} */
  const { packages } = JSON.parse(output("cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", WASM));
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/** @returns {Library[]} */
function npmPackages() {
  const external = ["ldscope-*", "*.css"];
  const common = { bundle: true, write: false, outdir: "dist", external };
  const { metafile } = buildSync({ ...common, entryPoints: ["web/js/*.js"], format: "esm", metafile: true });
  const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  return [...new Set(folders)].sort().map((folder) => ({ ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), folder }));
}

/**
 * The texts that must travel with a library.
 * @param {Library} library
 */
function textsOf({ name, license, folder }) {
  const entries = readdirSync(folder, { withFileTypes: true });
  let files = entries.filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name)).map((entry) => entry.name);
  const apacheSuffices = /Apache-2\.0/.test(license ?? "") && !/ AND /.test(license ?? "");
  if (apacheSuffices) files = files.filter((file) => /^notice/i.test(file));
  else if (files.length === 0) throw new Error(`${name} (${license}) has no licence file to ship`);
  return files.sort().map((file) => readFileSync(join(folder, file), "utf8").trim());
}

/** The standard library is under MIT or Apache-2.0, but its character tables are Unicode's. */
function standardLibrary() {
  const unicode = join(output("rustc", "--print", "sysroot").trim(), "share/doc/rust/licenses/Unicode-3.0.txt");
  return `The Rust standard library: (MIT OR Apache-2.0) AND Unicode-3.0\n\n${readFileSync(unicode, "utf8").trim()}`;
}

export function notices() {
  /** @type {Map<string, string[]>} Libraries with the same text share one copy of it. */
  const holders = new Map();
  for (const library of [...crates(), ...npmPackages()]) {
    const text = textsOf(library).join("\n\n") || "Used under the Apache License 2.0.";
    holders.set(text, [...(holders.get(text) ?? []), `${library.name} ${library.version}: ${library.license}`]);
  }
  const sections = [...holders].map(([text, names]) => `${names.join("\n")}\n\n${text}`);
  return `${[INTRODUCTION, standardLibrary(), ...sections].join(RULE)}\n`;
}
