// Draws the gaps and folds that web/src/panes/folds.rs places.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";

/** @typedef {import("ldscope-wasm").Block} Block */
/** @typedef {(click: NonNullable<Block["click"]>, view: EditorView, position: number) => void} OnClick */

/** Equals `--row` in static/css/code.css. Both panes must agree on the height of rows that they have not drawn. */
const ROW_PX = 19;

class BlockWidget extends WidgetType {
  /**
   * @param {Block} block
   * @param {OnClick} onClick
   */
  constructor(block, onClick) {
    super();
    this.block = block;
    this.onClick = onClick;
  }

  get estimatedHeight() {
    return this.block.height * ROW_PX;
  }

  /** @param {BlockWidget} other */
  eq(other) {
    return JSON.stringify(this.block) === JSON.stringify(other.block);
  }

  /** @param {Event} event */
  ignoreEvent(event) {
    return event.defaultPrevented;
  }

  /** @param {EditorView} view */
  toDOM(view) {
    const { look, label, click } = this.block;
    const element = document.createElement("div");
    element.className = `block ${look}`;
    element.style.height = `${this.estimatedHeight}px`;
    const caption = element.appendChild(document.createElement("span"));
    // Drawn by CSS, so that the label is never taken for part of the IR.
    if (label) caption.dataset.label = label;
    // A click elsewhere in a gap is meant for the editor, and places the cursor.
    const target = look === "fold" ? element : caption;
    if (click) {
      target.title = look === "fold" ? "Unfold" : "Fold this added code";
      target.onclick = () => this.onClick(click, view, view.posAtDOM(element));
      target.onmousedown = (event) => {
        event.preventDefault();
        view.focus();
      };
    }
    return element;
  }
}

/**
 * @param {import("@codemirror/state").Text} doc
 * @param {Block[]} blocks
 * @param {OnClick} onClick
 */
export function decorate(doc, blocks, onClick) {
  const ranges = blocks
    .filter(({ lines }) => lines.end - 1 <= doc.lines)
    .map((block) => {
      const [first, last] = [block.lines.start, block.lines.end - 1];
      const widget = new BlockWidget(block, onClick);
      if (first <= last) {
        return Decoration.replace({ widget, block: true }).range(doc.line(first).from, doc.line(last).to);
      }
      // A gap hangs on the line below. On the line above, CodeMirror loses the line end when it rereads typed text.
      if (first <= doc.lines) return Decoration.widget({ widget, block: true, side: -1 }).range(doc.line(first).from);
      return Decoration.widget({ widget, block: true, side: 1 }).range(doc.length);
    });
  return Decoration.set(ranges, true);
}

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
export const setBlocks = StateEffect.define();

/**
 * Opens the fold at a position. For when the text has moved on from the listing that placed it.
 * @type {import("@codemirror/state").StateEffectType<number>}
 */
export const unfoldAt = StateEffect.define();

/**
 * @param {import("@codemirror/view").DecorationSet} blocks
 * @param {number} position
 */
function withoutFoldAt(blocks, position) {
  return blocks.update({ filterFrom: position, filterTo: position, filter: (from, to) => from === to });
}

/**
 * @param {import("@codemirror/state").EditorState} state
 * @param {number} position
 */
export function isFolded(state, position) {
  const blocks = state.field(blockField);
  return withoutFoldAt(blocks, position).size < blocks.size;
}

export const blockField = StateField.define({
  create: () => Decoration.none,
  update(blocks, { changes, effects, selection, startState }) {
    if (!changes.empty) {
      // Blocks inside replaced text go with it, and a fold never hides an edit.
      changes.iterChangedRanges((start, end) => {
        const lines = startState.doc.lineAt(start).to < end;
        blocks = blocks.update({ filterFrom: start, filterTo: end, filter: (from, to) => from === to && !lines });
      });
      blocks = blocks.map(changes);
    }
    for (const effect of effects) {
      if (effect.is(setBlocks)) blocks = effect.value;
      if (effect.is(unfoldAt)) blocks = withoutFoldAt(blocks, effect.value);
    }
    return selection ? withoutFoldAt(blocks, selection.main.head) : blocks;
  },
  provide: (field) => EditorView.decorations.from(field),
});
