// A pane that only shows the user's source or a kernel's instructions. web/src/host.rs binds this class.
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { difference } from "./difference.js";
import { offset, reading, topOf } from "./editor.js";
import { Tag, findings, remembering, selected, spellsFindings, tokenizer } from "./paint.js";
import { afterRelease } from "./pointer.js";

/**
 * web/src/view/viewer.rs documents it.
 * @typedef {{ name: string, text: string, numbers: number[] | null, marks: import("./paint.js").Note[], selected: number[], related: number[], start: number }} Content
 */

const INSTRUCTION = /(?<comment>;.*)|(?<label>^\S+:$)|(?<meta>(?<=^ +)[\da-f]+:)|(?<keyword>(?<=^ +|: )[a-z]\w+)|(?<local>\b[sva](?:\d+\b|\[[\d:]+\]))/g;
const SOURCE = /(?<string>"[^"]*")|(?<comment>\/\/.*|(?<!\S)# .*)|(?<keyword>\b__[a-z_]+\b|^\s*[@#][\w.]+)|(?<number>\b\d[\w.]*)/g;

/** @param {RegExp} pattern has a group for each kind of token */
const tokensBy = (pattern) =>
  remembering((line) =>
    [...line.matchAll(pattern)].map(({ 0: text, index, groups = {} }) => ({
      kind: Object.keys(groups).find((kind) => groups[kind]) ?? "word",
      from: index,
      to: index + text.length,
    })),
  );

export class Viewer {
  #view;
  #label;
  #onLine;
  #life = new AbortController();
  /** @type {Content | undefined} */
  #shown;
  /** Whether the user has not yet gone anywhere in this text. */
  #unread = true;

  /**
   * @param {Element} parent
   * @param {string} label
   * @param {(line: number) => void} onLine is told where the cursor has moved
   */
  constructor(parent, label, onLine) {
    this.#label = label;
    this.#onLine = afterRelease([parent], onLine, this.#life.signal);
    this.#view = new EditorView({ parent });
    for (const type of ["wheel", "pointerdown", "keydown"]) parent.addEventListener(type, () => (this.#unread = false), { passive: true, signal: this.#life.signal });
  }

  /** @param {Content} content */
  #state({ text, numbers }) {
    // CodeMirror asks for a number past the last line, to find the gutter's width.
    const widest = numbers?.reduce((most, number) => Math.max(most, number), 0);
    const extensions = [
      EditorState.readOnly.of(true),
      reading(this.#label, numbers ? { formatNumber: (line) => String((numbers[line - 1] ?? widest) || "") } : {}),
      tokenizer.of(tokensBy(numbers ? INSTRUCTION : SOURCE)),
      spellsFindings.of(true),
      EditorView.updateListener.of(({ selectionSet, state }) => selectionSet && this.#onLine(state.doc.lineAt(state.selection.main.head).number)),
    ];
    return EditorState.create({ doc: text, extensions });
  }

  /** @param {Content} content */
  show(content) {
    const [view, earlier] = [this.#view, this.#shown];
    const isNew = earlier?.name !== content.name || earlier.numbers?.length !== content.numbers?.length;
    this.#shown = content;
    this.#unread ||= isNew;
    if (isNew) view.setState(this.#state(content));
    else if (earlier.text !== content.text) view.dispatch({ changes: difference(view.state.doc.toString(), content.text) });

    const { doc } = view.state;
    /** @type {(kind: import("./paint.js").Kind, line: number, title?: string, rank?: number) => import("@codemirror/state").Range<Tag>[]} */
    const tag = (kind, line, title, rank) => (line < 1 || line > doc.lines ? [] : [new Tag(kind, title, rank).range(doc.line(line).from)]);
    const marks = content.marks.flatMap(({ kind, line, title }, rank) => tag(kind, line, title, rank));
    const chosen = [...content.selected.flatMap((line) => tag("selected", line)), ...content.related.flatMap((line) => tag("related", line))];
    view.dispatch({ effects: [findings.set(marks), selected.set(chosen)] });

    const wanted = content.selected.filter(Boolean);
    if (wanted.length && (isNew || String(earlier.selected) !== String(content.selected))) this.#reveal(wanted);
    else if (this.#unread && !wanted.length && (isNew || earlier.start !== content.start)) this.#reveal([content.start]);
  }

  /**
   * Scrolls to the first of some lines, unless one is in sight. Unlike scrollIntoView, this leaves the page where it is.
   * @param {number[]} lines
   */
  #reveal(lines) {
    const view = this.#view;
    view.requestMeasure({
      read() {
        const { scrollTop, clientHeight } = view.scrollDOM;
        const tops = lines.map((line) => topOf(view, offset(view.state.doc, { line, column: 1 })));
        return tops.some((top) => top >= scrollTop && top + view.defaultLineHeight <= scrollTop + clientHeight) ? scrollTop : tops[0] - clientHeight / 3;
      },
      write: (top) => view.scrollDOM.scrollTo({ top }),
    });
  }

  destroy() {
    this.#life.abort();
    this.#view.destroy();
  }
}
