// The Compare view: the pads, and all that can be done to a comparison.

/** @import { Comparison, Levels } from "../../api" */
import { call } from "../daemon/link.js";
import { comparisons } from "../daemon/readings.js";
import { liveAnswers } from "../now/bar.js";
import { badge, button, keycap, note, unread } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { complain } from "../ui/notice.js";
import { propose } from "../ui/plan.js";
import { saveWords, sentence } from "../ui/words.js";
import { addView, replaceView } from "./add.js";
import { adoptView } from "./adopt.js";
import { chooserView, chosen, ending, sideOf, sidesOf } from "./chosen.js";
import { drawerButton, drawerOf } from "./drawer.js";
import { holding, holdOriginal, wayBack } from "./press.js";
import { remarkView } from "./remarks.js";
import { chosenSection, sectionView } from "./section.js";
import { sideView } from "./side.js";
import { startView } from "./start.js";
import { variantView } from "./variant.js";

const outOfReach = {
  attached: "",
  finished: "",
  offline: "This is how it was when Live was last seen.",
  other_set: "This comparison belongs to another Set. Open that Set in Live to carry on.",
  detached: "Reprise cannot be sure that this Set holds the comparison’s tracks.",
  ambiguous: "A track of this comparison has been duplicated, so Reprise cannot tell which is which.",
};

/** A change inside a plug-in cannot be seen, so asking twice measures again. @param {Comparison} comparison */
export const matchLevels = ({ comparisonId, levels }) =>
  propose("Match levels", "match_comparison_levels", {
    comparisonId,
    sectionId: chosenSection()?.sectionId,
    disarmOthers: true,
    again: levels?.state === "matched",
  });

/** An Arrangement part would play once and pass, so it is looped. @param {Comparison} comparison */
async function playInLive({ comparisonId, original: { trackId, clipId } }) {
  const section = chosenSection();
  if (section) return propose("Play", "play", { comparisonId, sectionId: section.sectionId, loop: section.kind === "locator" });
  const clips = trackId ? (await call("get_track", { trackId })).clips : [];
  const loop = clips.some((clip) => clip.clipId === clipId && clip.location === "arrangement");
  return propose("Play", "play", { comparisonId, loop });
}

/** @param {Levels | null} levels */
function levelsBadge(levels) {
  if (!levels || levels.state === "removed") return badge("plain", "Levels not matched");
  if (levels.state === "matched") return badge("good", "Levels matched");
  if (levels.state === "measuring") return badge("busy", "Measuring levels");
  return badge("warn", levels.state === "stale" ? "Level match is out of date" : "Level match is not finished");
}

/** @param {Comparison} comparison */
function holdView(comparison) {
  const ready = holding() || wayBack(comparison) !== null;
  const label = holding() ? "Original, until you let go" : "Hold for the original";
  return h(
    "button.hold",
    {
      type: "button",
      "aria-keyshortcuts": "0",
      "aria-pressed": String(holding()),
      disabled: !ready,
      onpointerdown: (event) => event instanceof PointerEvent && event.button === 0 && holdOriginal(event.pointerId),
      oncontextmenu: (event) => event.preventDefault(), // a long touch is the point of this button
    },
    label,
    keycap("0"),
  );
}

/** @param {string} comparisonId */
const removeTrimsButton = (comparisonId) =>
  button("Remove trims…", () => propose("Remove trims", "match_comparison_levels", { comparisonId, remove: true }));

/** @param {string} comparisonId @param {string} choice */
const keepButton = (comparisonId, choice) =>
  button(
    `Keep ${choice} and tidy up…`,
    () => propose("Keep", "keep_candidate", { comparisonId, choice }, { overwrite: [choice] }),
    { class: "primary" },
  );

/** @param {Comparison} comparison */
function actionsView(comparison) {
  const { comparisonId, status, selected, levels, fairness } = comparison;
  const attached = status === "attached" && liveAnswers();
  /** @param {string} choice */
  const finish = (choice) => () => propose("Finish", "select_instrument_comparison", { comparisonId, choice, finish: true });
  const drifted = fairness.flatMap(({ kind, letter }) => ((kind === "notes_differ" || kind === "loop_differs") && letter) || []);
  const sync = () => propose("Copy notes", "sync_comparison_notes", { comparisonId }, { overwrite: drifted });
  const trimmed = levels?.state === "matched" || levels?.state === "stale";
  return [
    attached &&
      h(
        "div.row.actions",
        { role: "group", "aria-label": "Actions" },
        sectionView("The compared clip"),
        button("Play in Live…", () => playInLive(comparison).catch(complain)),
        drawerButton("Add sounds", { form: "add", comparisonId }),
        button("Match levels…", () => matchLevels(comparison)),
        trimmed && removeTrimsButton(comparisonId),
        drifted.length > 0 && button("Copy the original’s notes…", sync),
      ),
    h(
      "div.row.end.actions",
      { role: "group", "aria-label": "Decide" },
      button(attached ? "Keep none…" : "Finish…", finish("restore")),
      attached &&
        selected && [button(`Finish on ${selected}, leaving all tracks…`, finish(selected)), keepButton(comparisonId, selected)],
    ),
  ];
}

/** @param {Comparison} comparison */
function drawerView(comparison) {
  const { form, letter } = drawerOf(comparison.comparisonId) ?? {};
  const side = sideOf(comparison, letter);
  if (form === "add") return addView(comparison);
  if (!side?.trackId || side.discarded) return null;
  return form === "variant" ? variantView(comparison, side) : replaceView(comparison, side);
}

/** @param {Comparison} comparison */
function notesView(comparison) {
  const { comparisonId, status, winner, kept, fairness, levels } = comparison;
  if (status === "finished") {
    const trimmed = sidesOf(comparison).some(({ trimDb }) => trimDb);
    const next = [trimmed && removeTrimsButton(comparisonId), winner && !kept && keepButton(comparisonId, winner)];
    return note("good", `Finished · ${ending(comparison)}`, liveAnswers() && next);
  }
  if (status !== "attached") return note(status === "offline" ? "plain" : "warn", outOfReach[status]);
  // What is wrong with one side is shown on its pad and under it.
  const general = fairness.filter(({ letter }) => !letter).map(({ message }) => message);
  return [...general, ...(levels?.warnings ?? [])].map((text) => note("warn", sentence(text)));
}

export function compareView() {
  if (!comparisons.get()) return unread(comparisons);
  const comparison = chosen();
  if (!comparison) return startView();
  const { comparisonId, name, status, levels, saveCode, remarks } = comparison;
  const attached = status === "attached" && liveAnswers();
  const over = status === "finished" || status === "other_set";
  return [
    h(
      "div.heading",
      {},
      h("div.grow", {}, h("h2", {}, name), levelsBadge(levels)),
      chooserView(),
      !over && drawerButton("New comparison", { form: "start", comparisonId }),
    ),
    !over && drawerOf(comparisonId)?.form === "start" && startView(),
    (status === "detached" || status === "ambiguous") && adoptView(comparison),
    h(
      "ul.pads",
      { key: comparisonId, "aria-label": "Sounds" },
      sidesOf(comparison).map((side, index) => sideView(comparison, side, index)),
    ),
    attached && holdView(comparison),
    // Warnings come and go, so they sit below the pads, which must not move under a finger.
    status !== "finished" && actionsView(comparison),
    attached && drawerView(comparison),
    notesView(comparison),
    remarks.map((remark) => remarkView(comparisonId, remark)),
    saveCode && liveAnswers() && status !== "other_set" && note("plain", saveWords(saveCode)),
    over && startView(),
  ];
}
