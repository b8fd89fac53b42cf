// Reads a table's head and cases, asks LLVM, and writes the table back with the answers.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { ask } from "./ask.js";
import { versionOf } from "./llvm.js";
import { QUESTIONS } from "./questions.js";

/** @typedef {import("./ask.js").Case} Case */
/** @typedef {Map<string, string>} Answers By GPU. */

/** @type {(path: string) => void} */
export function recordTable(path) {
  const [head, body] = readFileSync(path, "utf8").split("\n---\n");
  /** @type {(key: string) => string[]} */
  const setting = (key) => head.split("\n").flatMap((line) => (line.startsWith(`${key} `) ? [line.slice(key.length + 1)] : []));
  const question = QUESTIONS[setting("asks")[0]];
  const gpus = setting("gpus").join(" ").split(" ");
  const rows = body.split("\n").flatMap((line) => (/^\S/.test(line) ? [line.split(" = ")[0].trim()] : []));
  const cases = rows.map((row, index) => caseOf(row, index, setting, dirname(path)));

  const releases = setting("release").map((line) => {
    const [version, , ...without] = line.split(" ");
    const major = parseInt(version);
    const tool = `${question.tool}-${major}`;
    const known = gpus.filter((gpu) => !without.includes(gpu));
    const byGpu = known.map((gpu) => ask(question, tool, gpu, cases));
    /** @type {Answers[]} */
    const answers = cases.map((_, index) => new Map(known.map((gpu, at) => [gpu, byGpu[at][index]])));
    return { version, major, tool, answers };
  });

  const lines = rows.flatMap((row, index) =>
    releases.flatMap(({ major, answers }, at) => {
      if (at === 0) return [`${row} = ${inRuns(answers[index])}`];
      const newer = releases[at - 1].answers[index];
      const isSame = [...answers[index]].every(([gpu, answer]) => newer.get(gpu) === answer);
      return isSame ? [] : [`  ${major} = ${inRuns(answers[index])}`];
    }),
  );
  const dated = releases.reduce((text, { version, tool }) => text.replace(`\nrelease ${version}`, `\nrelease ${versionOf(tool)}`), head);
  writeFileSync(path, `${dated}\n---\n${lines.join("\n")}\n`);
}

/** @type {(row: string, index: number, setting: (key: string) => string[], folder: string) => Case} */
function caseOf(row, index, setting, folder) {
  const words = row.split(" ");
  /** @type {(text: string) => string} */
  const fill = (text) =>
    setting("columns")[0]
      .split(" ")
      .reduce((filled, column, at) => filled.replaceAll(`{${column}}`, meaning(words[at])), text)
      .replaceAll("{name}", `case${index}`);
  /** @type {(word: string) => string} */
  const meaning = (word) => (word === "-" ? "" : word.split("+").map((part) => setting(`let ${part} =`)[0] ?? part).join(""));
  const files = setting("file").map((name) => readFileSync(join(folder, fill(name)), "utf8"));
  // On one line, so that a syntax error quotes the case's name.
  return { ir: files[0] ?? `${fill(setting("ir").join(" "))}\n`, flags: fill(setting("llvm").join(" ")) };
}

/**
 * Names a GPU only where the answer changes.
 * @type {(answers: Answers) => string}
 */
function inRuns(answers) {
  const changes = [...answers].filter(([, answer], at, all) => at === 0 || answer !== all[at - 1][1]);
  return changes.map(([gpu, answer], at) => (at === 0 ? answer : `${gpu}: ${answer}`)).join(" | ");
}
