// Splits one line of LLVM IR into tokens, for colour and for finding the symbol at the cursor.

const NAME = String.raw`(?:"[^"]*"|[-\w$.]+)`;
const KINDS = {
  comment: ";.*",
  label: `^${NAME}:`,
  global: `[@$]${NAME}`,
  local: `%${NAME}`,
  meta: String.raw`[!#][-\w$.]+`,
  string: `c?"[^"]*"`,
  number: String.raw`[-+]?\d[\w.+-]*`,
  type: String.raw`(?:i\d+|ptr|void|half|bfloat|float|double|label|metadata|token|addrspace)\b`,
  word: String.raw`[a-zA-Z_][\w.]*`,
};
const KIND_NAMES = Object.keys(KINDS);
const TOKEN = new RegExp(Object.entries(KINDS).map(([kind, pattern]) => `(?<${kind}>${pattern})`).join("|"), "g");

/** What comes before the word that says what a line does: an opcode, `define`, `attributes`. */
const BEFORE_KEYWORD = new RegExp(String.raw`^\s*(?:%${NAME}\s*=\s*)?(?:(?:must|no)?tail\s+)?`);

/** Colouring stops here, so that a megabyte of initializer on one line costs nothing. */
const LONGEST_LINE = 2000;

/** @typedef {{ kind: string, text: string, from: number, to: number }} Token */

/** @type {Map<string, Token[]>} The same lines are painted again at every key. */
const recent = new Map();
const MOST_RECENT = 2000;

/** @param {string} line */
function split(line) {
  const keywordAt = BEFORE_KEYWORD.exec(line)?.[0].length;
  return Array.from(line.matchAll(TOKEN), ({ 0: text, index: from, groups = {} }) => {
    const kind = KIND_NAMES.find((name) => groups[name]) ?? "word";
    return { kind: kind === "word" && from === keywordAt ? "keyword" : kind, text, from, to: from + text.length };
  });
}

/** @param {string} line */
export function tokens(line) {
  const start = line.slice(0, LONGEST_LINE);
  const found = recent.get(start) ?? split(start);
  if (recent.size > MOST_RECENT) recent.clear();
  recent.set(start, found);
  return found;
}

/**
 * The name that a global's token spells, as the report gives it: no `@`, quotes or escapes.
 * @param {string} token
 */
export function symbolName(token) {
  if (token[1] !== '"') return token.slice(1);
  return token.slice(2, -1).replace(/\\\\|(?:\\[\da-f]{2})+/gi, (escapes) => {
    if (escapes === "\\\\") return "\\";
    const bytes = escapes.slice(1).split("\\").map((hex) => parseInt(hex, 16));
    return new TextDecoder().decode(Uint8Array.from(bytes));
  });
}

const MOST_MENTIONS = 5000;

/**
 * The offsets at which a text names a global, as far as it spells the name without escapes.
 * @param {string} text
 * @param {string} symbol
 */
export function mentions(text, symbol) {
  const found = [];
  for (const spelling of [`@${symbol}`, `@"${symbol}"`]) {
    let at = -1;
    while (found.length < MOST_MENTIONS && (at = text.indexOf(spelling, at + 1)) >= 0) {
      if (!/[-\w$.]/.test(text.charAt(at + spelling.length))) found.push(at);
    }
  }
  return found;
}
