// The Compare view: the pads, and all that can be done to a comparison.

/** @import { Comparison, Levels } from "../../api" */
import { call } from "../daemon/link.js";
import { comparisons } from "../daemon/readings.js";
import { liveAnswers } from "../now/bar.js";
import { badge, button, card, keycap, note, unread } from "../ui/controls.js";
import { focusSoon, h } from "../ui/dom.js";
import { complain } from "../ui/notice.js";
import { propose } from "../ui/plan.js";
import { count, sentence } from "../ui/words.js";
import { adoptView } from "./adopt.js";
import { chooserView, chosen, nameOf, sidesOf } from "./chosen.js";
import { holding, holdOriginal, wayBack } from "./press.js";
import { remarkView, sideView } from "./side.js";
import { pickedSounds, soundsView, takeSounds } from "./sounds.js";
import { startView } from "./start.js";

/** Which form is open beneath the pads. @type {"add" | "start" | null} */
let drawer = null;

const closeDrawer = () => {
  drawer = null;
};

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
  propose("Match levels", "match_comparison_levels", { comparisonId, disarmOthers: true, again: levels?.state === "matched" });

/** An Arrangement part would play once and pass, so it is looped. @param {Comparison} comparison */
async function playInLive({ comparisonId, original: { trackId, clipId } }) {
  const clips = trackId ? (await call("get_track", { trackId })).clips : [];
  const loop = clips.some((clip) => clip.clipId === clipId && clip.location === "arrangement");
  await propose("Play", "play", { comparisonId, loop });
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

/** @param {string} label @param {"add" | "start"} which */
const drawerButton = (label, which) =>
  button(
    label,
    () => {
      drawer = drawer === which ? null : which;
      focusSoon("#sounds");
    },
    { "aria-expanded": String(drawer === which) },
  );

/** @param {string} comparisonId */
const removeTrimsButton = (comparisonId) =>
  button("Remove trims…", () => propose("Remove trims", "match_comparison_levels", { comparisonId, remove: true }));

/** @param {Comparison} comparison */
function actionsView(comparison) {
  const { comparisonId, status, selected, levels, fairness } = comparison;
  const attached = status === "attached" && liveAnswers();
  /** @param {string} choice */
  const finish = (choice) => () => propose("Finish", "select_instrument_comparison", { comparisonId, choice, finish: true });
  const drifted = fairness.some(({ kind }) => kind === "notes_differ" || kind === "loop_differs");
  const trimmed = levels?.state === "matched" || levels?.state === "stale";
  return h(
    "div.row.actions",
    { role: "group", "aria-label": "Actions" },
    attached && [
      button("Play in Live…", () => playInLive(comparison).catch(complain)),
      drawerButton("Add sounds", "add"),
      button("Match levels…", () => matchLevels(comparison)),
      trimmed && removeTrimsButton(comparisonId),
      drifted && button("Copy the original’s notes…", () => propose("Copy notes", "sync_comparison_notes", { comparisonId })),
    ],
    h("span.grow"),
    button(attached ? "Keep none…" : "Finish…", finish("restore")),
    attached && selected && button(`Keep ${selected} and finish…`, finish(selected), { class: "primary" }),
  );
}

/** @param {Comparison} comparison */
function addView({ comparisonId }) {
  const candidates = pickedSounds();
  const add = async () => {
    let putBack = () => {};
    const reply = await propose("Add", "add_comparison_candidates", { comparisonId, candidates }, () => {
      putBack = takeSounds();
      closeDrawer();
      focusSoon(".pad");
    });
    if (!reply) putBack();
  };
  const label = candidates.length ? `Add ${count(candidates.length, "sound")}…` : "Pick a sound to add";
  return card(
    "Add sounds",
    soundsView(),
    h("div.row", {}, button(label, add, { class: "primary", disabled: !candidates.length })),
  );
}

/** @param {Comparison} comparison */
function notesView(comparison) {
  const { status, winner, fairness, readinessErrors, levels } = comparison;
  if (status === "finished") {
    const ending = winner ? `Finished. You kept ${winner}, ${nameOf(comparison, winner)}.` : "Finished, with no winner.";
    const trimmed = sidesOf(comparison).some(({ trimDb }) => trimDb);
    return note("good", ending, trimmed && liveAnswers() && removeTrimsButton(comparison.comparisonId));
  }
  if (status !== "attached") return note(status === "offline" ? "plain" : "warn", outOfReach[status]);
  const general = fairness.filter(({ letter }) => !letter).map(({ message }) => message);
  const warnings = new Set([...readinessErrors, ...general, ...(levels?.warnings ?? [])]);
  for (const { letter, message } of fairness) if (letter) warnings.delete(message); // shown under its pad
  return Array.from(warnings, (text) => note("warn", sentence(text)));
}

export function compareView() {
  if (!comparisons.get()) return unread(comparisons);
  const comparison = chosen();
  if (!comparison) return startView(closeDrawer);
  const { comparisonId, name, status, levels, saveNotice, remarks } = comparison;
  const attached = status === "attached" && liveAnswers();
  const over = status === "finished" || status === "other_set";
  return [
    h(
      "div.heading",
      {},
      h("div.grow", {}, h("h2", {}, name), levelsBadge(levels)),
      chooserView(),
      !over && drawerButton("New comparison", "start"),
    ),
    !over && drawer === "start" && startView(closeDrawer),
    (status === "detached" || status === "ambiguous") && adoptView(comparison),
    h(
      "ul.pads",
      { key: comparisonId, "aria-label": "Sounds" },
      sidesOf(comparison).map((side, index) => sideView(comparison, side, index)),
    ),
    attached && holdView(comparison),
    // Warnings come and go, so they sit below the pads, which must not move under a finger.
    status !== "finished" && actionsView(comparison),
    attached && drawer === "add" && addView(comparison),
    notesView(comparison),
    remarks.map(remarkView),
    attached && saveNotice && h("p.quiet", {}, "Save the Set in Live, so that Reprise can find these tracks again."),
    over && startView(closeDrawer),
  ];
}
