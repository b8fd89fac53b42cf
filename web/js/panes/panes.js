// The editor and the lowered IR beside it, row for row. web/src/host.rs binds this class.
import { history, historyKeymap, insertNewlineKeepIndent, isolateHistory, standardKeymap } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { count, descendants, findRuns, origin, placeBlocks, readStretches } from "./align.js";
import { blockField, decorate, isFolded, setBlocks, unfoldAt } from "./blocks.js";
import { difference } from "./difference.js";
import { Tag, changes, notes, painting, selectSymbol, selected } from "./paint.js";
import { linkScrolling } from "./scroll.js";
import { mentions, symbolName, tokens } from "./tokens.js";

/** @typedef {import("@codemirror/state").Text} Text */
/** @typedef {"before" | "after"} Side */
/** @typedef {{ line: number, column: number }} Position 1-based, in UTF-16 units */
/** @typedef {Position & { kind: import("./paint.js").Kind, title: string }} Note */

const SIDES = /** @type {const} */ (["before", "after"]);
/** @param {EditorView} view */
const newLine = (view) => view.state.readOnly || insertNewlineKeepIndent(view);
const KEYS = [
  // The standard Enter needs a syntax tree.
  { key: "Enter", run: newLine, shift: newLine },
  ...standardKeymap.filter(({ key }) => key !== "Enter"),
  ...searchKeymap,
];
/** How many visited lines keep their stretch unfolded. */
const MOST_OPENED = 200;
/** Handing on a longer text would delay each letter, so that waits for a pause in typing. */
const LONG_TEXT = 250_000;
const PAUSE_MS = 200;

/**
 * @param {Text} doc
 * @param {Position} position
 */
function offset(doc, { line, column }) {
  if (line > doc.lines) return doc.length;
  const { from, to } = doc.line(Math.max(line, 1));
  return Math.min(from + Math.max(column, 1) - 1, to);
}

export class Panes {
  #views;
  #onEdit;
  #onCursor;
  #holdScroll;
  #access = new Compartment();
  #readOnly = false;
  #afterText = "";
  /** @type {import("./align.js").Stretch[]} */
  #stretches = [];
  /** @type {import("./align.js").Run[]} */
  #runs = [];
  /** Whether the editor's text has changed since the listing was made. */
  #stale = true;
  /** @type {ReturnType<typeof setTimeout> | undefined} set while an edit has not been handed on */
  #pause;
  #folding = { unchanged: true, added: false, toggled: new Set() };
  /** @type {number[]} offsets in the editor that the user has been to */
  #opened = [];
  /** @type {number[]} */
  #noteLines = [];
  /** @type {{ line: number, symbol?: string }} */
  #selection = { line: 0 };
  /** @type {Set<number>} the selected line, and those that name the selected symbol */
  #selectedLines = new Set();
  /** How many blocks each pane was given. It has fewer once its cursor has opened a fold. */
  #placed = { before: 0, after: 0 };

  /**
   * @param {Element} before
   * @param {Element} after
   * @param {(text: string) => void} onEdit
   * @param {(line: number, symbol?: string) => void} onCursor gets a line of the editor, or 0
   */
  constructor(before, after, onEdit, onCursor) {
    this.#onEdit = onEdit;
    this.#onCursor = onCursor;
    this.#views = {
      before: new EditorView({ parent: before, state: this.#state("before", "") }),
      after: new EditorView({ parent: after, state: this.#state("after", "") }),
    };
    this.#holdScroll = linkScrolling(this.#views.before.scrollDOM, this.#views.after.scrollDOM);
  }

  /**
   * @param {Side} side
   * @param {string} doc
   */
  #state(side, doc) {
    const editing = [
      history(),
      keymap.of(historyKeymap),
      placeholder("Paste LLVM IR here, or drop a .ll file."),
      this.#access.of(EditorState.readOnly.of(this.#readOnly)),
    ];
    const extensions = [
      side === "before" ? editing : EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ "aria-label": side === "before" ? "LLVM IR" : "Lowered IR", tabindex: "0" }),
      // A dropped file is opened by the page, not pasted at the pointer.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.domEventObservers({ blur: () => this.#pause && this.#handOn() }),
      EditorView.updateListener.of((update) => this.#updated(side, update)),
      keymap.of(KEYS),
      search(),
      highlightSpecialChars(),
      lineNumbers(),
      blockField,
      painting,
    ];
    return EditorState.create({ doc, extensions });
  }

  /**
   * @param {Side} side
   * @param {import("@codemirror/view").ViewUpdate} update
   */
  #updated(side, { state, docChanged, selectionSet, changes }) {
    if (side === "before" && docChanged) {
      this.#stale = true;
      this.#opened = this.#opened.map((position) => changes.mapPos(position));
      clearTimeout(this.#pause);
      if (state.doc.length < LONG_TEXT) this.#handOn();
      else this.#pause = setTimeout(() => this.#handOn(), PAUSE_MS);
    }
    if (!selectionSet) return;
    const { head } = state.selection.main;
    const { number, from, text } = state.doc.lineAt(head);
    const line = side === "before" ? number : origin(this.#stretches, number);
    const token = tokens(text).find((t) => t.text[0] === "@" && t.from <= head - from && head - from <= t.to);
    // An editor takes no update while it reports one.
    queueMicrotask(() => (side === "before" ? this.#visit(line) : this.#enterLowered(number, line)));
    this.#onCursor(line, token && symbolName(token.text));
  }

  #handOn() {
    this.#endPause();
    this.#onEdit(this.#views.before.state.doc.toString());
  }

  #endPause() {
    clearTimeout(this.#pause);
    this.#pause = undefined;
  }

  /**
   * Keeps the stretch around a line of the editor unfolded from now on.
   * @param {number} line
   */
  #visit(line) {
    const view = this.#views.before;
    const position = offset(view.state.doc, { line, column: 1 });
    if (!this.#opened.includes(position)) this.#opened = [...this.#opened.slice(-MOST_OPENED), position];
    if (isFolded(view.state, position)) view.dispatch({ effects: unfoldAt.of(position) });
    if (SIDES.some((side) => this.#lostFold(side))) this.#layOut();
  }

  /** @param {Side} side */
  #lostFold(side) {
    return this.#views[side].state.field(blockField).size !== this.#placed[side];
  }

  /**
   * Opens, in both panes, a fold that the cursor of the lowered IR has entered.
   * @param {number} line
   * @param {number} editorLine
   */
  #enterLowered(line, editorLine) {
    if (!this.#lostFold("after")) return;
    const run = this.#runs.find(({ after }) => after.last >= line);
    if (run?.kind === "added") this.#toggleAdded(run.before.last);
    else this.#visit(editorLine);
  }

  /** @param {number} line the line of the editor that the added code follows */
  #toggleAdded(line) {
    if (!this.#folding.toggled.delete(line)) this.#folding.toggled.add(line);
    this.#layOut();
  }

  /** @type {import("./blocks.js").OnClick} */
  #clicked = (click, view, position) => {
    if (this.#stale) view.dispatch({ effects: unfoldAt.of(position) });
    else if ("open" in click) this.#visit(click.open);
    else this.#toggleAdded(click.toggle);
  };

  /** @returns {import("./align.js").Blocks} */
  #blocks() {
    const { doc } = this.#views.before.state;
    const opened = this.#opened.map((position) => doc.lineAt(position).number);
    return placeBlocks(this.#runs, { ...this.#folding, opened, kept: this.#noteLines });
  }

  /**
   * @param {Side} side
   * @param {Text} doc
   * @param {import("./align.js").Block[]} blocks
   */
  #place(side, doc, blocks) {
    const decorations = decorate(doc, blocks, this.#clicked);
    this.#placed[side] = decorations.size;
    return setBlocks.of(decorations);
  }

  #layOut() {
    if (this.#stale) return;
    const blocks = this.#blocks();
    for (const side of SIDES) {
      const view = this.#views[side];
      view.dispatch({ effects: this.#place(side, view.state.doc, blocks[side]) });
    }
    this.#holdScroll();
  }

  /**
   * Replaces the editor's text with another document, which has an undo history of its own.
   * @param {string} text
   */
  open(text) {
    this.#endPause();
    this.#stale = true;
    this.#opened = [];
    this.#runs = [];
    this.#stretches = [];
    this.#afterText = "";
    this.#folding.toggled.clear();
    this.#views.before.setState(this.#state("before", text));
    this.#views.after.setState(this.#state("after", ""));
    this.#views.before.scrollDOM.scrollTo(0, 0);
  }

  /**
   * Marks lines of the editor's present text, and keeps them out of folds.
   * @param {Note[]} found
   */
  mark(found) {
    if (this.#pause || (!found.length && !this.#noteLines.length)) return;
    const view = this.#views.before;
    const tags = found.map((note) => new Tag(note.kind, note.title).range(offset(view.state.doc, note)));
    const errors = tags.filter(({ value }) => value.kind === "error");
    view.dispatch({ effects: [notes.set(tags), ...errors.map(({ from }) => unfoldAt.of(from))] });
    this.#noteLines = found.map(({ line }) => line).sort((a, b) => a - b);
  }

  /**
   * Shows the listing of the editor's present text.
   * @param {string} after
   * @param {Uint32Array} stretches
   * @param {string[]} steps
   */
  show(after, stretches, steps) {
    if (this.#pause) return;
    // The editor counts CRLF as one character, and offsets must agree with it.
    const text = after.replace(/\r\n?/g, "\n");
    const isFirst = this.#afterText === "";
    const edit = this.#views.after.state.changes(difference(this.#afterText, text));
    this.#afterText = text;
    this.#stretches = readStretches(stretches);
    this.#runs = findRuns(this.#stretches, steps);
    this.#stale = false;
    this.#findSelectedLines();
    const blocks = this.#blocks();
    // One transaction for each pane, because every transaction repaints it.
    for (const side of SIDES) {
      const view = this.#views[side];
      const doc = side === "after" ? edit.apply(view.state.doc) : view.state.doc;
      const effects = [this.#changeTags(side, doc), this.#selectionTags(side, doc), this.#place(side, doc, blocks[side])];
      const transaction = view.state.update({ changes: side === "after" ? edit : [], effects });
      // A view fits new blocks in one by one, which for thousands is slower than starting afresh.
      if (side === "before" && isFirst && doc.length >= LONG_TEXT && !view.composing) view.setState(transaction.state);
      else view.dispatch(transaction);
    }
    this.#holdScroll();
  }

  /**
   * @param {Side} side
   * @param {Text} doc
   */
  #changeTags(side, doc) {
    const tags = [];
    for (const { kind, step, [side]: lines } of this.#runs) {
      if (kind === "same" || !count(lines) || lines.last > doc.lines) continue;
      const tag = new Tag(kind, step ? `${kind}: ${step}` : kind);
      const first = doc.line(lines.first);
      const last = count(lines) > 1 ? doc.line(lines.last) : first;
      tags.push(tag.range(first.from, last.to));
    }
    return changes.set(tags);
  }

  /**
   * @param {Side} side
   * @param {Text} doc
   */
  #selectionTags(side, doc) {
    const lines = side === "before" ? [...this.#selectedLines] : descendants(this.#stretches, this.#selectedLines);
    return selected.set(lines.map((line) => new Tag("selected").range(offset(doc, { line, column: 1 }))));
  }

  #findSelectedLines() {
    const { line, symbol } = this.#selection;
    const { doc } = this.#views.before.state;
    const uses = symbol === undefined ? [] : mentions(doc.toString(), symbol).map((at) => doc.lineAt(at).number);
    this.#selectedLines = new Set([line, ...uses].filter(Boolean));
  }

  /**
   * Highlights the rows of a line of the editor, and every line that names the symbol.
   * @param {number} line 0 for none
   * @param {string} [symbol]
   */
  select(line, symbol) {
    this.#selection = { line, symbol };
    this.#findSelectedLines();
    for (const side of SIDES) {
      const view = this.#views[side];
      view.dispatch({ effects: [this.#selectionTags(side, view.state.doc), selectSymbol.of(symbol)] });
    }
  }

  /** @param {number} line a line of the editor to scroll to */
  reveal(line) {
    this.#visit(line);
    const view = this.#views.before;
    // Unlike scrollIntoView, this leaves the page where it is.
    view.requestMeasure({
      read: () => view.lineBlockAt(offset(view.state.doc, { line, column: 1 })).top - view.scrollDOM.clientHeight / 3,
      write: (top) => view.scrollDOM.scrollTo({ top }),
    });
  }

  /**
   * @param {boolean} unchanged
   * @param {boolean} added
   */
  fold(unchanged, added) {
    this.#folding = { unchanged, added, toggled: new Set() };
    this.#opened = [];
    if (this.#stale && !unchanged) this.#views.before.dispatch({ effects: setBlocks.of(Decoration.none) });
    this.#layOut();
  }

  /** @param {boolean} readOnly */
  setReadOnly(readOnly) {
    this.#readOnly = readOnly;
    this.#views.before.dispatch({ effects: this.#access.reconfigure(EditorState.readOnly.of(readOnly)) });
  }

  /**
   * Makes edits, all given against the present text, as one step that undo takes back.
   * @param {(Position & { end_line: number, end_column: number, text: string })[]} edits
   */
  edit(edits) {
    const view = this.#views.before;
    const { doc } = view.state;
    const changes = edits.map((edit) => ({
      from: offset(doc, edit),
      to: offset(doc, { line: edit.end_line, column: edit.end_column }),
      insert: edit.text,
    }));
    view.dispatch({ changes, annotations: isolateHistory.of("full") });
    if (this.#pause) this.#handOn();
    // So that the undo key works at once.
    view.focus();
  }

  destroy() {
    this.#endPause();
    for (const side of SIDES) this.#views[side].destroy();
  }
}
