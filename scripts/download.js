// What the page costs to download.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const INTERFACE = ["index.html", "style.css", "icon.svg", "page.js", "ldscope-web_bg.wasm"];

/** The browser tests check that the page asks for nothing else. A ceiling is to come down as the files shrink. */
export const STAGES = [
  { name: "before the editor takes keys", files: INTERFACE, target: 450_000, ceiling: 575_000 },
  { name: "in a first visit with its run", files: [...INTERFACE, "worker.js", "ldscope-engine_bg.wasm"], target: 1_300_000, ceiling: 1_665_000 },
];

/** @type {(files: string[]) => number} */
export const gzippedBytes = (files) => files.reduce((sum, file) => sum + gzipSync(readFileSync(join("dist", file)), { level: 9 }).length, 0);
