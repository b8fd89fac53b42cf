// The formats of instructions: which bits tell them apart, and where their fields may lie.
// Which fields an opcode really has, and how wide its registers are, is asked of LLVM.
//
// Bits are written `low:count`, and several ranges are joined by `+`, the least significant first.

/**
 * @typedef {object} Format
 * @property {string} name
 * @property {number} size In bytes, without a literal.
 * @property {Record<string, number>} when The values that some bits must have.
 * @property {string} opcode
 * @property {string[]} [fields] Bits that may hold an operand. `<N` shifts it; `-` makes it signed.
 * @property {number[]} [flags] Bits that may negate an operand, or choose its half or its file.
 * @property {string[]} [modifiers] Each is `name bits`.
 * @property {Record<string, number>[]} [bases] Bits to try, until LLVM accepts the instruction.
 * @property {RegExp} [only] The mnemonics that have this format.
 * @property {"x" | "y"} [half] Its place in a dual instruction.
 * @property {boolean} [opaque] Whether its operands are left undecoded.
 */

/** @param {number} low @param {number} count */
const run = (low, count) => Array.from({ length: count }, (_, n) => low + n);

/** @param {Format} format @param {Record<string, number>} when @param {Partial<Format>} [more] */
const variant = (format, when, more) => ({ ...format, when: { ...format.when, ...when }, ...more });

/** Each choice of scalar or vector for three sources, vectors first. @param {number} at */
const sources = (at) =>
  [7, 3, 1, 5, 6, 2, 4, 0].map((set) =>
    Object.fromEntries([0, 1, 2].map((n) => [`${at + 9 * n + 8}:1`, (set >> n) & 1])),
  );

/** @param {number} generation @returns {Format[]} */
function scalar(generation) {
  const counts =
    generation >= 11
      ? ["vmcnt 10:6", "expcnt 0:3", "lgkmcnt 4:6"]
      : ["vmcnt 0:4+14:2", "expcnt 4:3", `lgkmcnt 8:${generation === 9 ? 4 : 6}`];
  const dependencies = "hold_cnt 7:1,sa_sdst 0:1,va_vdst 12:4,va_sdst 9:3,va_ssrc 8:1,va_vcc 1:1,vm_vsrc 2:3";
  const modifiers = [
    ...counts,
    ...dependencies.split(",").map((it) => `depctr_${it}`),
    ...["instid0 0:4", "instskip 4:3", "instid1 7:4"],
  ];
  return [
    { name: "sopp", size: 4, when: { "23:9": 0x17f }, opcode: "16:7", fields: ["0:16"], modifiers },
    { name: "sopc", size: 4, when: { "23:9": 0x17e }, opcode: "16:7", fields: ["0:8", "8:8"] },
    { name: "sop1", size: 4, when: { "23:9": 0x17d }, opcode: "8:8", fields: ["16:7", "0:8"] },
    { name: "sopk", size: 4, when: { "28:4": 0xb }, opcode: "23:5", fields: ["16:7", "0:16"] },
    { name: "sop2", size: 4, when: { "30:2": 2 }, opcode: "23:7", fields: ["16:7", "0:8", "8:8"] },
  ];
}

/** @param {number} generation @returns {Format[]} */
function scalarMemory(generation) {
  const offset = generation >= 12 ? "32:24-" : "32:21-";
  const cache = {
    9: ["glc 16:1"],
    10: ["glc 16:1", "dlc 14:1"],
    11: ["glc 14:1", "dlc 13:1"],
    12: ["scale_offset 56:1", "th 23:2", "scope 21:2", "nv 20:1"],
  }[generation];
  /** @param {Record<string, number>} when @param {string} last @param {string[]} more */
  const form = (when, last, ...more) => ({
    name: "smem",
    size: 8,
    when: { "26:6": generation === 9 ? 0x30 : 0x3d, ...when },
    opcode: generation >= 12 ? "13:6" : "18:8",
    fields: ["6:7", "0:6<1", last, ...(generation >= 12 && more.length ? [offset] : [])],
    modifiers: [...more, ...(cache ?? [])],
  });
  if (generation === 9) {
    return [
      form({ "17:1": 1, "14:1": 0 }, offset),
      form({ "17:1": 0, "14:1": 0 }, "32:7"),
      form({ "17:1": 1, "14:1": 1 }, "57:7", `offset ${offset}`),
      form({ "17:1": 0, "14:1": 1 }, "57:7"),
    ];
  }
  return [form({ "57:7": generation === 10 ? 125 : 124 }, offset), form({}, "57:7", `offset ${offset}`)];
}

/** The formats with a word of DPP at bit `at`, which the first source announces.
 * @param {Format} plain @param {number} generation @returns {Format[]} */
function withDpp(plain, generation) {
  const at = plain.size * 8;
  const source = `${at - 32}:9`;
  const common = {
    size: plain.size + 4,
    fields: plain.fields?.map((it) => (it === source ? `${at}:8` : it)),
  };
  const own = plain.modifiers ?? [];
  const masks = [`row_mask ${at + 28}:4`, `bank_mask ${at + 24}:4`, `bound_ctrl ${at + 19}:1`];
  const bases = (plain.bases ?? [{}]).flatMap((base) => [base, { ...base, [`${at + 8}:9`]: 0x151 }]);
  const dpp16 = variant(plain, { [source]: 0xfa }, {
    ...common,
    name: `${plain.name}_dpp`,
    flags: [...(plain.flags ?? []), at + 7, ...(at === 32 ? run(52, 4) : [])],
    modifiers: [...own, `dpp ${at + 8}:9`, ...masks, `fi ${at + 18}:1`],
    bases,
  });
  const dpp8 = [0xe9, 0xea].map((code) =>
    variant(plain, { [source]: code }, {
      ...common,
      name: `${plain.name}_dpp`,
      flags: [...(plain.flags ?? []), at + 7],
      modifiers: [...own, `dpp8 ${at + 8}:24`, ...(code === 0xea ? [`fi ${at - 31}:1`] : [])],
    }),
  );
  return generation === 9 ? [dpp16] : [dpp16, ...dpp8];
}

/** @param {Format} plain @returns {Format[]} */
function withSdwa(plain) {
  const selections = ["src0_sel 48:3", "src1_sel 56:3"];
  const sdwa = variant(plain, { "0:9": 0xf9 }, {
    name: `${plain.name}_sdwa`,
    size: 8,
    fields: ["17:8", "32:8+55:1", "9:8+63:1"].slice(0, plain.name === "vop1" ? 2 : 3),
    flags: [...run(51, 3), ...run(59, 3)],
    modifiers: ["clamp 45:1", "omod 46:2", "dst_sel 40:3", "dst_unused 43:2", ...selections],
    bases: [{}, { "40:3": 6 }],
  });
  if (plain.name !== "vopc") return [sdwa];
  const fields = ["32:8+55:1", "9:8+63:1"];
  return [
    variant(sdwa, { "47:1": 0 }, { fields, modifiers: selections }),
    variant(sdwa, { "47:1": 1 }, { fields: ["40:7", ...fields], modifiers: selections }),
  ];
}

/** @param {number} generation @returns {Format[]} */
function shortVector(generation) {
  const common = { size: 4, flags: [7, 16, 24], bases: [{ "8:1": 1 }, { "8:1": 0 }] };
  /** @type {Format[]} */
  const plain = [
    { name: "vop1", when: { "25:7": 0x3f }, opcode: "9:8", fields: ["17:8", "0:9"], ...common },
    { name: "vopc", when: { "25:7": 0x3e }, opcode: "17:8", fields: ["0:9", "9:8"], ...common },
    { name: "vop2", when: { "31:1": 0 }, opcode: "25:6", fields: ["17:8", "0:9", "9:8"], ...common },
  ];
  return plain.flatMap((it) => [...(generation < 11 ? withSdwa(it) : []), ...withDpp(it, generation), it]);
}

/** @param {number} generation @returns {Format[]} */
function longVector(generation) {
  const fields = ["0:8", "32:9", "41:9", "50:9"];
  /** @type {Format} */
  const vop3 = {
    name: "vop3",
    size: 8,
    when: { "26:6": generation === 9 ? 0x34 : 0x35 },
    opcode: "16:10",
    fields: [...fields, "8:7"],
    flags: [...run(8, 7), ...run(61, 3)],
    modifiers: ["bitop3 61:3+8:3+59:2", "op_sel 11:4", "byte_sel 13:2", "scale_sel 11:4", "clamp 15:1", "omod 59:2"],
    bases: [...sources(32), ...sources(32).map((it) => ({ ...it, "0:8": 126 }))],
  };
  /** @param {number} at */
  const formats = (at) => [`matrix_a_fmt ${at + 11}:3`, `matrix_b_fmt ${at + 59}:2+${at + 14}:1`];
  const reuse = ["matrix_a_reuse 13:1", "matrix_b_reuse 14:1"];
  const scales = ["matrix_a_scale 11:1", "matrix_b_scale 59:1", "matrix_a_scale_fmt 61:2", "matrix_b_scale_fmt 8:2"];
  const selections = ["op_sel 11:3", "op_sel_hi 59:2+14:1"];
  /** @type {Format} */
  const packed = {
    name: "vop3p",
    size: 8,
    when: generation === 9 ? { "23:9": 0x1a7 } : { "24:8": 0xcc },
    opcode: generation >= 12 ? "16:8" : "16:7",
    fields,
    flags: [...run(8, 3), 15, ...run(59, 5)],
    modifiers: [
      ...selections,
      ...["index_key 11:2", ...formats(0), ...reuse],
      ...["neg_lo 61:3", "neg_hi 8:3", "clamp 15:1", "cbsz 8:3", "abid 11:4", "blgp 61:3", "neg 61:3"],
    ],
    bases: [0, 7, 3].flatMap((high) => sources(32).map((it) => ({ ...it, "59:2": high & 3, "14:1": high >> 2 }))),
  };
  // A matrix instruction whose scales come in an instruction before it.
  /** @type {Format[]} */
  const scaled = (generation === 9 ? [0xd3ac] : generation === 12 ? [0xcc35, 0xcc3a] : []).map((prefix) => ({
    name: "vop3p",
    size: 16,
    when: { "16:16": prefix, "88:8": prefix >> 8 },
    opcode: "80:8",
    fields: ["64:8", "96:9", "105:9", "114:9", "32:9", "41:9"],
    flags: [79, 123, 124],
    modifiers: [...selections, "cbsz 72:3", "blgp 125:3", ...formats(64), ...scales, ...reuse, "neg_lo 125:3", "neg_hi 72:3"],
    bases: ["40:1", "58:1", "75:1"].map((bit) => ({ ...sources(96)[0], "40:1": 1, "49:1": 1, [bit]: 1 })),
  }));
  return [...scaled, ...[packed, vop3].flatMap((it) => [...(generation >= 11 ? withDpp(it, generation) : []), it])];
}

/** @param {number} generation @returns {Format[]} */
function dual(generation) {
  const short = { name: "vopd", size: 8, when: { "26:6": 0x32 } };
  const long = { name: "vopd", size: 12, when: { "24:8": 0xcf } };
  const [move, vectors] = [8, { "8:1": 1, "40:1": 1 }];
  /** @type {Format[]} */
  const formats = [
    { ...short, half: "x", opcode: "22:4", fields: ["56:8", "0:9", "9:8"], bases: [{ "17:5": move, ...vectors }] },
    { ...short, half: "y", opcode: "17:5", fields: ["56:1+49:7", "32:9", "41:8"], bases: [{ "22:4": move, ...vectors }] },
    { ...long, half: "x", opcode: "18:6", fields: ["64:8", "0:9", "48:8", "56:8"], flags: run(41, 3), bases: [{ "12:6": move, ...vectors }] },
    { ...long, half: "y", opcode: "12:6", fields: ["88:8", "32:9", "72:8", "80:8"], flags: run(44, 3), modifiers: ["bitop3 80:8"], bases: [{ "18:6": move, ...vectors }] },
  ];
  return formats.slice(0, { 11: 2, 12: 4 }[generation] ?? 0);
}

/** @param {number} generation @returns {Format} */
function lds(generation) {
  return {
    name: "ds",
    size: 8,
    when: { "26:6": 0x36 },
    opcode: generation === 9 ? "17:8" : "18:8",
    fields: ["32:8", "40:8", "48:8", "56:8"],
    flags: generation === 9 ? [25] : [],
    modifiers: ["offset 0:16", "offset0 0:8", "offset1 8:8", `gds ${generation === 9 ? 16 : 17}:1`],
    bases: [{}, { [generation === 9 ? "16:1" : "17:1"]: 1 }],
  };
}

/** gfx942 renames the bits that choose how an access is cached.
 * @param {number} glc @param {number} slc @param {number} third */
const caching = (glc, slc, third) =>
  Object.entries({ glc, sc0: glc, slc, nt: slc, dlc: third, scc: third, sc1: third }).map(([name, bit]) => `${name} ${bit}:1`);
const CACHING_12 = ["th 52:3", "scope 50:2", "nv 7:1"];

/** @param {number} generation @returns {Format[]} */
function flat(generation) {
  const old = { size: 8, when: { "26:6": 0x37 }, fields: ["32:8", "40:8", "48:7", "56:8"] };
  const layouts = {
    9: { ...old, opcode: "18:7", segment: "14:2", base: "48:7", off: 0x7f, returns: 16, vector: 13, flags: [55], modifiers: ["offset 0:13-", ...caching(16, 17, 25), "lds 13:1"] },
    10: { ...old, opcode: "18:7", segment: "14:2", base: "48:7", off: 0x7d, returns: 16, vector: 13, modifiers: ["offset 0:12-", ...caching(16, 17, 12), "lds 13:1"] },
    11: { ...old, opcode: "18:7", segment: "16:2", base: "48:7", off: 0x7c, returns: 14, vector: 55, modifiers: ["offset 0:13-", ...caching(14, 15, 13)] },
    12: { size: 12, when: { "26:6": 0x3b }, fields: ["32:8", "55:8", "64:8", "0:7"], opcode: "14:8", segment: "24:2", base: "0:7", off: 0x7c, returns: 52, vector: 49, modifiers: ["offset 72:24-", "scale_offset 48:1", ...CACHING_12] },
  };
  const { segment, base, off, returns, vector, ...layout } = layouts[/** @type {9} */ (generation)];
  // These bits change the operands: a scalar base or none, a result or none, and a vector address or none.
  const offs = generation === 10 ? [off, 0x7f] : [off];
  return ["flat", "scratch", "global"].flatMap((name, number) =>
    [...offs.map((it) => ({ [base]: it })), {}].flatMap((when) => {
      const isUnsigned = name === "flat" && generation < 12;
      const modifiers = layout.modifiers.map((it) => (isUnsigned ? it.replace("-", "") : it));
      const format = variant({ name, ...layout, modifiers }, { [segment]: number, ...when });
      const returning = variant(format, { [`${returns}:1`]: 1 }, { only: /atomic/ });
      if (name === "flat" || (name === "global" && generation > 10)) return [returning, format];
      return [variant(format, { [`${vector}:1`]: 1 }, { only: /scratch|load/ }), returning, format];
    }),
  );
}

/** @param {number} generation @returns {Format[]} */
function buffer(generation) {
  const cache = { 9: caching(14, 17, 15), 10: caching(14, 54, 15), 11: caching(14, 12, 13) }[generation] ?? CACHING_12;
  const [offen, idxen, tfe] = { 11: [54, 55, 53], 12: [62, 63, 22] }[generation] ?? [12, 13, 55];
  const modifiers = [`idxen ${idxen}:1`, `offen ${offen}:1`, generation === 12 ? "offset 72:24-" : "offset 0:12", ...cache];
  const common = { size: 8, fields: ["32:8", "40:8", "48:5<2", "56:8"], flags: generation === 9 ? [55] : [] };
  /** @type {Format} */
  const untyped =
    generation === 12
      ? { name: "buffer", size: 12, when: { "26:6": 0x31 }, opcode: "14:8", fields: ["32:8", "64:8", "41:7", "0:7"], modifiers: ["format 55:7", ...modifiers, `tfe ${tfe}:1`], bases: [{}, { "52:1": 1 }] }
      : { name: "buffer", ...common, when: { "26:6": 0x38 }, opcode: generation === 9 ? "18:7" : "18:8", modifiers: [...modifiers, "lds 16:1", `tfe ${tfe}:1`], bases: [{}, { "14:1": 1 }] };
  /** @type {Format} */
  const typed = { name: "buffer", ...common, when: { "26:6": 0x3a }, opcode: generation === 10 ? "16:3+53:1" : "15:4", modifiers: ["format 19:7", ...modifiers.slice(0, 3), "glc 14:1"] };
  const intoLds = variant(untyped, { "16:1": 1 }, { only: /load|lds/ });
  const formats = [...(generation < 11 ? [intoLds] : []), untyped, ...(generation < 12 ? [typed] : [])];
  return formats.flatMap((it) => [0, 1, 2, 3].map((mode) => variant(it, { [`${offen}:2`]: mode })));
}

/** Images, exports and interpolation. @param {number} generation @returns {Format[]} */
function graphics(generation) {
  /** @param {number} size @param {Record<string, number>} when @param {string} opcode @param {Record<string, number>[]} [bases] */
  const form = (size, when, opcode, bases) => ({ name: "graphics", size, when, opcode, bases, opaque: true });
  const masks = [1, 3, 15].flatMap((mask) => [0, 1].map((wide) => ({ "8:4": mask, "15:1": wide, "12:1": 1, "7:1": generation === 11 ? 1 : 0 })));
  const image = { "26:6": 0x3c };
  const interpolation = [form(8, { "24:8": 0xcd }, "16:7", sources(32)), form(4, { "24:8": 0xce }, "20:2")];
  const exports = form(8, { "26:6": generation === 9 ? 0x31 : 0x3e }, "127:1");
  const wide = [1, 3, 15].flatMap((mask) => [0, 1].map((r128) => ({ "22:4": mask, "4:1": r128 })));
  const tensor = { "0:1": 1, "22:4": 1, "56:8": 0x7c, "80:8": 0x7c, "88:8": 0x7c };
  const addresses = (/** @type {number} */ words) => [0, 1, 2, 5, 7].flatMap((dim) => masks.map((it) => ({ ...it, [generation === 10 ? "3:3" : "2:3"]: dim }))).slice(0, words ? 30 : 6);
  return {
    9: [form(8, image, "18:7", masks), form(4, { "26:6": 0x35 }, "16:2"), exports],
    10: [...[0, 1, 2, 3].map((words) => form(8 + 4 * words, { ...image, "1:2": words }, "18:7+0:1", addresses(words))), form(4, { "26:6": 0x32 }, "16:2"), exports],
    11: [...[0, 1].map((words) => form(8 + 4 * words, { ...image, "0:1": words }, "18:8", addresses(words))), ...interpolation, exports],
  }[generation] ?? [form(12, { "26:6": 0x34 }, "14:8", [...wide, tensor]), form(12, { "26:6": 0x39 }, "14:8", wide), ...interpolation, exports];
}

/** In the order in which to try them. @param {number} generation @returns {Format[]} */
export function formatsOf(generation) {
  const groups = [scalar, scalarMemory, shortVector, longVector, dual, lds, flat, buffer, graphics];
  return groups.flatMap((group) => group(generation));
}
