// Asks LLVM again for every answer in tests/recorded, whose README has the formats.
//
//   node scripts/record-llvm.js [FILE…]
//
// It needs `opt-22`, and `llc-N` for each release that a table names.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { recordRewrite } from "./record/rewrite.js";
import { recordTable } from "./record/table.js";

const RECORDED = fileURLToPath(new URL("../tests/recorded", import.meta.url));

/** @type {(folder: string, ending: string) => string[]} */
const filesIn = (folder, ending) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));

const chosen = process.argv.slice(2);
const all = [...filesIn(RECORDED, ".txt"), ...filesIn(join(RECORDED, "rewritten"), ".ll")];
for (const path of chosen.length > 0 ? chosen : all) {
  (path.endsWith(".ll") ? recordRewrite : recordTable)(path);
  console.log(`recorded ${path}`);
}
