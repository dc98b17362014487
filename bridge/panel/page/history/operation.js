// One operation in plain words: who, what, whether it ran and whether it still holds.

/** @import { OperationRecord, Resolution } from "../../api" */
/** @import { Tone } from "../ui/controls.js" */
import { call } from "../daemon/link.js";
import { readAgain, unsettled } from "../daemon/readings.js";
import { liveAnswers } from "../now/bar.js";
import { badge, button, note } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { complain } from "../ui/notice.js";
import { propose } from "../ui/plan.js";
import { changeWords, count, dotted, sentence, when } from "../ui/words.js";
import { entryView } from "./entry.js";

/** @type {Record<OperationRecord["outcome"], [Tone, string]>} */
const outcomes = {
  running: ["busy", "Under way"],
  applied: ["good", "Done"],
  not_executed: ["plain", "Did not run"],
  partial: ["warn", "Partly done"],
  unknown: ["doubt", "Unknown"],
};

/** @type {Record<OperationRecord["readback"], [Tone, string]>} */
const readbacks = {
  matched: ["good", "Still holds"],
  changed: ["warn", "Changed since"],
  not_observed: ["plain", "Cannot be checked"],
};

const stepWords = { done: "done", running: "under way", not_started: "not started", failed: "failed", unknown: "unknown" };
const decisions = { happened: "It happened", did_not_happen: "It did not happen", dismissed: "Leave it be" };

/** A write's deadline is 5 s, so one still open after this long has a Live that is not answering. */
const overdueMs = 15_000;

/** @param {OperationRecord} operation */
export const needsDecision = ({ outcome, resolution }) => outcome === "unknown" && !resolution;

/** @param {string} client */
const who = (client) => (client === "panel" ? "You, on the panel" : client);

/** @param {OperationRecord} operation @param {Resolution["decision"]} decision */
async function resolve({ operationId, summary }, decision) {
  const body = () => [
    h("p", {}, sentence(summary)),
    h("p.quiet", {}, "Reprise notes your answer and stops holding back new work because of this. Nothing in Live changes."),
  ];
  const moot = () => unsettled.get()?.every((each) => each.operationId !== operationId || each.resolution) ?? false;
  if (!(await ask({ title: `${decisions[decision]}?`, body, yes: "Note it", moot }))) return;
  await call("resolve_operation", { operationId, decision }).catch(complain);
  readAgain("operation");
}

/** @param {OperationRecord} operation */
function lookFor({ changes: [first] = [] }) {
  if (!first?.old) return "Look for it in your Set";
  const owner = first.trackName ? ` of “${first.trackName}”` : "";
  return `Look in Live whether the ${first.what}${owner} is ${first.new} or still ${first.old}`;
}

/** @param {OperationRecord} operation */
function decisionView(operation) {
  const choices = /** @type {Resolution["decision"][]} */ (Object.keys(decisions));
  return [
    h(
      "p",
      {},
      `Reprise cannot tell whether this happened, and will not repeat it. ${lookFor(operation)}, then say what you see.`,
    ),
    h(
      "div.row",
      {},
      choices.map((decision) => button(`${decisions[decision]}…`, () => resolve(operation, decision))),
    ),
  ];
}

/** @param {OperationRecord} operation */
function badgesOf({ outcome, readback, settled }) {
  if (settled && (outcome === "unknown" || outcome === "partial")) return badge("plain", "Settled");
  return [badge(...outcomes[outcome]), (outcome === "applied" || outcome === "partial") && badge(...readbacks[readback])];
}

/** A level match that ran to its end has deleted the tracks that it recorded on, and leaves only its trims. @param {OperationRecord} operation */
function lastingChanges({ name, outcome, settled, changes = [] }) {
  return name === "match_comparison_levels" && outcome === "applied" && settled ? changes.filter(({ old }) => old) : changes;
}

/** @param {OperationRecord} operation @param {number} [presses] How many presses in a row it is the last of. */
export function operationView(operation, presses = 1) {
  const { operationId, name, summary, client, startedAt, outcome, readback, steps, error, resolution, settled } = operation;
  const { differences = [], cleanupErrors = [], revertible } = operation;
  const changes = lastingChanges(operation);
  const overdue = outcome === "running" && !resolution && !liveAnswers() && Date.now() - Date.parse(startedAt) > overdueMs;
  const undecided = needsDecision(operation) || overdue;
  const title = presses > 1 ? `${presses} switches. The last: ${summary}` : summary;
  const head = { key: operationId, title, detail: dotted(who(client), when(startedAt)), badges: badgesOf(operation), undecided };
  if (name === "press" && settled) return entryView(head);
  const putBack = () => propose("Put back", "revert_operation", { operationId });
  return entryView(
    head,
    changes.length > 0 &&
      h(
        "div.row",
        {},
        h(
          "ul.changes.grow",
          {},
          changes.map((change) => h("li", {}, changeWords(change))),
        ),
        revertible && liveAnswers() && button("Put back…", putBack, { class: "small", "aria-label": `Put back: ${summary}` }),
      ),
    error && !undecided && !resolution && h("p.quiet", {}, sentence(error.message)),
    !settled && cleanupErrors.map((text) => note("warn", sentence(text))),
    undecided && decisionView(operation),
    resolution &&
      h(
        "p.quiet",
        {},
        dotted(`Settled: ${decisions[resolution.decision].toLowerCase()}`, who(resolution.client), resolution.note),
      ),
    (steps.length > 1 || readback === "changed") &&
      h(
        "details",
        {},
        h("summary", {}, readback === "changed" ? "What has changed" : count(steps.length, "step")),
        differences.map((text) => h("p", {}, sentence(text))),
        h(
          "ol.steps",
          {},
          steps.map(({ description, state }) => h("li", {}, description, " ", h("span.quiet", {}, `(${stepWords[state]})`))),
        ),
      ),
  );
}
