// Stands in for CodeMirror's parser packages, which its commands import and which would add 17 KB
// to the page. The editor has no syntax tree, and panes.js binds no command that asks for one.

/** Backspace in a line's indentation deletes this many spaces. */
export const getIndentUnit = () => 2;

const unused = undefined;
export {
  unused as IndentContext,
  unused as NodeProp,
  unused as getIndentation,
  unused as indentString,
  unused as indentUnit,
  unused as matchBrackets,
  unused as syntaxTree,
};
