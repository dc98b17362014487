// The one line at the foot of the page that says how the last action went.

/** @import { Tone } from "./controls.js" */
import { Refusal } from "../daemon/link.js";
import { button, note } from "./controls.js";
import { h, redraw } from "./dom.js";
import { sentence } from "./words.js";

const lingerMs = 6000;

/** @type {Partial<Record<string, string>>} */
const plainly = {
  live_offline: "Live is not open, or Reprise is not one of its control surfaces.",
  live_busy: "Live is not answering. A dialog may be open in it.",
  live_ambiguous: "More than one Live is running. Pick one at the top of this page.",
  unresolved_operation: "An earlier change may have done this already. Settle it under History first.",
};

/** @type {{tone: Tone, text: string} | null} */
let shown = null;
let timer = 0;

/** Bad news stays until it is dismissed or replaced. @param {Tone} tone @param {string} text */
export function tell(tone, text) {
  shown = { tone, text };
  clearTimeout(timer);
  if (tone === "good" || tone === "plain") timer = setTimeout(clearNotice, lingerMs);
  redraw();
}

export function clearNotice() {
  shown = null;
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
export const complain = (error) => tell("bad", explain(error));

export const noticeView = () =>
  h("div.notice", { role: "status" }, shown && note(shown.tone, shown.text, button("Dismiss", clearNotice, { class: "small" })));
