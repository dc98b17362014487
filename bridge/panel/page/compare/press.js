// Presses, and holding for the original. Which pad is lit is not decided here:
// that is only ever what Live reports.

/** @import { Comparison, Side } from "../../api" */
import { call, Refusal } from "../daemon/link.js";
import { comparisons } from "../daemon/readings.js";
import { redraw } from "../ui/dom.js";
import { causeOf, clearTrouble, complain, tell } from "../ui/notice.js";
import { chosen, learn, sideOf } from "./chosen.js";

/** The latest press, until it is answered. @type {{comparisonId: string, letter: string} | null} */
let pending = null;
/** `by` is the key or pointer that holds. @type {{comparisonId: string, back: string, by: string | number} | null} */
let hold = null;

/** @param {Comparison} comparison */
export const awaited = ({ comparisonId }) => (pending?.comparisonId === comparisonId ? pending.letter : null);
export const holding = () => hold !== null;

/** A press during a hold is the last word, so nothing is put back after it. @param {string} comparisonId @param {string} letter */
export function press(comparisonId, letter) {
  hold = null;
  send(comparisonId, letter);
}

/** @param {string} comparisonId @param {string} letter */
async function send(comparisonId, letter) {
  const mine = { comparisonId, letter };
  pending = mine;
  clearTrouble();
  try {
    const { comparison, operation } = await call("press", { comparisonId, choice: letter });
    learn(comparison && withKnownRemarks(comparison));
    if (operation && operation.outcome !== "applied") {
      throw new Refusal({ code: "live_busy", message: "Live has not confirmed the switch", outcome: "unknown" });
    }
  } catch (error) {
    if (pending === mine) pressFailed(error);
  }
  if (pending === mine) pending = null;
  comparisons.expire();
}

/** The reply to a press leaves the remarks out. @param {Comparison} pressed @returns {Comparison} */
function withKnownRemarks(pressed) {
  const known = comparisons.value?.items.find(({ comparisonId }) => comparisonId === pressed.comparisonId) ?? pressed;
  /** @param {Side} side */
  const remarked = (side) => ({ ...side, remarks: sideOf(known, side.letter)?.remarks ?? [] });
  return {
    ...pressed,
    remarks: known.remarks,
    original: remarked(pressed.original),
    alternatives: pressed.alternatives.map(remarked),
  };
}

/** The pads show what became of a press once Live can be read, so there is nothing to look up. @param {unknown} error */
function pressFailed(error) {
  if (!(error instanceof Refusal) || error.outcome !== "unknown") complain(error);
  else tell("bad", "That switch was not confirmed. The lit pad will show what is on.", causeOf(error));
}

/** The side that a hold would return to. @param {Comparison} comparison */
export function wayBack(comparison) {
  const letter = awaited(comparison) ?? comparison.selected;
  return letter === comparison.original.letter ? null : letter;
}

/** @param {string | number} by */
export function holdOriginal(by) {
  const comparison = chosen();
  const back = comparison && wayBack(comparison);
  if (hold || !comparison || !back) return;
  hold = { comparisonId: comparison.comparisonId, back, by };
  send(comparison.comparisonId, comparison.original.letter);
}

/** @param {string | number} [by] Leave out to release whatever holds. */
export function releaseOriginal(by) {
  if (!hold || (by !== undefined && by !== hold.by)) return;
  const { comparisonId, back } = hold;
  dropHold();
  const now = comparisons.value?.items.find((each) => each.comparisonId === comparisonId);
  // If someone else has switched meanwhile, their choice stands.
  if (now && (awaited(now) ?? now.selected) === now.original.letter) send(comparisonId, back);
}

/** Forgets a hold without pressing anything. */
export function dropHold() {
  hold = null;
  redraw();
}
