// The History view: what Reprise did, and what was done around it.

/** @import { Changes, Leftover } from "../../api" */
import { operations, readOlder, task, unsettled } from "../daemon/readings.js";
import { liveAnswers } from "../now/bar.js";
import { button, card, empty, note, unread } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { propose } from "../ui/plan.js";
import { count, dotted, sentence, when } from "../ui/words.js";
import { needsDecision, operationView } from "./operation.js";

/** @param {string[]} lines */
const bullets = (lines) =>
  h(
    "ul.bullets",
    {},
    lines.map((line) => h("li", {}, sentence(line))),
  );

/** @param {Changes} changes */
function editsView({ changes, notObserved, live }) {
  const edits = changes.filter(({ operationId, shifted }) => !operationId && !shifted).map(({ message }) => message);
  const none = live === "connected" ? "None that Reprise can see." : "Live is not answering, so this cannot be checked now.";
  return [
    edits.length ? bullets(edits) : h("p.quiet", {}, none),
    notObserved.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, `${count(notObserved.length, "thing")} could not be checked`),
        bullets(notObserved.map(({ trackName, what, reason }) => `${dotted(trackName, what)}: ${reason}`)),
      ),
  ];
}

/** A capture's leftovers are tidied where it is listed. @param {Leftover} leftover */
function leftoverView({ call, arguments: { operationId }, why }) {
  const clear = () => propose("Put back", "clear_leftovers", { operationId: String(operationId) });
  return note("warn", sentence(why), call === "clear_leftovers" && button("Put back…", clear, { class: "small" }));
}

function taskView() {
  const known = task.get();
  if (!known) return card("Where things stand", unread(task));
  const { resumption, checkpoint, changes } = known;
  return [
    card(
      "Where things stand",
      checkpoint && h("h3", {}, checkpoint.objective),
      h("p.lines", {}, resumption.summary),
      resumption.question && h("p", {}, resumption.question),
      resumption.leftovers.map(leftoverView),
    ),
    card(
      "Edits made outside Reprise",
      checkpoint && changes
        ? [h("p.quiet", {}, `Since the checkpoint of ${when(checkpoint.savedAt)}`), editsView(changes)]
        : h(
            "p.quiet",
            {},
            "There is no open checkpoint to compare with. An agent saves one as it works; your edits since then appear here.",
          ),
    ),
  ];
}

function journalView() {
  const known = operations.get();
  if (!known) return unread(operations);
  // An unknown outcome stays on top however old it is.
  const pinned = unsettled.get()?.filter(needsDecision) ?? [];
  const rest = known.items.filter(({ operationId }) => !pinned.some((each) => each.operationId === operationId));
  if (!pinned.length && !rest.length)
    return empty("Nothing yet", "Every change that you or an agent make through Reprise is listed here.");
  return [
    h(
      "ul.entries",
      {},
      [...pinned, ...rest].map((operation) => operationView(operation, !liveAnswers())),
    ),
    known.more && button("Show older", () => readOlder("operations")),
  ];
}

export const historyView = () => h("div.history", {}, card("What Reprise did", journalView()), h("div.stack", {}, taskView()));
