// What the page costs to download.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

/** For all that the page loads at start. */
export const TARGET = 750_000;

/** @type {(file: string) => number} */
export const gzippedBytes = (file) => gzipSync(readFileSync(join("dist", file)), { level: 9 }).length;
