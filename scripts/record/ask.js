// Asks LLVM one question about many cases, in batches. A case's function is named `case` and a number.
import { run } from "./llvm.js";
import { FUNCTION_START } from "./questions.js";

/** @typedef {import("./questions.js").Question} Question */
/** @typedef {{ ir: string, flags: string }} Case */

export const REFUSED = "refused";
/** A refusal wastes the work on its batch. */
const BATCH = 48;

/** @type {(question: Question, tool: string, gpu: string, cases: Case[]) => string[]} */
export function ask(question, tool, gpu, cases) {
  /** @type {(batch: Case[]) => string[]} */
  const answers = (batch) => {
    if (batch.length === 0) return [];
    const flags = [...question.flags, `-mcpu=${gpu}`, ...batch[0].flags.split(" ").filter(Boolean)];
    const { output, errors } = run(tool, flags, batch.map(({ ir }) => ir).join(""));
    if (output !== null) {
      const parts = batch.length === 1 && !nameOf(batch[0].ir) ? [output] : output.split(FUNCTION_START[question.tool]).slice(1);
      if (parts.length !== batch.length) throw new Error(`${tool} -mcpu=${gpu} left out a function: ${errors}`);
      return parts.map((part) => question.answer(part).join(", ") || "none");
    }
    if (batch.length === 1) return [REFUSED];
    const culprit = batch.findIndex(({ ir }) => nameOf(ir) === nameOf(errors));
    if (culprit >= 0) return [...answers(batch.slice(0, culprit)), REFUSED, ...answers(batch.slice(culprit + 1))];
    const half = batch.length >> 1;
    return [...answers(batch.slice(0, half)), ...answers(batch.slice(half))];
  };
  const size = nameOf(cases[0].ir) ? BATCH : 1;
  return cases.flatMap((_, at) => (at % size === 0 ? answers(cases.slice(at, at + size)) : []));
}

/** @type {(text: string) => string | undefined} */
const nameOf = (text) => text.match(/\bcase\d+\b/)?.[0];
