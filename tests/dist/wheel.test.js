// The wheel, installed in a clean virtual environment outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "../../scripts/programs.js";

const home = temporaryFolder();
const run = (program, args, options) => execFileSync(program, args, { encoding: "utf8", stdio: "pipe", ...options });

run("python3", ["-m", "venv", join(home, "venv")]);
const bin = join(home, "venv/bin");
// The packaging is the same for the debug build, which is quicker to make.
const debug = "--config-settings=build-args=--profile=dev";
run(join(bin, "pip"), ["wheel", "--no-deps", debug, "--wheel-dir", join(home, "wheels"), "."]);
const [wheel] = readdirSync(join(home, "wheels"));
run(join(bin, "pip"), ["install", "--no-index", join(home, "wheels", wheel)], { cwd: home });
const ldscope = (...args) => run("ldscope", args, { cwd: home, env: { PATH: bin } });

test("it serves every Python from 3.9 on, and has the crate's version", () => {
  const version = readFileSync("Cargo.toml", "utf8").match(/^version = "(.+)"/m)[1];
  assert.ok(wheel.startsWith(`ldscope-${version}-cp39-abi3-`), wheel);
  assert.equal(ldscope("--version"), `ldscope ${version}\n`);
});

test("its command reads a Triton cache with nothing else on the path", () => {
  cpSync("tests/builds/triton", join(home, "cache"), { recursive: true });
  const report = JSON.parse(ldscope("report", "cache", "--format", "json"));
  const sizes = report.gpus.map((gpu) => [gpu.gpu, gpu.kernels[0].total_bytes]);
  assert.deepEqual(Object.fromEntries(sizes), { gfx942: 1024, gfx1100: 8192 });
});

test("its Python package passes its own tests", () => {
  run(join(bin, "pip"), ["install", "--quiet", "numpy", ...(process.platform === "linux" ? ["triton==3.9.0"] : [])]);
  run(join(bin, "python"), ["-B", "-m", "unittest", "discover", "--start-directory", "core/python/tests"]);
});
