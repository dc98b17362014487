// The comparison that Compare, Listen and Blind test are all about.

/** @import { Comparison } from "../../api" */
import { comparisons, readOlder } from "../daemon/readings.js";
import { choiceField } from "../ui/controls.js";
import { recall, remember } from "../ui/storage.js";
import { dotted, when } from "../ui/words.js";

const statusWords = {
  attached: "",
  ambiguous: "tracks unclear",
  detached: "tracks not found",
  other_set: "in another Set",
  offline: "Live is offline",
};

let picked = recall("comparison");
/** The newest comparison when the pick was made. */
let newest = recall("newest");

/** @param {string} comparisonId Empty to follow the newest one that can be played. */
export function choose(comparisonId) {
  picked = comparisonId;
  newest = comparisons.value?.items[0]?.comparisonId ?? "";
  remember("comparison", picked);
  remember("newest", newest);
}

export function chosen() {
  const all = comparisons.get()?.items ?? [];
  // A finished comparison gives way to one that is started after it was picked.
  const overtaken = all[0]?.comparisonId !== newest;
  return (
    all.find((each) => each.comparisonId === picked && !(each.replacedBy || (overtaken && each.status === "finished"))) ??
    all.find((each) => each.status === "attached") ??
    all.find((each) => each.status !== "finished" && each.status !== "other_set") ??
    all[0]
  );
}

/** The sides in the order of their keys. @param {Comparison} comparison */
export const sidesOf = ({ original, alternatives }) => [original, ...alternatives.filter((side) => !side.discarded)];

/** @param {Comparison} comparison @param {string | null | undefined} letter */
export const sideOf = ({ original, alternatives }, letter) => [original, ...alternatives].find((side) => side.letter === letter);

/** How and when a finished comparison ended. @param {Comparison} comparison */
export function ending(comparison) {
  const { winner, setName, finishedAt } = comparison;
  const won = winner ? `won by ${winner}, ${sideOf(comparison, winner)?.sound}` : "no winner";
  return dotted(setName || "Unsaved Set", finishedAt && when(finishedAt), won);
}

/** Shows a comparison as the reply to a write has it. @param {Comparison | undefined} comparison */
export function learn(comparison) {
  const known = comparisons.value;
  if (!comparison || !known) return;
  const same = (/** @type {Comparison} */ each) => each.comparisonId === comparison.comparisonId;
  const items = known.items.some(same)
    ? known.items.map((each) => (same(each) ? comparison : each))
    : [comparison, ...known.items];
  comparisons.put({ ...known, items });
}

export function chooserView() {
  const { items = [], more = false } = comparisons.get() ?? {};
  /** @type {Array<[string, string]>} */
  const options = items
    .filter((each) => !each.replacedBy)
    .map((each) => [each.comparisonId, dotted(each.name, each.status === "finished" ? ending(each) : statusWords[each.status])]);
  if (more) options.push(["older", "Show older ones…"]);
  const change = (/** @type {string} */ value) => (value === "older" ? readOlder("comparisons") : choose(value));
  return options.length > 1 && choiceField("Comparison", chosen()?.comparisonId ?? "", options, change);
}
