// Asks before something is done. The browser's modal dialog would also lock Stop,
// so this one sits beneath the top bar and the page makes the rest inert.

/** @import { Child } from "./dom.js" */
import { button } from "./controls.js";
import { focusSoon, h, redraw } from "./dom.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {() => Child} body
 * @property {string} yes What the agreeing button says.
 * @property {() => boolean} [moot] Whether the question has been answered elsewhere, which closes it.
 */

/** @type {(Question & {answer: (yes: boolean) => void, opener: Element | null}) | null} */
let open = null;

export const asking = () => open !== null;

/** @param {Question} question @returns {Promise<boolean>} */
export function ask(question) {
  closeDialog(false);
  return new Promise((answer) => {
    open = { ...question, answer, opener: document.activeElement };
    // The focus goes to the question, so a key that is still down cannot agree to it.
    focusSoon(".dialog");
  });
}

/** @param {boolean} yes */
export function closeDialog(yes) {
  if (!open) return;
  const { answer, opener } = open;
  open = null;
  redraw();
  queueMicrotask(() => {
    if (opener instanceof HTMLElement) opener.focus();
    answer(yes);
  });
}

export function dialogView() {
  if (open?.moot?.()) closeDialog(false);
  return (
    open &&
    h(
      "div.scrim",
      {},
      h(
        "div.dialog",
        { role: "dialog", "aria-labelledby": "question", "aria-describedby": "particulars", tabindex: -1 },
        h("h2", { id: "question" }, open.title),
        h("div.stack", { id: "particulars" }, open.body()),
        h(
          "div.row.end",
          {},
          button("Cancel", () => closeDialog(false)),
          button(open.yes, () => closeDialog(true), { class: "primary" }),
        ),
      ),
    )
  );
}
