// Trunk's build hook: compiles the wasm modules into the site being staged. Trunk would run Cargo
// once for each, which resolves features apart and so compiles their libraries again.
import { execFileSync } from "node:child_process";
import { CRATES, WASM } from "./wasm-modules.js";

const PROFILE = "wasm-release";

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("Trunk runs this script. Use `make site`.");

const packages = CRATES.flatMap((crate) => ["-p", crate]);
const flags = ["--locked", "--profile", PROFILE, "--target", WASM, "--message-format", "json-render-diagnostics"];
const messages = execFileSync("cargo", ["build", ...packages, ...flags], { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: Infinity });

/** @type {{ target?: { name: string }, filenames?: string[] }[]} */
const artifacts = messages.trim().split("\n").map((line) => JSON.parse(line));
for (const { target, filenames } of artifacts) {
  const [name, module] = [target?.name.replaceAll("_", "-") ?? "", filenames?.find((file) => file.endsWith(".wasm"))];
  if (module && CRATES.includes(name)) {
    execFileSync("wasm-bindgen", ["--target", "web", "--no-typescript", "--out-dir", site, "--out-name", name, module], { stdio: "inherit" });
  }
}
