// What the guide's text says of each demo, and what the demo must then show.
import { editor } from "./support.js";

/** Types `text` over the word `old` in the editor. */
const retype = (old, text) => async (demo) => {
  await editor(demo).getByText(old, { exact: true }).first().dblclick();
  await demo.page().keyboard.type(text);
};

/** Types `text` over the character before `tail`, which ends the first line that has `words`. */
const retypeAtEnd = (words, tail, text) => async (demo) => {
  await editor(demo).locator(".cm-line", { hasText: words }).first().click();
  for (const key of ["End", ...Array(tail.length).fill("ArrowLeft"), "Backspace", text]) await demo.page().keyboard.press(key);
};

/** Deletes the semicolon of each comment that ends with one of these. */
const uncomment = (ends) => async (demo) => {
  for (const end of ends) {
    await editor(demo).locator(".t-comment", { hasText: end }).click();
    for (const key of ["Home", "Delete"]) await demo.page().keyboard.press(key);
  }
};

/** Deletes the word before the `{` that ends a line. */
const deleteLastAttribute = (word) => async (demo) => {
  await editor(demo).locator(".cm-line", { hasText: word }).click();
  for (const key of ["End", "ArrowLeft", "ArrowLeft", "Control+Backspace"]) await demo.page().keyboard.press(key);
};

/**
 * By page, a list for each demo. A claim is words of the page, a pattern for the demo's text, and
 * what the reader does first. The demos of diagnostics.md are held to their headings.
 */
export const CLAIMS = {
  README: [[["Change `8252` to `70000`, and only gfx950 still fits", /MI325X NO of.*MI355X yes of.*V620 NO of/, retype("8252", "70000")]]],
  asan: [
    [
      ["allocates 128 bytes", /128 bytes of global memory/],
      ["keeps 8 bytes of LDS", /8 bytes of LDS/],
      ["| 72 | 56 | Red zone |", /72 56 red zone/],
    ],
    [
      ["work-item 63 touches a red zone, and its check calls `__asan_report_store4`", /work-item 63 touches the red ?zone.*__asan_report_store4/],
      ["65 elements long, and the run reaches its end", /No race, missing wait, overrun or barrier fault/, retype("64", "65")],
    ],
  ],
  atomics: [
    [
      ["gfx942 uses `global_atomic_add_f32`", /gfx942 ✓ native,? global_atomic_add_f32/i],
      ["gfx90a will after two promises", /gfx90a ↻ CAS loop.*You promise.*You promise/i],
      ["gfx1030 has no such instruction", /gfx1030 has no instruction/],
    ],
    [["`buffer_wbl2 sc0 sc1` … `buffer_inv sc0 sc1`", /buffer_wbl2 sc0 sc1.*buffer_inv sc0 sc1/]],
    [["which loses others", /gfx90a ↻ CAS loop.*LLVM 19/i]],
  ],
  encoding: [[["give field 17, which stands for 8,704 bytes, and the hardware hands out 9,216", /V620 yes .* 9,216 .* 17 8,704 gfx942/]]],
  inlining: [
    [
      ["`@k` has 64 bytes of LDS", /Fits: 64 bytes/],
      ["Without `alwaysinline` it has 4,160", /Fits: 4,160 bytes/, deleteLastAttribute("alwaysinline")],
    ],
  ],
  "lds-lowering": [
    [
      ["`@flag` is the root, `@queue` goes through the table", /flag module .*queue table .*scratch kernel/],
      ["the kernel `c`, which pays for `@flag` alone", /Fits: 4 bytes/, (demo) => editor(demo).getByText("@c", { exact: true }).click()],
      ["to `module`, and it pays for all three", /Fits: 20,484 bytes/, (demo) => demo.getByLabel("Strategy").selectOption("module")],
    ],
    [["turns such constants into instructions, and no others", /getelementptr \(float, ptr addrspace\(1\) @table.*= addrspacecast ptr addrspace\(3\)/]],
  ],
  occupancy: [
    [
      ["hold two workgroups of 22,016", /2 × 22,016/],
      ["the occupancy is 2", /= 2 waves per SIMD/],
      ["Saving 296 bytes lets a third in", /Save 296 bytes \( ?tile\[21800 → 21504\] ?\) for 3 waves/],
    ],
  ],
  "private-arrays": [[["it takes 24,576 bytes of LDS", /24,576 bytes/]]],
  "run-demos": [
    [["the read is a 32-way conflict", /32-way|\(32\)/]],
    [["no access conflicts", /[Nn]o bank conflict/]],
    [
      ["That is a race", /Found 1 race/],
      ["Remove the semicolons", /No race, missing wait, overrun or barrier fault/, uncomment(["release", "s.barrier()", "acquire"])],
    ],
    [
      ["A wait for 2 lets both stay", /Found 1 missing wait.*Wait for vmcnt\(2\).*Barrier.*too early/],
      ["Make it `vmcnt(1)`", /No race, missing wait, overrun or barrier fault/, retypeAtEnd("asm sideeffect", ')", ""()', "1")],
    ],
    [
      ["finds a size that leaves slots unwritten", /nobody has written \(with n = \d+/],
      ["Remove the semicolon before", /No race, missing wait, overrun or barrier fault/, uncomment(["store i32 0"])],
    ],
    [["reaches the kernel's end and finds no race", /No race, missing wait, overrun or barrier fault/]],
  ],
  stack: [[["it lacks `norecurse`, and that is enough", /Dynamic Stack: True.*leaf, which does not recurse but lacks norecurse/]]],
  trace: [
    [
      ["ldscope shows `s_nop 0` there", /gfx942.*?: s_mov_b32 m0, 7, then s_nop 0, then s_ttracedata/],
      ["goes through `v_readfirstlane_b32`", /v_readfirstlane_b32/],
    ],
  ],
};
