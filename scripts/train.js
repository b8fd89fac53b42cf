// Runs an instrumented command line on the project's own inputs, so that the compiler learns which
// paths are hot. Usage: node scripts/train.js LDSCOPE
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { SHAPES, tangle } from "./bench/shapes.js";

const COMMANDS = [
  "opt -passes=amdgpu-lower-module-lds",
  "opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=table",
  "opt -passes=amdgpu-sw-lower-lds,amdgpu-lower-module-lds,atomic-expand -mcpu=gfx90a",
  "report --gpu gfx942 --format json",
];

const files = ["tests/files", "static/examples", "scripts/bench"].flatMap((folder) =>
  readdirSync(folder).filter((name) => name.endsWith(".ll")).map((name) => readFileSync(`${folder}/${name}`, "utf8")),
);

for (const input of [...files, tangle(100), tangle(400), ...Object.values(SHAPES).map((shape) => shape(0.1))]) {
  for (const command of COMMANDS) {
    const { error, status } = spawnSync(process.argv[2], [...command.split(" "), "-"], { input, stdio: ["pipe", "ignore", "ignore"] });
    // Some of the files are there to be refused.
    if (status !== 0 && status !== 1) throw error ?? new Error(`ldscope ${command} ended with status ${status}`);
  }
}

const compiled = readdirSync("tests/builds/triton").map((folder) => `tests/builds/triton/${folder}`);
const examples = ["hip-atomics", "hip-device-functions", "triton-matmul", "triton-softmax"];
const others = [
  ...compiled.map((folder) => `run ${folder} --workgroups 128`),
  ...examples.map((name) => `check static/examples/${name}.ll --gpu gfx942`),
  "run static/examples/transpose.ll --gpu gfx942 --workgroups 256",
  "run scripts/bench/mixed.s",
  "report tests/builds/library.so",
];
for (const command of others) {
  const { error, status } = spawnSync(process.argv[2], command.split(" "), { stdio: "ignore" });
  if (status !== 0) throw error ?? new Error(`ldscope ${command} ended with status ${status}`);
}
