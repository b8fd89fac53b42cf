// Fails if the files that the page loads at start outgrow their budget.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const BUDGET = 750_000;
// The browser tests check that the page asks for nothing else.
const FILES = ["index.html", "style.css", "icon.svg", "page.js", "worker.js", "ldscope-web_bg.wasm"];

let total = 0;
for (const file of FILES) {
  const bytes = gzipSync(readFileSync(`dist/${file}`), { level: 9 }).length;
  console.log(`${String(bytes).padStart(8)}  ${file}`);
  total += bytes;
}
console.log(`${String(total).padStart(8)}  bytes gzipped, of ${BUDGET} allowed`);
if (total > BUDGET) process.exitCode = 1;
