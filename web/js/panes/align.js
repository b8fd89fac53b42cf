// Turns the rows of a listing into the blocks that keep two panes level. Knows no editor.

/**
 * Lines `first` to `last` of one pane. It is empty where `last` is `first - 1`.
 * @typedef {{ first: number, last: number }} Lines
 */

/**
 * Consecutive rows of one kind and step.
 * @typedef {object} Run
 * @property {"same" | "added" | "removed" | "changed"} kind
 * @property {string} step
 * @property {Lines} before
 * @property {Lines} after
 */

/**
 * Stands in for `lines` of a pane, or fills a gap where they are empty.
 * @typedef {object} Block
 * @property {Lines} lines
 * @property {number} height in rows
 * @property {string} label
 * @property {"gap" | "fold"} look
 * @property {{ open: number } | { toggle: number }} [click] a line to show, or added code to fold or unfold
 */

/**
 * @typedef {object} Folding
 * @property {boolean} unchanged whether unchanged stretches fold
 * @property {boolean} added whether added code folds
 * @property {Set<number>} toggled lines after which added code does the opposite
 * @property {number[]} opened lines whose whole stretch stays open
 * @property {number[]} kept lines that stay in view with their neighbours, ascending
 */

/**
 * Rows whose lines follow one another. Each field but `length` is 0 for none.
 * @typedef {object} Stretch
 * @property {number} before the first row's line in the editor
 * @property {number} after its line in the lowered IR
 * @property {number} step
 * @property {number} cause the line of the editor that added rows serve
 * @property {number} length
 */

const STRETCH_FIELDS = 5;
const CONTEXT = 3;
const SMALLEST_FOLD = 8;
const GROUPED = new Intl.NumberFormat("en");

/** @param {Lines} lines */
export const count = ({ first, last }) => last - first + 1;

/**
 * @param {Uint32Array} fields those of each stretch in turn
 * @returns {Stretch[]}
 */
export function readStretches(fields) {
  const stretches = [];
  for (let i = 0; i < fields.length; i += STRETCH_FIELDS) {
    stretches.push({ before: fields[i], after: fields[i + 1], step: fields[i + 2], cause: fields[i + 3], length: fields[i + 4] });
  }
  return stretches;
}

/**
 * @param {Stretch[]} stretches
 * @param {string[]} steps the name of step n, at index n - 1
 * @returns {Run[]}
 */
export function findRuns(stretches, steps) {
  /** @type {Run[]} */
  const runs = [];
  let before = 0;
  let after = 0;
  for (const stretch of stretches) {
    const step = stretch.step ? steps[stretch.step - 1] : "";
    const kind = !stretch.before ? "added" : !stretch.after ? "removed" : step ? "changed" : "same";
    let run = runs.at(-1);
    if (run?.kind !== kind || run.step !== step) {
      run = { kind, step, before: { first: before + 1, last: before }, after: { first: after + 1, last: after } };
      runs.push(run);
    }
    if (stretch.before) run.before.last = before = stretch.before + stretch.length - 1;
    if (stretch.after) run.after.last = after = stretch.after + stretch.length - 1;
  }
  return runs;
}

/**
 * The index of the first of `items` for which `reached` holds, given that it holds for all later ones.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} reached
 */
function firstIndex(items, reached) {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (reached(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** @type {(stretch: Stretch, row: number) => number} */
const sourceOf = ({ before, cause }, row) => (before ? before + row : cause);

/**
 * The line of the editor that a lowered line comes from or serves, or 0.
 * @param {Stretch[]} stretches
 * @param {number} line
 */
export function origin(stretches, line) {
  const stretch = stretches.find(({ after, length }) => after && line < after + length);
  return stretch ? sourceOf(stretch, line - stretch.after) : 0;
}

/**
 * The lowered lines that come from or serve some lines of the editor.
 * @param {Stretch[]} stretches
 * @param {Set<number>} sources
 */
export function descendants(stretches, sources) {
  const lines = [];
  for (const stretch of sources.size ? stretches : []) {
    for (let row = 0; stretch.after && row < stretch.length; row++) {
      if (sources.has(sourceOf(stretch, row))) lines.push(stretch.after + row);
    }
  }
  return lines;
}

/**
 * The parts of an unchanged run that fold.
 * @param {Lines} lines
 * @param {Folding} folding
 * @returns {Lines[]}
 */
function foldable({ first, last }, { opened, kept }) {
  const inside = kept.slice(firstIndex(kept, (line) => line >= first), firstIndex(kept, (line) => line > last));
  const bounds = [first - 1, ...inside, last + 1];
  return bounds
    .slice(1)
    .map((end, i) => ({ first: bounds[i] + 1 + CONTEXT, last: end - 1 - CONTEXT }))
    .filter((part) => count(part) >= SMALLEST_FOLD)
    .filter((part) => !opened.some((line) => part.first <= line && line <= part.last));
}

/** @typedef {{ before: Block[], after: Block[] }} Blocks */

/**
 * @param {Blocks} blocks
 * @param {Run} run
 * @param {Folding} folding
 */
function foldUnchanged(blocks, run, folding) {
  const shift = run.after.first - run.before.first;
  for (const lines of foldable(run.before, folding)) {
    const label = `${GROUPED.format(count(lines))} unchanged lines`;
    /** @type {Block} */
    const block = { lines, height: 1, label, look: "fold", click: { open: lines.first } };
    blocks.before.push(block);
    blocks.after.push({ ...block, lines: { first: lines.first + shift, last: lines.last + shift } });
  }
}

/**
 * @param {Blocks} blocks
 * @param {Run[]} group consecutive runs of added lines
 * @param {Folding} folding
 */
function placeAdded(blocks, group, folding) {
  const gap = group[0].before;
  const lines = { first: group[0].after.first, last: group[group.length - 1].after.last };
  const click = count(lines) > 1 ? { toggle: gap.last } : undefined;
  if (click && folding.added !== folding.toggled.has(gap.last)) {
    const steps = [...new Set(group.map((run) => run.step).filter(Boolean))].join(", ");
    /** @type {Block} */
    const block = { lines, height: 1, label: `${count(lines)} added lines${steps && ": "}${steps}`, look: "fold", click };
    blocks.before.push({ ...block, lines: gap });
    blocks.after.push(block);
    return;
  }
  for (const run of group) {
    blocks.before.push({ lines: gap, height: count(run.after), label: run.step, look: "gap", click });
  }
}

/**
 * @param {Run[]} runs
 * @param {Folding} folding
 * @returns {Blocks}
 */
export function placeBlocks(runs, folding) {
  /** @type {Blocks} */
  const blocks = { before: [], after: [] };
  // With nothing to point out, folding would only hide the user's text.
  const folds = folding.unchanged && (runs.length > 1 || folding.kept.length > 0);
  for (let i = 0; i < runs.length; i++) {
    const run = runs[i];
    if (run.kind === "same" && folds) {
      foldUnchanged(blocks, run, folding);
    } else if (run.kind === "removed") {
      blocks.after.push({ lines: run.after, height: count(run.before), label: "", look: "gap" });
    } else if (run.kind === "added") {
      const start = i;
      while (runs[i + 1]?.kind === "added") i++;
      placeAdded(blocks, runs.slice(start, i + 1), folding);
    }
  }
  return blocks;
}
