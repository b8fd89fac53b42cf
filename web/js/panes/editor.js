// How CodeMirror is set up for a pane, and positions in it.
import { history, historyKeymap, isolateHistory, standardKeymap } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { BlockType, EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { blockField } from "./blocks.js";
import { painting } from "./paint.js";

/** @typedef {{ line: number, column: number }} Position 1-based, in UTF-16 units */

/**
 * @param {import("@codemirror/state").Text} doc
 * @param {Position} position
 */
export function offset(doc, { line, column }) {
  if (line > doc.lines) return doc.length;
  const { from, to } = doc.line(Math.max(line, 1));
  return Math.min(from + Math.max(column, 1) - 1, to);
}

/**
 * How far down a position's line is drawn, below any gap above it.
 * @param {EditorView} view
 * @param {number} position
 */
export function topOf(view, position) {
  const block = view.lineBlockAt(position);
  const parts = Array.isArray(block.type) ? block.type : [];
  return (parts.find(({ type }) => type === BlockType.Text) ?? block).top;
}

/**
 * Returns a function that puts the line being typed in back where it now is, once gaps and folds above it have changed.
 * @param {EditorView} view
 */
export function holdCursor(view) {
  const { scrollDOM } = view;
  const top = () => topOf(view, view.state.selection.main.head);
  const [before, scrolled] = view.hasFocus ? [top(), scrollDOM.scrollTop] : [NaN, 0];
  const isInSight = before >= scrolled && before < scrolled + scrollDOM.clientHeight;
  return () => void (isInSight && top() !== before && (scrollDOM.scrollTop = scrolled + top() - before));
}

/**
 * Whether a change leaves nothing of the old text. The first letter of an empty one is mere typing.
 * @param {import("@codemirror/state").Transaction} transaction
 */
export function replacesAll(transaction) {
  const { docChanged, changes, startState } = transaction;
  let keepsAny = false;
  changes.iterGaps((from, _, length) => void (keepsAny ||= length > 2 || startState.sliceDoc(from, from + length).trim() !== ""));
  return docChanged && !keepsAny && (startState.doc.length > 0 || !transaction.isUserEvent("input.type"));
}

/** A pasted module is a step of its own for undo, and the panes do not follow the cursor to its end. */
const wholePaste = EditorState.transactionFilter.of((transaction) => {
  if (!transaction.isUserEvent("input.paste") || !replacesAll(transaction)) return transaction;
  const { changes, selection } = transaction;
  return { changes, selection, userEvent: "input.paste", annotations: isolateHistory.of("full") };
});

export const editing = [history(), keymap.of(historyKeymap), wholePaste, placeholder("Paste LLVM IR, assembly or a log of remarks here, or drop a build's files.")];

/**
 * @param {string} label
 * @param {Parameters<typeof lineNumbers>[0]} [numbering]
 */
export const reading = (label, numbering) => [
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  // A dropped file is opened by the page, not pasted at the pointer.
  EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
  keymap.of([...standardKeymap, ...searchKeymap]),
  search(),
  highlightSpecialChars(),
  lineNumbers(numbering),
  blockField,
  painting,
];
