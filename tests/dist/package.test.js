// The npm package, installed in an empty project: it runs in Node, and its types check.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "../../scripts/programs.js";
import { doc, kernel, recipe } from "./support.js";

const project = temporaryFolder();
const run = (program, args, cwd = project) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
const installed = (file) => readFileSync(join(project, "node_modules/ldscope", file), "utf8");

const [packed] = JSON.parse(run("npm", ["pack", "--json", "--ignore-scripts", "--pack-destination", project], "."));
writeFileSync(join(project, "package.json"), '{ "type": "module" }');
run("npm", ["install", "--offline", "--no-audit", `./${packed.filename}`]);

test("the recipe runs in Node", () => {
  writeFileSync(join(project, "main.js"), `const ir = ${JSON.stringify(kernel(8252))};\n${recipe("npm")[0]}`);
  assert.equal(run("node", ["main.js"]), "9216\n");
});

test("the stated versions of Node are those that have getBuiltinModule, and another is told so", () => {
  assert.equal(JSON.parse(installed("package.json")).engines.node, "^20.16 || >=22.3");
  assert.match(doc("embedding"), /Node 20\.16 or a later 20, or 22\.3 or later/);
  const script = 'delete process.getBuiltinModule; const { analyze } = await import("ldscope"); await analyze("").catch(({ message }) => console.log(message));';
  assert.match(run("node", ["--input-type=module", "--eval", script]), /needs Node 20\.16 or a later 20, or 22\.3 or later/);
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
