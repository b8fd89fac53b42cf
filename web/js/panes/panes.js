// The editor and the lowered IR beside it, drawn as the `Layout` of web/src/panes says.
// web/src/host.rs binds this class.
import { isolateHistory, undo } from "@codemirror/commands";
import { Compartment, EditorState } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { blockField, decorate, isFolded, setBlocks, unfoldAt } from "./blocks.js";
import { difference } from "./difference.js";
import { editing, holdCursor, offset, reading, replacesAll, topOf } from "./editor.js";
import { Tag, changes, findings, markedLines, notes, remembering, selectSymbol, selected, tokenizer } from "./paint.js";
import { afterRelease } from "./pointer.js";
import { linkScrolling } from "./scroll.js";

/** @typedef {import("@codemirror/state").Text} Text */
/** @typedef {"before" | "after"} Side */
/** @typedef {import("./editor.js").Position} Position */
/** @typedef {import("./paint.js").Note} Note */

const SIDES = /** @type {const} */ (["before", "after"]);
/** How many visited lines keep their stretch unfolded. */
const MOST_OPENED = 200;
/** Handing on a longer text would delay each letter, so that waits for a pause in typing. */
const LONG_TEXT = 250_000;
const PAUSE_MS = 200;

export class Panes {
  #views;
  #layout;
  #tokens;
  #onEdit;
  #onCursor;
  #holdScroll;
  #life = new AbortController();
  #access = new Compartment();
  #readOnly = false;
  #afterText = "";
  /** Whether the editor's text has changed since the listing was made. */
  #stale = true;
  /** Whether the text is a new one, in which the user has not yet gone anywhere. */
  #unread = true;
  /** @type {number | undefined} how far a new text was scrolled on opening, until the user types or picks in it */
  #startTop;
  /** @type {ReturnType<typeof setTimeout> | undefined} set while an edit has not been handed on */
  #pause;
  /** @type {number[]} offsets in the editor that the user has been to */
  #opened = [];
  /** @type {{ lines: number[], symbol?: string }} */
  #selection = { lines: [] };
  /** How many blocks each pane was given. It has fewer once its cursor has opened a fold. */
  #placed = { before: 0, after: 0 };

  /**
   * @param {Element} before
   * @param {Element} after
   * @param {import("ldscope-wasm").Layout} layout
   * @param {(text: string, replaced: boolean) => void} onEdit is told if nothing of the old text is left
   * @param {(line: number, symbol?: string) => void} onCursor gets a line of the editor, or 0
   */
  constructor(before, after, layout, onEdit, onCursor) {
    this.#layout = layout;
    this.#tokens = remembering((line) => layout.tokens(line));
    this.#onEdit = onEdit;
    // What the cursor brings into view may move the panes, and a held pointer would then select lines.
    this.#onCursor = afterRelease([before, after], onCursor, this.#life.signal);
    this.#views = {
      before: new EditorView({ parent: before, state: this.#state("before", "") }),
      after: new EditorView({ parent: after, state: this.#state("after", "") }),
    };
    // Before the listeners that save the text.
    for (const type of ["beforeunload", "pagehide"]) addEventListener(type, () => this.#handOnPaused(), { capture: true, signal: this.#life.signal });
    this.#holdScroll = linkScrolling(this.#views.before.scrollDOM, this.#views.after.scrollDOM);
  }

  /**
   * @param {Side} side
   * @param {string} doc
   */
  #state(side, doc) {
    const extensions = [
      side === "before" ? [editing, this.#access.of(EditorState.readOnly.of(this.#readOnly))] : EditorState.readOnly.of(true),
      reading(side === "before" ? "LLVM IR" : "Lowered IR"),
      tokenizer.of(this.#tokens),
      EditorView.domEventObservers({ blur: () => this.#handOnPaused() }),
      EditorView.updateListener.of((update) => this.#updated(side, update)),
    ];
    return EditorState.create({ doc, extensions });
  }

  /**
   * @param {Side} side
   * @param {import("@codemirror/view").ViewUpdate} update
   */
  #updated(side, update) {
    const { state, docChanged, selectionSet, transactions } = update;
    if (selectionSet || (side === "before" && docChanged)) this.#startTop = undefined;
    if (side === "before" && transactions.some(replacesAll)) return this.#replaced(update);
    if (side === "before" && docChanged) this.#edited(update);
    if (!selectionSet) return;
    this.#unread = false;
    const { head } = state.selection.main;
    const { number, from, text } = state.doc.lineAt(head);
    const line = side === "before" ? number : (this.#layout.origin(number) ?? 0);
    const token = this.#tokens(text).find((t) => t.symbol !== undefined && t.from <= head - from && head - from <= t.to);
    // An editor takes no update while it reports one.
    queueMicrotask(() => (side === "before" ? this.#visit(line) : this.#enterLowered(number, line)));
    this.#onCursor(line, token?.symbol);
  }

  /** @param {import("@codemirror/view").ViewUpdate} update */
  #edited({ state, changes }) {
    this.#stale = true;
    this.#opened = this.#opened.map((position) => changes.mapPos(position));
    this.#endPause();
    if (state.doc.length < LONG_TEXT) this.#onEdit(state.doc.toString(), false);
    else this.#pause = setTimeout(() => this.#handOnPaused(), PAUSE_MS);
  }

  /** @param {import("@codemirror/view").ViewUpdate} update */
  #replaced({ startState, state }) {
    this.#handOnPaused(startState);
    this.#forgetText();
    // The marks of the old text have been stretched over the new one.
    const cleared = [setBlocks.of(Decoration.none), ...[changes, notes, findings].map((layer) => layer.set([]))];
    queueMicrotask(() => this.#stale && this.#views.before.dispatch({ effects: cleared }));
    this.#onEdit(state.doc.toString(), true);
    this.#onCursor(0);
  }

  #forgetText() {
    this.#stale = this.#unread = true;
    this.#opened = [];
    this.#layout.clear();
  }

  #handOnPaused({ doc } = this.#views.before.state) {
    if (!this.#pause) return;
    this.#endPause();
    this.#onEdit(doc.toString(), false);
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
    const below = this.#layout.addedAbove(line);
    if (below) this.#toggleAdded(below);
    else this.#visit(editorLine);
  }

  /** @param {number} line the line of the editor that the added code lies above */
  #toggleAdded(line) {
    this.#layout.toggleAdded(line);
    this.#layOut();
  }

  /** @type {import("./blocks.js").OnClick} */
  #clicked = (click, view, position) => {
    if (this.#stale) view.dispatch({ effects: unfoldAt.of(position) });
    else if ("open" in click) this.#visit(click.open);
    else this.#toggleAdded(click.toggle);
  };

  #blocks() {
    const { state } = this.#views.before;
    return this.#layout.blocks(this.#opened.map((position) => state.doc.lineAt(position).number), markedLines(state));
  }

  /**
   * @param {Side} side
   * @param {Text} doc
   * @param {import("ldscope-wasm").Block[]} blocks
   */
  #place(side, doc, blocks) {
    const decorations = decorate(doc, blocks, this.#clicked);
    this.#placed[side] = decorations.size;
    return setBlocks.of(decorations);
  }

  #layOut() {
    if (this.#stale) return;
    const [blocks, restoreCursor] = [this.#blocks(), holdCursor(this.#views.before)];
    for (const side of SIDES) {
      const view = this.#views[side];
      view.dispatch({ effects: this.#place(side, view.state.doc, blocks[side]) });
    }
    restoreCursor();
    this.#holdScroll();
  }

  /**
   * Replaces the editor's text with another document, which has an undo history of its own.
   * @param {string} text
   */
  open(text) {
    this.#endPause();
    this.#forgetText();
    this.#views.before.setState(this.#state("before", text));
    this.showNothing();
    this.#views.before.scrollDOM.scrollTo(0, 0);
  }

  /** Empties the pane of the lowered IR. */
  showNothing() {
    if (this.#afterText) this.#views.after.setState(this.#state("after", ""));
    this.#afterText = "";
  }

  /**
   * Marks lines of the editor's present text, and keeps them out of folds.
   * @param {Note[]} found
   */
  mark(found) {
    this.#setTags(notes, found);
  }

  /**
   * Likewise for what a run found, which comes after the listing.
   * @param {Note[]} found
   */
  markFindings(found) {
    if (!this.#setTags(findings, found)) return;
    const isAtStart = this.#views.before.scrollDOM.scrollTop === this.#startTop;
    this.#layOut();
    if (!isAtStart) return;
    // A fault comes first, and the folds that they open may push the first change out of sight. The editor's own scrolling goes first.
    const [fault, change] = [found.find(({ kind }) => kind === "error"), this.#layout.firstChange()];
    requestAnimationFrame(() => (fault ? this.#startAt(fault.line, 1 / 2) : this.#startAt(change)));
  }

  /**
   * @param {typeof notes} layer
   * @param {Note[]} found
   * @returns whether there was anything to do
   */
  #setTags(layer, found) {
    const view = this.#views.before;
    if (this.#pause || (!found.length && !view.state.field(layer.field).size)) return false;
    const tags = found.map((note) => new Tag(note.kind, note.title).range(offset(view.state.doc, note)));
    const errors = tags.filter(({ value }) => value.kind === "error");
    view.dispatch({ effects: [layer.set(tags), ...errors.map(({ from }) => unfoldAt.of(from))] });
    return true;
  }

  /**
   * Scrolls a new text to a line, where it has no listing to open on.
   * @param {number} line
   */
  begin(line) {
    if (this.#unread && !this.#pause) this.#startAt(line);
  }

  /**
   * Shows the listing of the editor's present text.
   * @param {string} text the lowered IR
   * @param {import("ldscope-wasm").Shown} shown
   */
  show(text, shown) {
    if (this.#pause) return shown.free();
    const isFirst = this.#afterText === "";
    const edit = this.#views.after.state.changes(difference(this.#afterText, text));
    this.#afterText = text;
    this.#layout.show(shown);
    this.#stale = false;
    const [blocks, restoreCursor] = [this.#blocks(), holdCursor(this.#views.before)];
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
    if (this.#unread) this.#startAt(this.#layout.firstChange());
    else restoreCursor();
    this.#holdScroll();
  }

  /**
   * @param {Side} side
   * @param {Text} doc
   */
  #changeTags(side, doc) {
    const changed = this.#layout.changes(side === "after").filter(({ lines }) => lines.end - 1 <= doc.lines);
    const tags = changed.map(({ kind, title, lines }) => new Tag(kind, title).range(doc.line(lines.start).from, doc.line(lines.end - 1).to));
    return changes.set(tags);
  }

  /**
   * @param {Side} side
   * @param {Text} doc
   */
  #selectionTags(side, doc) {
    const { lines: own, symbol } = this.#selection;
    const lines = side === "before" ? own : [...this.#layout.descendants(own, symbol)];
    return selected.set(lines.map((line) => new Tag("selected").range(offset(doc, { line, column: 1 }))));
  }

  /**
   * Highlights the rows of some lines of the editor, and every line that names the symbol.
   * @param {Uint32Array} lines
   * @param {string} [symbol]
   */
  select(lines, symbol) {
    this.#selection = { lines: [...lines], symbol };
    for (const side of SIDES) {
      const view = this.#views[side];
      view.dispatch({ effects: [this.#selectionTags(side, view.state.doc), selectSymbol.of(symbol)] });
    }
  }

  /** @param {number} line a line of the editor to scroll to */
  reveal(line) {
    this.#visit(line);
    this.#scroll(line, (top, height) => top - height / 3);
  }

  /**
   * Scrolls a new text to a line, unless its first screen shows that line well, and no other kernel before it.
   * @param {number} line
   * @param {number} above the share of the pane that is to lie above it
   */
  #startAt(line, above = 1 / 8) {
    const mayStay = !this.#layout.startsWithAnother();
    this.#scroll(line, (top, height) => (mayStay && top < (height * 3) / 4 ? 0 : top - height * above));
    this.#views.before.requestMeasure({ read() {}, write: (_, view) => (this.#startTop = view.scrollDOM.scrollTop) });
  }

  /**
   * Unlike scrollIntoView, this leaves the page where it is.
   * @param {number} line
   * @param {(top: number, height: number) => number} place is given the line's top and the pane's height
   */
  #scroll(line, place) {
    this.#unread = false;
    this.#startTop = undefined;
    const view = this.#views.before;
    view.requestMeasure({
      read: () => place(topOf(view, offset(view.state.doc, { line, column: 1 })), view.scrollDOM.clientHeight),
      write: (top) => view.scrollDOM.scrollTo({ top }),
    });
  }

  /**
   * @param {boolean} unchanged
   * @param {boolean} added
   */
  fold(unchanged, added) {
    this.#layout.fold(unchanged, added);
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
    this.#handOnPaused();
    // So that the undo key works at once.
    view.focus();
  }

  /** Takes back the last step, wherever the focus is. */
  undo() {
    undo(this.#views.before);
    this.#handOnPaused();
    // The button that asked is about to go.
    this.#views.before.focus();
  }

  destroy() {
    this.#endPause();
    this.#life.abort();
    this.#layout.clear();
    for (const side of SIDES) this.#views[side].destroy();
  }
}
