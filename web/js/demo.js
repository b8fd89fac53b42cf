// What only a demo needs, so that users of the JavaScript API do not download an editor.
import css from "../../static/css/demo.css";

export { Panes } from "./panes/panes.js";
export { holdStill } from "./steady.js";

export const styles = new CSSStyleSheet();
styles.replaceSync(css);
