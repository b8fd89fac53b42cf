// Input at and past the limits in core/base/src/limits.rs, in wasm, where an overflowed stack or
// exhausted memory is a trap. It runs in a browser's worker, whose stack is the smallest.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { serve } from "../../scripts/browser.js";
import { DIST, browse, kernel, lines } from "./support.js";

const open = await browse();
const site = await serve(DIST, { pages: { "/blank": "<!doctype html><title>Blank</title>" } });

const variable = (name) => `@${name} = addrspace(3) global i8 poison`;
const store = (name) => `store i8 0, ptr addrspace(3) @${name}`;
const call = (name) => `call void @${name}()`;
const define = (name, body) => `define void @${name}() {\n${body}\nret void\n}`;
const entry = (name, body) => `define amdgpu_kernel void @${name}() {\n${body}\nret void\n}`;
const nest = (depth, before, core, after) => before.repeat(depth) + core + after.repeat(depth);
const withType = (type) => kernel(1).replace("[1 x i8]", type);

/** Each of `kernels` reaches the same 4,096 variables through one function. */
const sharedVariables = (kernels) =>
  [
    lines(4096, (n) => variable(`v${n}`)),
    define("f", lines(4096, (n) => store(`v${n}`))),
    lines(kernels, (n) => entry(`k${n}`, call("f"))),
  ].join("\n");

/** Each of `kernels` reaches 16,384 functions, none of which can be skipped. */
const sharedFunctions = (kernels) =>
  [
    variable("v"),
    lines(16384, (n) => define(`f${n}`, `${store("v")}\n${call(`f${(n + 1) % 16384}`)}`)),
    lines(kernels, (n) => entry(`k${n}`, call(`f${n}`))),
  ].join("\n");

/** Each kernel's frame repeats a type that takes a megabyte to write. */
const longOutput = (megabytes) => {
  const type = `{ ${"i8, ".repeat(1 << 18)}i8 }`;
  return `@v = addrspace(3) global ${type} poison\n${lines(megabytes, (n) => entry(`k${n}`, store("v")))}`;
};

/** Each level calls the one below it twice. */
const doubledByInlining = (levels) =>
  [
    variable("v"),
    lines(levels + 1, (n) => define(`f${n}`, n ? lines(2, () => call(`f${n - 1}`)) : store("v")).replace("() {", "() alwaysinline {")),
    entry("k", call(`f${levels}`)),
  ].join("\n");

// `at` is the largest input within the limit, and `past` is refused with a message that has `names`.
// `at` is answered, unless it is past the other limit that `meets` names.
const LIMITS = {
  MAX_IR_BYTES: [{ input: (bytes) => `${kernel(1)}\n;`.padEnd(bytes), at: 32 << 20, names: "32 MiB" }],
  MAX_LINES: [{ input: (count) => kernel(1) + "\n".repeat(count), at: 8_000_000, past: 1 << 23, names: "8,388,608 lines" }],
  MAX_MODULE_WEIGHT: [{ input: (count) => `${lines(count, (n) => `@g${n} = global i8 0`)}\n${kernel(1)}`, at: 400_000, past: 500_000, names: "768 MiB" }],
  MAX_INLINED_LINES: [{ input: doubledByInlining, at: 15, past: 21, names: "524,288" }],
  MAX_OUTPUT_BYTES: [{ input: longOutput, at: 127, past: 129, names: "128 MiB" }],
  MAX_SANITIZED_ACCESSES: [
    {
      input: (count) => `${variable("v")}\n${entry("k", lines(count, () => store("v")))}`,
      options: { asan: true, passes: ["amdgpu-sw-lower-lds", "amdgpu-lower-module-lds"] },
      at: 1 << 17,
      names: "131,072",
      meets: "128 MiB",
    },
  ],
  MAX_NESTING: [
    { input: (depth) => `@g = global ${nest(depth, "[1 x ", "i8", "]")} poison\n${kernel(1)}`, at: 127, names: "128 levels" },
    // In LDS, the frame is one more level.
    { input: (depth) => withType(nest(depth, "[1 x ", "i8", "]")), at: 126, names: "128 levels" },
    { input: (depth) => withType(nest(depth, "{ ", "i8", " }")), at: 126, names: "128 levels" },
    {
      input: (depth) => `%t0 = type { i8 }\n${lines(depth, (n) => `%t${n + 1} = type { %t${n} }`)}\n${withType(`%t${depth}`)}`,
      at: 125,
      names: "128 levels",
    },
    {
      input: (depth) => kernel(200).replace(/@tile\n/, `${nest(depth, "getelementptr (i8, ptr addrspace(3) ", "@tile", ", i32 1)")}\n`),
      at: 128,
      names: "128 levels",
    },
    { input: (depth) => `${kernel(1)}\n!0 = ${nest(depth, "!{", "", "}")}`, at: 128, names: "128 levels" },
  ],
  MAX_TYPE_BYTES: [{ input: (bytes) => `@g = global [${bytes} x i8] poison\n${kernel(1)}`, at: 2 ** 48, names: "2^48 bytes" }],
  MAX_ADDRESS_SPLAT: [
    {
      input: (count) => `${variable("v")}\n${entry("k", `store <${count} x ptr addrspace(3)> splat (ptr addrspace(3) @v), ptr null`)}`,
      at: 1024,
      names: "1024 times",
    },
  ],
  MAX_TABLE_ENTRIES: [{ input: sharedVariables, at: 512, names: "2,097,152", meets: "limit-exceeded" }],
  MAX_ALIAS_SCOPE_ENTRIES: [
    {
      input: (count) => `${lines(count, (n) => variable(`v${n}`))}\n${entry("k", lines(count, (n) => store(`v${n}`)))}`,
      at: 2896,
      names: "8,388,608",
    },
  ],
  MAX_CALL_GRAPH_STEPS: [{ input: sharedFunctions, at: 4000, past: 8192, names: "134,217,728" }],
};

/** The messages about limits from `analyze` and `optimize`. Any other failure is thrown. */
async function refusals(page, ir, options) {
  // A string of megabytes crosses to the page far faster as a download.
  await page.route("**/input", (route) => route.fulfill({ body: ir }), { times: 1 });
  const errors = await page.evaluate(async (options) => {
    const { analyze, optimize } = await import("/ldscope.js");
    const ir = await (await fetch("/input")).text();
    const { diagnostics } = await analyze(ir, { gpu: ["gfx942"], ...options });
    await optimize(ir, options).catch((error) => (error.diagnostic ? diagnostics.push(error.diagnostic) : Promise.reject(error)));
    return diagnostics.filter(({ severity, code }) => severity === "error" && code !== "lds-over-limit");
  }, options);
  return errors.map(({ code, message }) => `${code}: ${message}`).join("\n");
}

const loop = (body) => `br label %loop\nloop:\n%i = phi i64 [ 0, %0 ], [ %next, %loop ]\n${body}\n%next = add i64 %i, 1\nbr label %loop\nend:`;

/** Kernels that a run must give up on, with words of its message. */
const RUN_LIMITS = {
  DEFAULT_RUN_STEPS: [entry("k", loop("")), "20,000,000"],
  MAX_RUN_CALL_DEPTH: [`${define("f", call("f"))}\n${entry("k", call("f"))}`, "1,024"],
  MAX_RUN_STACK_BYTES: [entry("k", "%a = alloca [100000 x i8], addrspace(5)\nstore i8 0, ptr addrspace(5) %a"), "private"],
  MAX_RUN_LDS_BYTES: [kernel(2 << 20), "1,048,576"],
  MAX_RUN_WRITTEN_BYTES: [
    entry("k", loop("%p = getelementptr [4096 x i8], ptr addrspace(1) %out, i64 %i\nstore i8 0, ptr addrspace(1) %p")).replace("()", "(ptr addrspace(1) %out)"),
    "64 MiB on the global memory",
  ],
};

for (const [limit, [ir, names]] of Object.entries(RUN_LIMITS)) {
  test(limit, async (t) => {
    const page = await open(t, `${site.url}blank`, [site]);
    const report = await page.evaluate(async (ir) => (await import("/ldscope.js")).run(ir, { gpu: ["gfx942"], workgroup_size: 64 }), ir);
    const messages = report.diagnostics.map(({ message }) => message).join("\n");
    assert.ok(!report.complete && messages.includes(names), messages);
  });
}

test("MAX_INPUT_BYTES", async (t) => {
  const page = await open(t, `${site.url}blank`, [site]);
  const { diagnostics } = await page.evaluate(async () => {
    const { analyzeFiles } = await import("/ldscope.js");
    return analyzeFiles([{ path: "large.ll", data: ";".padEnd((32 << 20) + 1) }]);
  });
  assert.match(diagnostics[0].message, /32 MiB/);
});

test("every limit that is lower in wasm has a case", () => {
  const lower = readFileSync("core/base/src/limits.rs", "utf8").match(/(?<=pub const )\w+(?=[^;]*wasm32)/g);
  assert.deepEqual(lower.filter((limit) => !(limit in { ...LIMITS, ...RUN_LIMITS }) && limit !== "MAX_INPUT_BYTES"), []);
});

for (const [limit, cases] of Object.entries(LIMITS)) {
  for (const [index, { input, options, at, past = at + 1, names, meets }] of cases.entries()) {
    test(`${limit}, case ${index + 1}`, async (t) => {
      const page = await open(t, `${site.url}blank`, [site]);
      const within = await refusals(page, input(at), options);
      assert.ok(meets ? within.includes(meets) : within === "", within);
      const message = await refusals(page, input(past), options);
      assert.ok(message.startsWith("limit-exceeded") && message.includes(names), message || "it is answered");
    });
  }
}
