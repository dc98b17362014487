// One side of a comparison: its pad, and what is known and thought of it.

/** @import { Comparison, Side } from "../../api" */
import { liveAnswers } from "../now/bar.js";
import { button, note, pad } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { propose } from "../ui/plan.js";
import { dotted, level, sentence } from "../ui/words.js";
import { drawerButton } from "./drawer.js";
import { awaited, press } from "./press.js";
import { annotate, draftButton, draftView, remarkView } from "./remarks.js";

const unready = { loading: "Loading…", failed: "Did not load", not_started: "Not loaded yet", ready: "" };

/** @param {Comparison} comparison @param {Side} side */
function padState(comparison, side) {
  if (comparison.status === "finished") return comparison.winner === side.letter ? "Winner" : "Not chosen";
  if (comparison.status !== "attached" || !liveAnswers()) return "Out of reach";
  if (side.missing) return "Track deleted";
  if (side.state !== "ready") return unready[side.state];
  if (comparison.selected === side.letter) return "On";
  if (awaited(comparison) === side.letter) return "Switching…";
  return side.mute === false ? "Not muted" : "Off";
}

/** @param {string} comparisonId @param {Side} side */
function opinionView(comparisonId, { letter, favourite, rejected }) {
  return [
    h(
      "div.opinions",
      {},
      button(favourite ? "★ Liked" : "☆ Like", () => annotate({ comparisonId, letter, favourite: !favourite }), {
        "aria-label": `Like ${letter}`,
        "aria-pressed": String(favourite),
      }),
      button(rejected ? "✕ Out" : "Reject", () => annotate({ comparisonId, letter, rejected: !rejected }), {
        "aria-label": `Reject ${letter}`,
        "aria-pressed": String(rejected),
      }),
      draftButton("Remark", `Remark on ${letter}`, { comparisonId, letter }),
    ),
    draftView(`Your remark on ${letter}`, { comparisonId, letter }),
  ];
}

/** @param {Comparison} comparison @param {Side} side */
function toolsView({ comparisonId, status, original, winner }, { letter, missing, state }) {
  const open = status === "attached" && !missing;
  const candidate = letter !== original.letter;
  const verb = missing ? "Remove" : "Discard";
  const discard = () => propose(verb, "discard_candidates", { comparisonId, letters: [letter] }, { overwrite: [letter] });
  return h(
    "div.opinions",
    {},
    open &&
      state === "ready" &&
      drawerButton("Vary", { form: "variant", comparisonId, letter }, { "aria-label": `Vary ${letter}` }),
    open &&
      candidate &&
      drawerButton("Replace", { form: "replace", comparisonId, letter }, { "aria-label": `Replace ${letter}` }),
    candidate && letter !== winner && button(`${verb}…`, discard, { "aria-label": `${verb} ${letter}` }),
  );
}

/** @param {Comparison} comparison @param {Side} side @param {number} index */
export function sideView(comparison, side, index) {
  const { comparisonId, status, selected, fairness } = comparison;
  const reachable = status === "attached" && liveAnswers();
  const face = {
    mark: side.letter,
    shortcut: index + 1,
    lit: reachable && selected === side.letter,
    state: padState(comparison, side),
    title: side.name,
    detail: dotted(
      index === 0 && "Original",
      side.sound !== side.name && side.sound,
      side.trimDb !== null && `Trim ${level(side.trimDb, "dB")}`,
    ),
  };
  const won = status === "finished" && comparison.winner === side.letter;
  return h(
    "li.side",
    { key: side.letter, "data-letter": side.letter, class: (won && "won") || (side.rejected && "rejected") },
    pad(face, () => press(comparisonId, side.letter), { disabled: !reachable || side.missing || side.state !== "ready" }),
    opinionView(comparisonId, side),
    (reachable || (status === "finished" && liveAnswers())) && toolsView(comparison, side),
    side.reason && note("warn", sentence(side.reason)),
    fairness.filter(({ letter }) => letter === side.letter).map(({ message }) => note("warn", sentence(message))),
    side.remarks.map((remark) => remarkView(comparisonId, remark)),
  );
}
