// After an interruption, says what is left to see to. It is worked out afresh from what the daemon reports.

/** @import { LiveState, Resumption } from "../../api" */
import { link } from "../daemon/link.js";
import { Reading } from "../daemon/reading.js";
import { live, unsettled } from "../daemon/readings.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { recall, remember } from "../ui/storage.js";
import { currentTab, showTab } from "../ui/tabs.js";
import { leftoverWords, readSituation, situationLines } from "./situation.js";

const mostRemembered = 50;

/** Whatever can bring a new interruption with it. The Set is read only when this changes, or while the banner shows. */
function circumstances() {
  const state = live.get();
  const open = unsettled.get()?.flatMap(({ operationId, outcome }) => (outcome === "running" ? [] : operationId));
  return state && open && JSON.stringify([link.run, state.live === "offline", state.openedAt, open]);
}

const situation = new Reading(async () => ({ under: circumstances(), ...(await readSituation()) }), 500);
let askedUnder = "";
let showing = false;

/** @param {string} [kind] An event's kind. */
export function reconsiderBanner(kind) {
  if ((showing || situation.trouble) && kind !== "progress") situation.expire();
}

/**
 * Each has a name of its own, so that dismissing one hides no later one.
 * @param {Resumption} found @param {LiveState} state
 * @returns {Array<{name: string, title: string}>}
 */
function interruptions({ liveStop, lastStop, lostWork, operations, leftovers }, state) {
  const offline = state.live === "offline";
  const opening = `${offline ? "closed" : "open"}/${state.openedAt ?? state.observedAt}`;
  const all = [
    liveStop === "crashed" && { name: opening, title: offline ? "Live has crashed" : "Live is back after a crash" },
    lostWork.length > 0 && { name: opening, title: "Some work was not saved" },
    lastStop === "killed" && { name: link.run, title: "Reprise was interrupted" },
    ...[...operations.filter(({ outcome }) => outcome !== "running"), ...leftovers].map(({ operationId }) => ({
      name: String(operationId),
      title: "Some work was interrupted",
    })),
  ];
  return all.filter((each) => each !== false);
}

/** Storage may be blocked, so the page keeps its own copy. */
let dismissed = recall("dismissed").split(" ");

export function bannerView() {
  const now = circumstances();
  if (!now || !live.value) return null;
  if (now !== askedUnder) situation.expire();
  askedUnder = now;
  const { under, resumption } = situation.get() ?? {};
  const all = resumption && under === now ? interruptions(resumption, live.value) : [];
  const title = all.find(({ name }) => !dismissed.includes(name))?.title;
  showing = title !== undefined;
  if (!resumption || !title) return null;
  const lines = [...resumption.leftovers.map(leftoverWords), ...situationLines(resumption)];
  const dismiss = () => {
    dismissed = [...dismissed, ...all.map(({ name }) => name)].slice(-mostRemembered);
    remember("dismissed", dismissed.join(" "));
  };
  return h(
    "section.banner",
    { role: "status", "aria-label": "After the interruption" },
    h(
      "div.grow",
      {},
      h("h2", {}, title),
      (lines.length ? lines : ["Nothing of Reprise’s was left half done."]).map((line) => h("p", {}, line)),
    ),
    h(
      "div.row",
      {},
      currentTab() !== "history" &&
        button(resumption.lostWork.length ? "See what was lost" : "See history", () => showTab("history")),
      button("Got it", dismiss),
    ),
  );
}
