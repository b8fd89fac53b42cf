// The wasm module and the native binary give the same bytes. `LDSCOPE` names another binary.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { analyze, analyzeFiles, optimize, run } from "../../dist/ldscope.js";

const BINARY = process.env.LDSCOPE ?? "target/debug/ldscope";
const ALL_PASSES = ["amdgpu-sw-lower-lds", "amdgpu-lower-module-lds", "atomic-expand"];

function native(args, input, path = "-") {
  const { error, status, stdout, stderr } = spawnSync(BINARY, [...args, path], { input, encoding: "utf8", maxBuffer: Infinity });
  assert.ok(status === 0 || status === 1, error ?? stderr);
  return { status, stdout, stderr };
}

// Text comes from no file, so its report belongs to no build.
const withoutFiles = (report) => ({
  ...report,
  builds: [],
  diagnostics: report.diagnostics.map((diagnostic) => ({ ...diagnostic, file: null })),
  gpus: report.gpus.map((gpu) => ({ ...gpu, kernels: gpu.kernels.map((kernel) => ({ ...kernel, build: null })) })),
});

for (const folder of ["tests/files", "static/examples"]) {
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".ll"))) {
    const ir = readFileSync(`${folder}/${file}`, "utf8");

    test(`${folder}/${file}`, async () => {
      const files = [{ path: "<stdin>", data: Buffer.from(ir) }];
      for (const [options, flags] of [
        [{ gpu: ["all"] }, "--gpu all"],
        [{ llvm: "22", asan: true, dynamic_lds: "4k" }, "--llvm 22 --asan --dynamic-lds 4k"],
      ]) {
        const { stdout } = native(["report", "--format", "json", ...flags.split(" ")], ir);
        assert.equal(`${JSON.stringify(await analyzeFiles(files, options), null, 2)}\n`, stdout);
        assert.deepEqual(await analyze(ir, options), withoutFiles(JSON.parse(stdout)));
      }

      for (const strategy of ["hybrid", "module", "table", "kernel"]) {
        const flags = ["-mcpu=gfx90a", `-passes=${ALL_PASSES}`, `-amdgpu-lower-module-lds-strategy=${strategy}`];
        const { status, stdout, stderr } = native(["opt", "-S", ...flags], ir);
        const text = optimize(ir, { gpu: ["gfx90a"], passes: ALL_PASSES, strategy });
        if (status === 0) assert.equal(await text, stdout);
        else await assert.rejects(text, ({ diagnostic }) => stderr.includes(diagnostic.message));
      }
    });
  }
}

test("no object is in a report twice, so a change to one GPU's figures leaves the others alone", async () => {
  const objects = (value) => (value && typeof value === "object" ? [value, ...Object.values(value).flatMap(objects)] : []);
  for (const file of ["scripts/bench/thousand-lines.ll", "static/examples/wgp-mode.ll", "static/examples/encoding.ll"]) {
    const all = objects(await analyze(readFileSync(file, "utf8"), { gpu: ["all"] }));
    assert.equal(new Set(all).size, all.length);
  }
});

for (const file of readdirSync("tests/files").filter((name) => /^(run|banks)-.*\.ll$/.test(name))) {
  test(`a run of ${file}`, async () => {
    const ir = readFileSync(`tests/files/${file}`, "utf8");
    const [, kernel] = ir.match(/amdgpu_kernel void @([\w.$]+)/);
    const { stdout } = native(["run", "--format", "json", "--gpu", "gfx942,gfx1100", "--kernel", kernel, "--max-steps", "200000"], ir);
    assert.deepEqual(await run(ir, { gpu: ["gfx942", "gfx1100"], kernel, max_steps: 200_000 }), JSON.parse(stdout));
  });
}

for (const path of ["hip", "triton", "library.so", "bundle.co"].map((name) => `tests/builds/${name}`)) {
  test(path, async () => {
    const paths = statSync(path).isFile() ? [path] : readdirSync(path, { recursive: true }).map((name) => `${path}/${name}`);
    const files = paths.filter((path) => statSync(path).isFile()).map((path) => ({ path, data: readFileSync(path) }));
    assert.deepEqual(await analyzeFiles(files), JSON.parse(native(["report", "--format", "json"], "", path).stdout));
  });
}
