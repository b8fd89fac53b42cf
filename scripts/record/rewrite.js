// Runs the `; opt …` lines of an input, and keeps what LLVM 22 prints in a file beside it.
import { readFileSync, writeFileSync } from "node:fs";

import { run } from "./llvm.js";

const UNCOMPARED = /^(;|source_filename|target |declare |$)/;

/** @type {(path: string) => void} */
export function recordRewrite(path) {
  const input = readFileSync(path, "utf8");
  /** @type {Map<string, string>} */
  const commandsByOutput = new Map();
  for (const [line, flags] of input.matchAll(/^; opt (.*)\n/gm)) {
    const { output } = run("opt-22", ["-S", ...flags.split(" ")], input);
    const lines = output?.split("\n").filter((printed) => !UNCOMPARED.test(printed)) ?? ["refused"];
    const text = lines.map((printed) => `${printed.replace(/ +; preds = .*/, "")}\n`).join("");
    commandsByOutput.set(text, (commandsByOutput.get(text) ?? "") + line);
  }
  const sections = [...commandsByOutput].map(([text, commands]) => commands + text);
  writeFileSync(path.replace(/\.ll$/, ".opt"), sections.join("\n"));
}
