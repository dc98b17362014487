// Operations that are under way, whoever started them.

/** @import { OperationRecord, Progress } from "../../api" */
import { call } from "../daemon/link.js";
import { readAgain, unsettled } from "../daemon/readings.js";
import { button, progressBar } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { complain } from "../ui/notice.js";
import { dotted } from "../ui/words.js";

/** @type {Map<string, Progress>} */
const reports = new Map();

/** @param {Progress} progress */
export function noteProgress(progress) {
  reports.set(progress.operationId, progress);
  if (reports.size > 50) reports.delete(reports.keys().next().value ?? "");
  redraw();
}

/** @param {OperationRecord} operation */
function jobView({ operationId, summary, steps, stepsDone }) {
  const { done, total, message } = reports.get(operationId) ?? { done: stepsDone.length, total: steps.length, message: "" };
  const cancel = () => call("cancel_operation", { operationId }).then(() => readAgain("operation"), complain);
  return h(
    "div.job",
    { key: operationId },
    h("div.grow", {}, h("p", {}, dotted(summary, message)), progressBar(summary, done, total)),
    button("Skip the rest", cancel, { class: "small" }),
  );
}

/** A press or a stop is over too soon to be worth showing. */
export const workView = () =>
  unsettled
    .get()
    ?.filter(({ outcome, name }) => outcome === "running" && name !== "press" && name !== "stop")
    .map(jobView);
