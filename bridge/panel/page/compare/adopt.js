// Carrying on a comparison whose tracks cannot be proved. A likeness binds
// nothing: the producer says which track is which.

/** @import { Comparison, LikelyTrack, Part, Side } from "../../api" */
import { button, card, option } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { propose } from "../ui/plan.js";
import { choose, learn, sidesOf } from "./chosen.js";

/** The track picked for each side of each comparison. @type {Map<string, string>} */
const picks = new Map();

/** @param {Side} side @returns {LikelyTrack[]} */
function offers({ likelyTracks, trackId, clipId, name }) {
  if (likelyTracks.length || !trackId) return likelyTracks;
  return [{ trackId, clipId, name, evidence: ["the same track as before"] }];
}

/** A lone offer is picked already; among several, nothing is. @param {string} comparisonId @param {Side} side @returns {Part | null} */
function pickFor(comparisonId, side) {
  const usable = offers(side).filter(({ clipId }) => clipId);
  const track = usable.length === 1 ? usable[0] : usable.find(({ trackId }) => trackId === picks.get(comparisonId + side.letter));
  return track?.clipId ? { trackId: track.trackId, clipId: track.clipId } : null;
}

/** @param {string} comparisonId @param {Side} side */
function choicesView(comparisonId, side) {
  const key = comparisonId + side.letter;
  const picked = pickFor(comparisonId, side)?.trackId;
  const choices = offers(side).map(({ trackId, clipId, name, evidence }) =>
    clipId
      ? option("radio", key, trackId === picked, () => picks.set(key, trackId), [
          h("b", {}, name),
          h("small", {}, evidence.join(", ")),
        ])
      : h("p.quiet", {}, `${name} looks like it, but has no clip with this part.`),
  );
  return h(
    "fieldset",
    { key },
    h("legend", {}, `${side.letter} was “${side.name}”`),
    choices.length ? choices : h("p.quiet", {}, "No track in this Set looks like it. It will be left out."),
  );
}

/** @param {Comparison} comparison */
export function adoptView(comparison) {
  const { comparisonId } = comparison;
  const sides = sidesOf(comparison);
  const [original, ...others] = sides.map((side) => pickFor(comparisonId, side));
  const alternatives = others.filter((part) => part !== null);
  const undecided = sides.some((side) => offers(side).some(({ clipId }) => clipId) && !pickFor(comparisonId, side));
  const adopt = async () => {
    const reply =
      original &&
      (await propose("Use these tracks", "adopt_instrument_comparison", { original, alternatives, replaces: comparisonId }));
    if (!reply) return;
    learn(reply.comparison);
    choose(reply.comparison?.comparisonId ?? "");
  };
  return card(
    "Are these the tracks?",
    h(
      "p.quiet",
      {},
      "Reprise does not guess. Check each one to carry on with your letters and remarks. Nothing you hear will change.",
    ),
    h(
      "div.columns",
      {},
      sides.map((side) => choicesView(comparisonId, side)),
    ),
    h(
      "div.row",
      {},
      button("Use these tracks…", adopt, { class: "primary", disabled: !original || !alternatives.length || undecided }),
    ),
  );
}
