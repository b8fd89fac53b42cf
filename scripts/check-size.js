// Fails if what the page loads grows past its ceiling. `make bench` holds it to its targets.
import { STAGES, gzippedBytes } from "./download.js";

for (const { name, files, target, ceiling } of STAGES) {
  const bytes = gzippedBytes(files);
  console.log(`${bytes} bytes gzipped ${name}, of ${ceiling} allowed${bytes > target ? `; OVER THE TARGET of ${target}` : ""}`);
  if (bytes > ceiling) process.exitCode = 1;
}
