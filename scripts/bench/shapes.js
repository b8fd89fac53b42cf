// Modules that grow in one way each, for measuring how time and memory scale.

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
