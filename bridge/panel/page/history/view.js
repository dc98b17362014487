// The History view: what was lost, what happened, and where an agent's task stands.

/** @import { Change, Changes, Leftover } from "../../api" */
import { task } from "../daemon/readings.js";
import { followed, leftoverWords, situationLines } from "../now/situation.js";
import { button, card, choiceField, note, unread } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { propose } from "../ui/plan.js";
import { dotted, saveWords, sentence, when } from "../ui/words.js";
import { lostView } from "./lost.js";
import { changeView, timelineView } from "./timeline.js";

/** What tells a change from every other since one baseline. @param {Change} change */
const identityOf = ({ kind, code, trackId, clipId, oldClipId, deviceId, what, operationId }) =>
  JSON.stringify([kind, code, trackId, clipId, oldClipId, deviceId, what, operationId]);

/** @param {Changes} changes @param {Change[]} outside Those that are edits, and neither Reprise's work nor lost work. */
function editsView({ changes, notObserved, live, since }, outside) {
  if (live !== "connected") return h("p", {}, "Live is not answering, so nothing could be compared.");
  if (notObserved.some(({ code }) => code === "whole_set"))
    return h("p", {}, "Nothing could be compared: the checkpoint does not show the Set that is open now.");
  const told = new Set(outside.map(identityOf));
  const edits = changes.filter((change) => told.has(identityOf(change)));
  return [
    edits.length
      ? h(
          "ul.changes",
          {},
          edits.map((change) => changeView(change, since)),
        )
      : h("p.quiet", {}, "None that Reprise can see."),
    notObserved.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, "What could not be checked"),
        h(
          "ul.bullets",
          {},
          notObserved.map(({ trackName, what, reason }) => h("li", {}, sentence(`${dotted(trackName, what)}: ${reason}`))),
        ),
      ),
  ];
}

/** @param {Leftover} leftover */
function leftoverView(leftover) {
  const { operationId = "", arguments: given } = leftover;
  const tidy = () =>
    leftover.call === "finish_live_audio_capture"
      ? propose("Tidy up", "finish_live_audio_capture", { captureId: String(given.captureId), cancel: true })
      : propose("Tidy up", "clear_leftovers", { operationId });
  return note("warn", leftoverWords(leftover), button("Tidy up…", tidy, { class: "small" }));
}

function taskView() {
  const known = task.get();
  if (!known) return card("Where things stand", unread(task));
  const { resumption, tasks, changes } = known;
  const { checkpoint, leftovers, saveCode } = resumption;
  const lines = situationLines(resumption);
  /** @param {string} objective */
  const follow = (objective) => {
    followed.objective = objective;
    task.expire();
  };
  return [
    card(
      "Where things stand",
      tasks.length > 1
        ? choiceField(
            "The agent’s task",
            followed.objective || (checkpoint?.objective ?? ""),
            tasks.map(({ objective }) => [objective, objective]),
            follow,
          )
        : checkpoint && h("h3", {}, checkpoint.objective),
      lines.map((line) => h("p", {}, line)),
      lines.length + leftovers.length === 0 && !saveCode && h("p.quiet", {}, "Nothing needs your attention."),
      leftovers.map(leftoverView),
      saveCode && note("warn", saveWords(saveCode)),
    ),
    checkpoint &&
      changes &&
      card(
        "Edits made outside Reprise",
        h("p.quiet", {}, `Since the agent’s checkpoint of ${when(checkpoint.savedAt)}`),
        editsView(changes, resumption.outsideEdits),
      ),
  ];
}

export const historyView = () => [
  lostView(),
  h("div.history", {}, card("What happened", timelineView()), h("div.stack", {}, taskView())),
];
