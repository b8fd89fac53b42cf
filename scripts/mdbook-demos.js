// An mdBook preprocessor: makes a live demo of each `llvm` block under a `<!-- demo … -->` line.
// The comment holds the element's attributes. Other Markdown readers show a plain code block.
// A demo with a `src` has no block, and they show nothing of it.
import { json } from "node:stream/consumers";

/** @typedef {{ Chapter?: { content: string, sub_items: Item[] } }} Item */

const DEMO = /^<!-- demo\b([^\n]*?) *-->\s*?^(```llvm\s*?$.*?^```)/gms;
const DEMO_OF_FILE = /^<!-- demo( src=.*?) *-->/gm;

/** @param {Item[]} items */
function enliven(items) {
  for (const { Chapter: chapter } of items) {
    if (!chapter) continue;
    chapter.content = chapter.content.replace(DEMO_OF_FILE, "<div><ldscope-demo$1></ldscope-demo></div>");
    // The blank lines let Markdown render, and so escape, the block inside the element.
    chapter.content = chapter.content.replace(DEMO, "<ldscope-demo$1>\n\n$2\n\n</ldscope-demo>\n");
    enliven(chapter.sub_items);
  }
}

if (process.argv[2] === "supports") process.exit(process.argv[3] === "html" ? 0 : 1);
const [, book] = /** @type {[unknown, { items: Item[] }]} */ (await json(process.stdin));
enliven(book.items);
process.stdout.write(JSON.stringify(book));
