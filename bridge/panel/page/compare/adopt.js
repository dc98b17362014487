// Carrying on a comparison whose tracks cannot be proved. A likeness binds
// nothing: the producer says which track is which.

/** @import { Comparison, LikelyTrack, Part, Side } from "../../api" */
import { lost, tracks } from "../daemon/readings.js";
import { button, card, note, option } from "../ui/controls.js";
import { focusSoon, h } from "../ui/dom.js";
import { propose } from "../ui/plan.js";
import { showTab } from "../ui/tabs.js";
import { dotted } from "../ui/words.js";
import { choose, learn, sidesOf } from "./chosen.js";

/** The track picked for each side of each comparison. @type {Map<string, string>} */
const picks = new Map();
const none = "none";

/** @param {Side} side @returns {LikelyTrack[]} */
function offers({ likelyTracks, trackId, clipId, name }) {
  if (likelyTracks.length || !trackId) return likelyTracks;
  return [{ trackId, clipId, name, evidence: ["the same track as before"] }];
}

/**
 * The track with the most evidence is suggested, and among equals none is.
 * @param {string} comparisonId @param {Side} side
 * @returns {Part | null | undefined} Null for none of them, and undefined while there is a choice to make.
 */
function pickFor(comparisonId, side) {
  const usable = [...offers(side)];
  const picked = picks.get(comparisonId + side.letter);
  if (picked === none || !usable.length) return null;
  const [best, next] = usable.sort((a, b) => b.evidence.length - a.evidence.length);
  const suggested = best?.evidence.length === next?.evidence.length ? undefined : best;
  const track = usable.find(({ trackId }) => trackId === picked) ?? suggested;
  return track && { trackId: track.trackId, clipId: track.clipId ?? undefined };
}

/** A duplicate may differ from its source in nothing else. @param {string} trackId */
function placeOf(trackId) {
  const track = tracks.get()?.find((each) => each.trackId === trackId);
  return track && `Track ${track.index + 1}`;
}

/** @param {string} comparisonId @param {Side} side @param {number} index */
function choicesView(comparisonId, side, index) {
  const key = comparisonId + side.letter;
  const picked = pickFor(comparisonId, side);
  const choices = offers(side).map(({ trackId, name, evidence }) =>
    option("radio", key, trackId === picked?.trackId, () => picks.set(key, trackId), [
      h("b", {}, name),
      h("small", {}, dotted(placeOf(trackId), evidence.join(", "))),
    ]),
  );
  return h(
    "fieldset",
    { key },
    h("legend", {}, `${side.letter} was “${side.name}”`),
    choices.length ? choices : h("p.quiet", {}, "No track in this Set looks like it."),
    index > 0 &&
      side.likelyTracks.length > 0 &&
      option("radio", key, picked === null, () => picks.set(key, none), "None of these"),
  );
}

/** @param {Array<Part | null | undefined>} parts */
function obstacle(parts) {
  const named = parts.flatMap((part) => part?.trackId ?? []);
  if (parts.includes(undefined)) return "Pick a track for each letter.";
  if (!parts[0] || named.length < 2) return "Carrying on needs the original and at least one other track.";
  return new Set(named).size < named.length ? "A track can stand for only one letter." : "";
}

/** @param {Comparison} comparison */
export function adoptView(comparison) {
  const { comparisonId } = comparison;
  const sides = sidesOf(comparison);
  const parts = sides.map((side) => pickFor(comparisonId, side));
  const [original, ...alternatives] = parts.flatMap((part) => part ?? []);
  const letters = sides.flatMap(({ letter }, index) => (index > 0 && parts[index] ? letter : []));
  const why = obstacle(parts);
  const adopt = async () => {
    const reply =
      original &&
      (await propose("Use these tracks", "adopt_instrument_comparison", {
        original,
        alternatives,
        letters,
        replaces: comparisonId,
      }));
    if (!reply) return;
    learn(reply.comparison);
    choose(reply.comparison?.comparisonId ?? "");
    focusSoon(".pad");
  };
  return card(
    "Are these the tracks?",
    lost.get()?.items.some((item) => item.comparisonId === comparisonId && item.comesBack === "rebuilt") &&
      note(
        "warn",
        "Its tracks were lost with unsaved work. Reprise can make them again.",
        button("See what was lost", () => showTab("history"), { class: "small" }),
      ),
    h(
      "p.quiet",
      {},
      "These are only likenesses. Check each one to carry on with your letters and remarks. Nothing you hear will change.",
    ),
    h(
      "div.columns",
      {},
      sides.map((side, index) => choicesView(comparisonId, side, index)),
    ),
    h(
      "div.row",
      {},
      button("Use these tracks…", adopt, { class: "primary", disabled: why !== "" }),
      h("p.quiet", { role: "status" }, why),
    ),
  );
}
