// Operations, the producer's edits and saves, newest first.

/** @import { Change, Moment, OperationRecord } from "../../api" */
import { call } from "../daemon/link.js";
import { live, moments, operations, readAgain, readOlder, unsettled } from "../daemon/readings.js";
import { liveAnswers } from "../now/bar.js";
import { button, empty, note, unread } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { complain } from "../ui/notice.js";
import { propose } from "../ui/plan.js";
import { changeWords, count, dotted, setName, when } from "../ui/words.js";
import { entryView } from "./entry.js";
import { needsDecision, operationView } from "./operation.js";

/** @typedef {{at: number, moment: Moment} | {at: number, operation: OperationRecord, presses: number}} Line */

const headings = { edit: "Edited in Live", save: "Saved", open: "Opened", close: "Closed", crash: "Live crashed" };

/** Reprise's own changes are told by their operations, and a track that others pushed along was not edited. @param {Change[]} changes */
const byHand = (changes) => changes.filter(({ operationId, shifted }) => !operationId && !shifted);

/** @param {Change} change @param {string | undefined} from The baseline that it differs from. */
export function changeView(change, from) {
  const { itemId } = change;
  const words = changeWords(change);
  const putBack = () => propose("Put back", "recover_work", { from, items: [itemId ?? ""] });
  const guessed = change.basis === "likely" && change.code !== "track";
  return h(
    "li.row",
    {},
    h("span.grow", {}, words, guessed && h("small", {}, "Probably the same track as before")),
    itemId && from && liveAnswers() && button("Put back…", putBack, { class: "small", "aria-label": `Put back: ${words}` }),
  );
}

/** @param {Moment} moment */
function momentView({ at, kind, setPath, changes, moreChanges, before }) {
  // What differs at an opening was not edited then. Lost work has its own list.
  const edits = kind === "open" ? [] : byHand(changes);
  return entryView(
    { key: at + kind, title: headings[kind], detail: dotted(kind !== "edit" && setName(setPath), when(at)) },
    edits.length > 0 &&
      h(
        "ul.changes",
        {},
        edits.map((change) => changeView(change, before)),
      ),
    moreChanges ? h("p.quiet", {}, `And ${count(moreChanges, "more change")}.`) : null,
  );
}

/**
 * Each list is read a page at a time, so they are merged only as far back as both reach.
 * @param {{items: OperationRecord[], more: boolean}} done @param {{items: Moment[], more: boolean}} seen
 */
function merge(done, seen) {
  const reach = Math.max(
    done.more ? Date.parse(done.items.at(-1)?.startedAt ?? "") : 0,
    seen.more ? Date.parse(seen.items.at(-1)?.at ?? "") : 0,
  );
  /** @type {Line[]} */
  const all = [
    ...done.items
      .filter((each) => !needsDecision(each))
      .map((operation) => ({ at: Date.parse(operation.startedAt), operation, presses: 1 })),
    ...seen.items
      .filter(({ kind, changes }) => kind !== "edit" || byHand(changes).length)
      .map((moment) => ({ at: Date.parse(moment.at), moment })),
  ];
  /** @type {Line[]} */
  const lines = [];
  for (const line of all.filter(({ at }) => at >= reach).sort((a, b) => b.at - a.at)) {
    const last = lines.at(-1);
    if (last && "operation" in last && "operation" in line && oneRun(last.operation, line.operation)) last.presses++;
    else lines.push(line);
  }
  return lines;
}

/** @param {...OperationRecord} pair */
const oneRun = (...pair) =>
  pair.every(({ name, settled, handleId }) => name === "press" && settled && handleId === pair[0]?.handleId);

function watchView() {
  const state = live.get()?.watch?.state;
  const why =
    state === "stopped"
      ? "Live twice crashed while Reprise was looking at the Set, so it has stopped watching."
      : "Watching is off.";
  const start = () => call("set_watch", { state: "on" }).then(() => readAgain(), complain);
  return (
    state &&
    state !== "on" &&
    note(
      "warn",
      `${why} Your edits are not listed, and cannot be brought back after a crash.`,
      button("Watch again", start, { class: "small" }),
    )
  );
}

export function timelineView() {
  const [done, seen] = [operations.get(), moments.get()];
  if (!done || !seen) return unread(done ? moments : operations);
  // An unknown outcome stays on top however old it is.
  const pinned = unsettled.get()?.filter(needsDecision) ?? [];
  const lines = merge(done, seen);
  const older = () => {
    readOlder("operations");
    readOlder("moments");
  };
  return [
    watchView(),
    pinned.length + lines.length === 0
      ? empty("Nothing yet", "Your edits and saves, and all that you or an agent do through Reprise, are listed here.")
      : h(
          "ul.entries",
          {},
          pinned.map((operation) => operationView(operation)),
          lines.map((line) => ("moment" in line ? momentView(line.moment) : operationView(line.operation, line.presses))),
        ),
    (done.more || seen.more) && button("Show older", older),
  ];
}
