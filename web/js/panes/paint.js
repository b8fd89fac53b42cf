// Colours the lines in view, and marks changes, notes and the selection on them and in the gutter.
import { Facet, RangeSet, RangeValue, StateEffect, StateField } from "@codemirror/state";
import { Decoration, GutterMarker, ViewPlugin, gutter } from "@codemirror/view";

/** @typedef {import("@codemirror/state").EditorState} EditorState */
/** @typedef {import("@codemirror/state").Range<Decoration>} DecorationRange */

/** @typedef {(line: string) => import("ldscope-wasm").Token[]} Tokenizer */

/** @type {Facet<Tokenizer, Tokenizer>} */
export const tokenizer = Facet.define({ combine: ([first]) => first });

const MOST_REMEMBERED = 2000;

/**
 * The same lines are painted again at every key.
 * @param {Tokenizer} split
 * @returns {Tokenizer}
 */
export function remembering(split) {
  const known = new Map();
  return (line) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    if (!known.has(line)) known.set(line, split(line));
    return known.get(line);
  };
}

/** The sign in the gutter for each kind of tag, so that colour never carries the meaning alone. */
const SIGNS = { error: "✕", conflict: "≡", warning: "!", loop: "↻", native: "✓", atomic: "•", note: "i", added: "+", removed: "−", changed: "~", selected: "", related: "" };

/** @typedef {keyof typeof SIGNS} Kind */
/** @typedef {import("./editor.js").Position & { kind: Kind, title: string }} Note */

/** Says something of the lines that its range touches. */
export class Tag extends RangeValue {
  /**
   * @param {Kind} kind
   * @param {string} title
   * @param {number} rank of a line's findings, that with the least is written after it
   */
  constructor(kind, title = "", rank = 0) {
    super();
    this.kind = kind;
    this.title = title;
    this.rank = rank;
    this.point = true;
  }
}

/** A set of tags that follows edits until it is replaced. */
function tagLayer() {
  /** @type {import("@codemirror/state").StateEffectType<RangeSet<Tag>>} */
  const effect = StateEffect.define();
  const field = StateField.define({
    create: () => /** @type {RangeSet<Tag>} */ (RangeSet.empty),
    update: (tags, { effects, changes }) => effects.find((e) => e.is(effect))?.value ?? tags.map(changes),
  });
  /** @param {import("@codemirror/state").Range<Tag>[]} ranges */
  const set = (ranges) => effect.of(RangeSet.of(ranges, true));
  return { field, set };
}

export const notes = tagLayer();
export const findings = tagLayer();
export const changes = tagLayer();
export const selected = tagLayer();

/**
 * The lines that have a note or a finding.
 * @param {EditorState} state
 */
export function markedLines(state) {
  return tagsOn(state, { from: 0, to: state.doc.length }, [notes, findings]).map(({ from }) => state.doc.lineAt(from).number);
}

/** @type {Facet<boolean, boolean>} whether a line's findings are written after it */
export const spellsFindings = Facet.define({ combine: ([first]) => first });

/** @type {import("@codemirror/state").StateEffectType<string | undefined>} */
export const selectSymbol = StateEffect.define();
const symbolField = StateField.define({
  create: () => /** @type {string | undefined} */ (undefined),
  update: (symbol, { effects }) => effects.reduce((last, e) => (e.is(selectSymbol) ? e.value : last), symbol),
});

/**
 * @param {EditorState} state
 * @param {{ from: number, to: number }} line
 * @param {ReturnType<typeof tagLayer>[]} layers
 */
function tagsOn(state, { from, to }, layers) {
  /** @type {{ tag: Tag, from: number }[]} */
  const found = [];
  for (const { field } of layers) state.field(field).between(from, to, (from, _, tag) => void found.push({ tag, from }));
  return found;
}

/** @type {Map<string, Decoration>} */
const marks = new Map();

/** @param {string} className */
function mark(className) {
  const decoration = marks.get(className) ?? Decoration.mark({ class: className });
  marks.set(className, decoration);
  return decoration;
}

/**
 * @param {EditorState} state
 * @param {import("@codemirror/state").Line} line
 * @param {DecorationRange[]} ranges
 */
function paintLine(state, line, ranges) {
  const chosen = state.field(symbolField);
  const tags = tagsOn(state, line, [notes, findings, changes, selected]);
  const classes = new Set(tags.map(({ tag }) => `is-${tag.kind}`));
  const faults = tags.filter(({ tag }) => tag.kind === "error").map(({ from }) => from - line.from);
  for (const { kind, symbol, from, to } of state.facet(tokenizer)(line.text)) {
    const names = symbol !== undefined && symbol === chosen;
    const faulty = faults.some((column) => from <= column && column < to);
    if (names) classes.add("is-selected");
    if (kind === "word" && !faulty) continue;
    const className = `t-${kind}${names ? " t-selected" : ""}${faulty ? " t-fault" : ""}`;
    ranges.push(mark(className).range(line.from + from, line.from + to));
  }
  const [said] = state.facet(spellsFindings) ? tagsOn(state, line, [findings]).sort((a, b) => a.tag.rank - b.tag.rank) : [];
  const attributes = said && { "data-finding": said.tag.title };
  if (classes.size) ranges.push(Decoration.line({ class: [...classes].join(" "), attributes }).range(line.from));
}

/** @param {import("@codemirror/view").EditorView} view */
function paint({ state, visibleRanges }) {
  /** @type {DecorationRange[]} */
  const ranges = [];
  let next = 1;
  for (const { from, to } of visibleRanges) {
    const last = state.doc.lineAt(to).number;
    for (next = Math.max(next, state.doc.lineAt(from).number); next <= last; next++) {
      paintLine(state, state.doc.line(next), ranges);
    }
  }
  return Decoration.set(ranges, true);
}

class Sign extends GutterMarker {
  /** @param {Tag[]} tags */
  constructor(tags) {
    super();
    this.kind = /** @type {Kind[]} */ (Object.keys(SIGNS)).find((kind) => tags.some((tag) => tag.kind === kind)) ?? "note";
    this.title = [...new Set(tags.map((tag) => tag.title))].join("\n");
  }

  /** @param {Sign} other */
  eq(other) {
    return this.kind === other.kind && this.title === other.title;
  }

  toDOM() {
    const element = document.createElement("span");
    element.className = `sign sign-${this.kind}`;
    element.textContent = SIGNS[this.kind];
    element.title = this.title;
    return element;
  }
}

const signs = gutter({
  class: "signs",
  lineMarker(view, line) {
    const tags = tagsOn(view.state, line, [notes, findings, changes]).map(({ tag }) => tag);
    return tags.length ? new Sign(tags) : null;
  },
  lineMarkerChange: ({ transactions }) => transactions.some(({ effects }) => effects.length > 0),
});

const painter = ViewPlugin.define(
  (view) => ({
    decorations: paint(view),
    /** @param {import("@codemirror/view").ViewUpdate} update */
    update({ view, viewportChanged, docChanged, transactions }) {
      if (viewportChanged || docChanged || transactions.length) this.decorations = paint(view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

export const painting = [notes.field, findings.field, changes.field, selected.field, symbolField, painter, signs];
