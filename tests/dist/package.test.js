// The npm package, installed in an empty project: it runs in Node, and its types check.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { kernel, recipe } from "./support.js";

const project = mkdtempSync(join(tmpdir(), "ldscope-package-"));
after(() => rmSync(project, { recursive: true }));
const run = (program, args, cwd = project) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
const installed = (file) => readFileSync(join(project, "node_modules/ldscope", file), "utf8");

const [packed] = JSON.parse(run("npm", ["pack", "--json", "--ignore-scripts", "--pack-destination", project], "."));
writeFileSync(join(project, "package.json"), '{ "type": "module" }');
run("npm", ["install", "--offline", "--no-audit", `./${packed.filename}`]);

test("the recipe runs in Node", () => {
  writeFileSync(join(project, "main.js"), `const ir = ${JSON.stringify(kernel(8252))};\n${recipe("npm")[0]}`);
  assert.equal(run("node", ["main.js"]), "9216\n");
});

test("the types accept right calls and reject wrong ones", () => {
  const source = `import { analyze, analyzeFiles, optimize, run, type OptimizeError, type Report } from "ldscope";
    const report: Report = await analyze("", { gpu: ["gfx950"], llvm: "22", dynamic_lds: "32k", abi: null });
    export const bytes: number = report.gpus[0].kernels[0].encoded_bytes;
    export const text: string = await optimize("", { passes: ["atomic-expand"] });
    export const line = (error: OptimizeError): number | null => error.diagnostic.line;
    export const cycles: number = (await run("", { workgroup_size: "16x16", args: { 0: new Int32Array(4), 1: 7 } })).gpus[0].conflict_cycles;
    export const built: Report = await analyzeFiles([{ path: "k.s", data: "" }], { onProgress: ({ done }) => done });
    // @ts-expect-error
    analyze("", { stratgy: "table" });
    // @ts-expect-error
    analyze("", { llvm: "7" });
    // @ts-expect-error
    report.diagnostics[0].severity === "fatal";`;
  writeFileSync(join(project, "main.ts"), source);
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--lib", "es2022"];
  assert.equal(run(resolve("node_modules/.bin/tsc"), [...flags, "main.ts"]), "");
});

test("the types declare all that the module exports", async () => {
  const declared = [...installed("dist/ldscope.d.ts").matchAll(/^export function (\w+)/gm)].map((match) => match[1]);
  assert.deepEqual(declared.sort(), Object.keys(await import("../../dist/ldscope.js")));
});

test("it carries the licence, and the notices of both kinds of library", () => {
  assert.match(installed("LICENSE"), /Apache License/);
  assert.match(installed("dist/notices.txt"), /^serde-wasm-bindgen .*: MIT\n\n[^=]*Copyright/m);
  assert.match(installed("dist/notices.txt"), /^@codemirror\/view .*: MIT\n[^=]*Copyright/m);
});

test("its version is the crate's", () => {
  assert.equal(packed.version, readFileSync("Cargo.toml", "utf8").match(/^version = "(.+)"/m)[1]);
});
