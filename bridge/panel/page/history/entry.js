// The frame of one line of History.

/** @import { Child } from "../ui/dom.js" */
import { h } from "../ui/dom.js";

/**
 * @param {{key: string, title: string, detail: string, badges?: Child, undecided?: boolean}} head
 * @param {...Child} content
 */
export const entryView = ({ key, title, detail, badges, undecided }, ...content) =>
  h(
    "li.entry",
    { key, class: undecided && "undecided" },
    h("div.row", {}, h("div.grow", {}, h("h3", {}, title), h("p.quiet", {}, detail)), h("div.badges", {}, badges)),
    content,
  );
