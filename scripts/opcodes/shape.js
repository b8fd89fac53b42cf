// Learns an opcode's operands and modifiers: changes one field at a time, and sees what changes in
// LLVM's text. `core/isa/src/table.rs` describes the notation of the result.
import { LITERAL, bitsOf, countOf, rangesOf, withBits } from "./probe.js";

/** @import { Format } from "./formats.js" */
/** @typedef {{ mnemonic: string, operands: string[], modifiers: string[] }} Text */
/** @typedef {(word: bigint) => Text | undefined} Ask */

const OPERAND = /^(-|\||\d|[vsa]\d|[vsa]\[|ttmp|vcc|exec|off$|null|m0|src_|(neg|sext|hwreg|sendmsg|gpr_idx)\(|UC_|p\d+$)/;
const REGISTER = /([vsa])(?:(\d+)|\[(\d+):(\d+)\])(\.[lh])?/;
const LISTS = /^(op_sel|op_sel_hi|neg_lo|neg_hi|neg)$/;
const SPELLINGS = new Map([["omod", /^(mul|div):/], ["dpp", /^(quad_perm|row_newbcast|row_share):/]]);
const FIXED = new Map([["vcc", "=106,w2"], ["vcc_lo", "=106,w1"], ["exec", "=126,w2"], ["exec_lo", "=126,w1"], ["off", "off"]]);

/** @param {string} line @param {Format} format @returns {Text | undefined} */
export function split(line, format) {
  // LLVM closes a bar too late before an implied `vcc`, and shows a delay of nothing as a number.
  const halves = line.replace(/(, vcc(_lo)?)\|/, "|$1").replace(/^s_delay_alu 0$/, "s_delay_alu").split(" :: ");
  if (line.includes("/*") || halves.length !== (format.half ? 2 : 1)) return undefined;
  const [mnemonic, ...words] = halves[format.half === "y" ? 1 : 0].match(/(?:\([^)]*\)|\[[^\]]*\]|[^ ,])+/g) ?? [];
  const isOperand = (/** @type {string} */ word) => OPERAND.test(word) && word !== "|";
  return { mnemonic: mnemonic ?? "", operands: words.filter(isOperand), modifiers: words.filter((it) => !isOperand(it)) };
}

/** @param {bigint} word @param {number} bit */
const flipped = (word, bit) => word ^ (1n << BigInt(bit));

/** @param {string} field @param {bigint} base @param {Text} text @param {Ask} ask @returns {[number, string] | undefined} */
function operandAt(field, base, text, ask) {
  const [, bits, shift, signed] = field.match(/^([^<-]+)(?:<(\d))?(-)?/) ?? [];
  const raw = bitsOf(base, bits) ^ (8 >> Number(shift ?? 0));
  const other = ask(withBits(base, { [bits]: raw }));
  const large = ask(withBits(base, { [bits]: 0x48 }));
  if (other?.mnemonic !== text.mnemonic || other.operands.length !== text.operands.length) return undefined;
  const at = other.operands.findIndex((it, n) => it !== text.operands[n]);
  if (at < 0) return undefined;
  const operand = other.operands[at];
  const register = operand.match(new RegExp(`^${REGISTER.source}$`));
  if (register) {
    const [, file, one, first, last, half] = register;
    const flip = (Number(one ?? first) + (file === "s" ? 0 : 256)) ^ (raw << Number(shift ?? 0));
    const options = [shift && `<${shift}`, flip && `^${flip}`, `w${one ? 1 : Number(last) - Number(first) + 1}`, file === "a" && "A", half && "H"];
    return [at, [`code,@${bits}`, ...options.filter(Boolean)].join(",")];
  }
  if (/branch|^s_call|^s_subvector/.test(text.mnemonic)) return [at, `branch,@${bits},-`];
  const symbolic = [text.operands[at], operand].join().match(/hwreg|sendmsg|gpr_idx/)?.[0];
  if (symbolic) return [at, `${symbolic},@${bits}`];
  // A source that must be a constant or a register such as `m0`.
  if (!signed && countOf(bits) < 16 && !/^(0x)?8$/.test(operand)) return [at, `code,@${bits},w1`];
  const style = operand.startsWith("0x") ? "hex" : large?.operands[at]?.startsWith("0x") ? "small" : "decimal";
  return [at, `${style},@${bits}${signed ? ",-" : ""}`];
}

/** What a flag did to an operand. @param {string} before @param {string} after */
function effectOf(before, after) {
  if (after === `-${before}` || after === `neg(${before})`) return "n";
  if (after === `|${before}|`) return "a";
  if (after === `sext(${before})`) return "e";
  if (before.endsWith(".l") && after === before.replace(".l", ".h")) return "h";
  return before.startsWith("v") && after === `a${before.slice(1)}` ? "c" : undefined;
}

/** @param {string} candidate @param {bigint} base @param {Text} text @param {Ask} ask @param {bigint} fixed */
function modifierAt(candidate, base, text, ask, fixed) {
  const [, name, bits, signed] = candidate.match(/^(\w+) ([^-]+)(-)?/) ?? [];
  const spelling = SPELLINGS.get(name) ?? new RegExp(`^${name}($|[:(])`);
  const shown = (/** @type {Text | undefined} */ it) => it?.modifiers.find((word) => spelling.test(word));
  const before = shown(text);
  if (!LISTS.test(name)) {
    const isFree = (withBits(0n, { [bits]: 1 }) & fixed) === 0n;
    const after = isFree ? shown(ask(withBits(base, { [bits]: bitsOf(base, bits) ^ 1 }))) : undefined;
    if (!before && !after) return undefined;
    const isCount = /cnt$|^depctr/.test(name);
    const usual = isCount ? `,d${2 ** countOf(bits) - 1}` : before && bitsOf(base, bits) === 0 ? ",d-1" : "";
    return `+${name},@${bits}${signed ? ",-" : ""}${usual}`;
  }
  const listOf = (/** @type {string | undefined} */ word) => word?.match(/\d(?=[,\]])/g)?.map(Number);
  /** @type {number[]} */
  let places = [];
  let isUsuallySet = false;
  for (const bit of rangesOf(bits).flatMap(([low, count]) => Array.from({ length: count }, (_, n) => low + n))) {
    const after = listOf(shown(ask(flipped(base, bit))));
    if (!after) continue;
    const was = bitsOf(base, `${bit}:1`);
    // The last bit of a word is never set, and stands for the places that no bit fills.
    if (!places.length) places = after.map(() => 127);
    const at = after.findIndex((it, n) => it !== (listOf(before)?.[n] ?? was));
    if (at >= 0) places[at] = bit;
    isUsuallySet ||= name === "op_sel_hi" && Boolean(before) !== Boolean(was);
  }
  if (places.every((it) => it === 127)) return undefined;
  return `+${name},@${places.map((it) => `${it}:1`).join("+")}${isUsuallySet ? `,d${2 ** places.length - 1}` : ""}`;
}

/**
 * The words of the opcode's shape, or a complaint.
 * @param {Format} format @param {bigint} base @param {Text} text @param {Ask} ask @param {bigint} fixed The bits that choose the format.
 * @returns {string[]}
 */
export function shapeOf(format, base, text, ask, fixed) {
  if (format.opaque) return ["opaque"];
  /** @type {(string | undefined)[]} */
  const operands = text.operands.map(() => undefined);
  for (const field of format.fields ?? []) {
    if (withBits(0n, { [field]: 1 }) & fixed) continue;
    const [at, operand] = operandAt(field, base, text, ask) ?? [];
    if (at !== undefined) operands[at] ??= operand;
  }
  for (const bit of format.flags ?? []) {
    const other = ask(flipped(base, bit));
    text.operands.forEach((before, at) => {
      const effect = effectOf(before, other?.operands[at] ?? "");
      if (effect && operands[at]) operands[at] += `,${effect}${bit}`;
    });
  }
  const literal = new RegExp(`^0x(${LITERAL.toString(16)}|${(LITERAL & 0xffff).toString(16)}|\\w+bf801234)$`);
  const known = text.operands.map((it, at) => {
    const fixedOperand = literal.test(it) ? `=255,w${it.length > 10 ? 2 : 1}` : it === "null" ? "null" : FIXED.get(it);
    return operands[at] ?? fixedOperand?.replace("=", "code,^") ?? `unknown(${it})`;
  });
  const modifiers = (format.modifiers ?? []).map((it) => modifierAt(it, base, text, ask, fixed));
  return [...known, ...modifiers.filter((it) => it !== undefined)];
}
