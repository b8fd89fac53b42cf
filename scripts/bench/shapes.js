// Generated modules, for measuring how time and memory scale and for training the optimizer.

import { readFileSync } from "node:fs";

/** @type {(count: number, line: (index: number) => string) => string} */
const repeat = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

/** @type {(name: string) => string} */
const variable = (name) => `@${name} = internal addrspace(3) global [16 x i32] poison, align 4`;

/** @type {(name: string, id: number) => string} */
const access = (name, id) => `  %p${id} = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @${name} to ptr), i32 %i
  store i32 %i, ptr %p${id}, align 4`;

/** @type {(name: string, body: string, convention?: string) => string} */
const define = (name, body, convention = "internal") =>
  `define ${convention} void @${name}(i32 %i) {\n${body}\n  ret void\n}`;

/** @type {(name: string, body: string) => string} */
const kernel = (name, body) => define(name, body, "amdgpu_kernel");

/** @type {(name: string) => string} */
const call = (name) => `  call void @${name}(i32 %i)`;

const TYPES = ["i32", "[33 x half]", "{ i8, double }", "<4 x float>", "[8 x [5 x i16]]", "ptr"];

/** @type {((address: string, id: number) => string)[]} */
const USES = [
  (address) => `  store i32 %i, ptr addrspace(3) ${address}, align 4`,
  (address, id) => `  %v${id} = load volatile i8, ptr addrspacecast (ptr addrspace(3) ${address} to ptr)`,
  (address, id) => `  %v${id} = load i16, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) ${address}, i32 ${2 * id}), align 2`,
  (address, id) => `  %v${id} = xor i32 %i, ptrtoint (ptr addrspace(3) ${address} to i32)`,
  (address, id) => `  br label %a${id}\na${id}:\n  br label %b${id}\nb${id}:\n  %v${id} = phi ptr addrspace(3) [ ${address}, %a${id} ]`,
];

/**
 * Kernels that share variables irregularly through calls, which takes look-up tables and alias scopes.
 * @param {number} kernels
 * @param {number} [seed]
 */
export function tangle(kernels, seed = 1) {
  /** @type {(count: number) => number} */
  const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const count = 4 * kernels;
  /** @type {(firstCallee: number) => string} */
  const body = (firstCallee) =>
    repeat(2 + below(6), (id) =>
      below(5) > 0 || firstCallee >= count
        ? USES[below(USES.length)](`@v${below(count)}`, id)
        : call(`f${firstCallee + below(count - firstCallee)}`),
    );
  return [
    repeat(count, (n) => `@v${n} = internal addrspace(3) global ${TYPES[below(TYPES.length)]} poison, align ${2 << below(4)}`),
    repeat(count, (n) => define(`f${n}`, body(n + 1))),
    repeat(kernels, (n) => kernel(`k${n}`, body(0))),
  ].join("\n");
}

/** The lines that a module has only once. */
const SHARED = /^(source_filename|target |%.* = type |declare |attributes |@llvm\.|![a-z]).*\n/gm;
const DEFINED = /^(?:define .*?)?@([\w.$]+)(?= =|\()/gm;

/** 3 MB of compiler output: many copies of one example, as if linked together. */
export function linked() {
  const [ir, bytes] = [readFileSync("static/examples/hip-device-functions.ll", "utf8"), 3_000_000];
  const own = ir.replace(SHARED, "");
  const names = new Set(Array.from(own.matchAll(DEFINED), (match) => match[1]));
  const nodes = 1 + Math.max(0, ...Array.from(ir.matchAll(/^!(\d+)/gm), (match) => Number(match[1])));
  const copy = (/** @type {number} */ index) =>
    own
      .replace(/[@$]([\w.$]+)/g, (symbol, name) => (names.has(name) ? `${symbol}.${index}` : symbol))
      .replace(/!(\d+)/g, (_, node) => `!${Number(node) + index * nodes}`);
  return ir + Array.from({ length: Math.ceil((bytes - ir.length) / own.length) }, (_, index) => copy(index + 1)).join("");
}

/**
 * Each takes a scale: 1 gives a few hundred kilobytes.
 * @type {Record<string, (scale: number) => string>}
 */
export const SHAPES = {
  "more text": (scale) =>
    [
      variable("v"),
      kernel("k", access("v", 0)),
      repeat(200 * scale, (f) => define(`f${f}`, repeat(100, (n) => `  %x${n} = add i32 %i, ${n}`))),
    ].join("\n"),

  "more kernels and variables": (scale) =>
    repeat(1000 * scale, (n) =>
      [
        variable(`own${n}`),
        variable(`callees${n}`),
        define(`f${n}`, access(`callees${n}`, 0)),
        kernel(`k${n}`, `${access(`own${n}`, 0)}\n${call(`f${n}`)}`),
      ].join("\n"),
    ),

  "a deeper call chain": (scale) =>
    [
      variable("v"),
      define("f0", access("v", 0)),
      repeat(10000 * scale, (n) => define(`f${n + 1}`, call(`f${n}`))),
      repeat(100 * scale, (n) => kernel(`k${n}`, call(`f${10000 * scale}`))),
    ].join("\n"),

  "one huge function": (scale) =>
    [
      variable("v"),
      kernel(
        "k",
        `  %done = icmp eq i32 %i, 0
${repeat(4000 * scale, (n) => `${access("v", n)}\n  br i1 %done, label %exit, label %b${n}\nb${n}:`)}
  br label %exit
exit:`,
      ),
    ].join("\n"),
};
