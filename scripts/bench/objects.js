// Measures a report, with its counts of instructions, on a folder of code objects beside llvm-objdump.
// Usage: node scripts/bench/objects.js FOLDER [LDSCOPE]
// Exits with 1 if the figure misses its target.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { milliseconds } from "../programs.js";
import { quantile, result } from "./figures.js";

const WANTED_RATIO = 20;

const [folder, ldscope = "target/release/ldscope"] = process.argv.slice(2);
if (!folder) throw new Error("name a folder that holds code objects");
const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => /\.(co|hsaco)$/.test(name));
const objects = names.map((name) => join(folder, name));
// One run of llvm-objdump reads all its files as the first one's GPU's.
const theirs = objects.reduce((sum, object) => sum + milliseconds(["llvm-objdump-22", "-d", object]), 0);
const startUp = quantile(Array.from({ length: 9 }, () => milliseconds(["llvm-objdump-22", "--version"])));
const ours = quantile(Array.from({ length: 3 }, () => milliseconds([ldscope, "report", "--format", "json", ...objects])));
const ratio = (theirs - startUp * objects.length) / ours;
result(ratio >= WANTED_RATIO, `report on ${objects.length} code objects: ${ratio.toFixed(0)} times as fast as llvm-objdump -d less its start-up`);
