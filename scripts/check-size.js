// Fails if the files that the page loads at start grow further. They are past their target, which
// `make bench` reports as missed; the ceiling is to come down as they shrink.
import { TARGET, gzippedBytes } from "./download.js";

const CEILING = 1_110_000;
// The browser tests check that the page asks for nothing else.
const FILES = ["index.html", "style.css", "icon.svg", "page.js", "worker.js", "ldscope-web_bg.wasm"];

let total = 0;
for (const file of FILES) {
  const bytes = gzippedBytes(file);
  console.log(`${String(bytes).padStart(8)}  ${file}`);
  total += bytes;
}
console.log(`${String(total).padStart(8)}  bytes gzipped, of ${CEILING} allowed`);
if (total > TARGET) console.log(`${String(total - TARGET).padStart(8)}  bytes OVER THE TARGET of ${TARGET}`);
if (total > CEILING) process.exitCode = 1;
