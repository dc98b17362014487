// The lines at the foot of the page that say how the last actions went.

/** @import { Tone } from "./controls.js" */
import { Refusal } from "../daemon/link.js";
import { button, note } from "./controls.js";
import { h, redraw } from "./dom.js";
import { sentence } from "./words.js";

/** @typedef {{tone: Tone, text: string, cause?: string}} Notice `cause` is the code of a refusal. */

const lingerMs = 6000;

/** @type {Partial<Record<string, string>>} */
const plainly = {
  live_offline: "Live is not open, or Reprise is not one of its control surfaces.",
  live_busy: "Live is not answering. A dialog may be open in it.",
  live_ambiguous: "More than one Live is running. Pick one at the top of this page.",
  unresolved_operation: "An earlier change may have done this already. Settle it under History first.",
  stale_id: "That is no longer in the open Set.",
};

/** Bad news has a line of its own, so that the end of other work cannot cover it. @type {Notice | null} */
let trouble = null;
/** @type {Notice | null} */
let news = null;
let timer = 0;

/**
 * Good news fades. Bad news stays until it is dismissed, its cause has gone, or the producer tries something else.
 * @param {Tone} tone @param {string} text @param {string} [cause]
 */
export function tell(tone, text, cause) {
  if (tone === "good" || tone === "plain") {
    news = { tone, text };
    clearTimeout(timer);
    timer = setTimeout(clearNews, lingerMs);
  } else {
    [trouble, news] = [{ tone, text, cause }, null];
  }
  redraw();
}

function clearNews() {
  news = null;
  redraw();
}

export function clearTrouble() {
  trouble = null;
  redraw();
}

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal)) return sentence(error instanceof Error ? error.message : String(error));
  const reason = plainly[error.code] ?? sentence(error.message);
  if (error.outcome === "partial") return `Only part of it was done. ${reason} History has the details.`;
  if (error.outcome === "unknown") return `${reason} It may or may not have happened: see History.`;
  return reason;
}

/** @param {unknown} error */
export const causeOf = (error) => (error instanceof Refusal ? error.code : undefined);

/** @param {unknown} error */
export const complain = (error) => tell("bad", explain(error), causeOf(error));

/** The causes that held when the notices were last drawn. @type {string[]} */
let held = [];

/** @param {string[]} holding The codes of what is out of reach now. A notice goes when its cause stops being one. */
export function noticeView(holding) {
  if (trouble?.cause && held.includes(trouble.cause) && !holding.includes(trouble.cause)) trouble = null;
  held = holding;
  /** @param {Notice | null} notice @param {() => void} dismiss */
  const line = (notice, dismiss) => notice && note(notice.tone, notice.text, button("Dismiss", dismiss, { class: "small" }));
  return h("div.notice", { role: "status" }, line(news, clearNews), line(trouble, clearTrouble));
}
