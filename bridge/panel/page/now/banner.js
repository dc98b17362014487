// After an interruption, says what landed and what remains.

/** @import { Resumption } from "../../api" */
import { call, link } from "../daemon/link.js";
import { Reading } from "../daemon/reading.js";
import { live } from "../daemon/readings.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { recall, remember } from "../ui/storage.js";
import { currentTab, showTab } from "../ui/tabs.js";

const resumption = new Reading(() => call("resume_session", {}), 1000);
/** An interruption that this page saw for itself. */
let witnessed = "";
let liveWasLost = false;
let liveWasHere = false;
/** The run of the daemon whose banner was dismissed. */
let dismissed = recall("dismissed");

/** @param {string} what */
export function interrupted(what) {
  witnessed = what;
  dismissed = "";
  resumption.value = undefined;
  resumption.expire();
}

/** Keeps a banner that is showing up to date. A hidden one costs no reads. */
export function reconsiderBanner() {
  if (resumption.trouble || (resumption.value && headline(resumption.value))) resumption.expire();
}

function watchLive() {
  const now = live.get()?.live;
  if (now === "offline") liveWasLost = liveWasHere;
  if (now !== "connected") return;
  if (liveWasLost && !(witnessed && dismissed === "")) interrupted("Live is back");
  liveWasLost = false;
  liveWasHere = true;
}

/** @param {Resumption} found */
function headline({ lastStop, operations }) {
  if (witnessed) return witnessed;
  if (lastStop === "killed") return "Reprise was interrupted";
  return operations.some((each) => each.outcome === "unknown" || each.outcome === "partial") ? "Some work was interrupted" : "";
}

export function bannerView() {
  watchLive();
  const found = dismissed === link.run ? undefined : resumption.get();
  const title = found && headline(found);
  if (!found || !title) return null;
  return h(
    "section.banner",
    { role: "status", "aria-label": "Where things stand" },
    h("div.grow", {}, h("h2", {}, title), h("p.lines", {}, found.summary), found.question && h("p", {}, found.question)),
    h(
      "div.row",
      {},
      currentTab() !== "history" && button("See history", () => showTab("history")),
      button("Got it", () => {
        dismissed = link.run;
        remember("dismissed", dismissed);
      }),
    ),
  );
}
