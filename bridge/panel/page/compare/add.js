// Adding sounds to a comparison, and giving a pad another.

/** @import { Comparison, Side } from "../../api" */
import { tracks } from "../daemon/readings.js";
import { button, card } from "../ui/controls.js";
import { focusSoon, h } from "../ui/dom.js";
import { propose } from "../ui/plan.js";
import { count } from "../ui/words.js";
import { closeDrawer } from "./drawer.js";
import { pickedSounds, soundsView, withPickedSounds } from "./sounds.js";

/** @param {Side} side */
const isAudio = ({ trackId }) => tracks.get()?.find((each) => each.trackId === trackId)?.kind === "audio";

export function backToPads() {
  closeDrawer();
  focusSoon(".pad");
}

/** @param {Comparison} comparison */
export function addView({ comparisonId, original }) {
  const picker = soundsView({ effectsOnly: isAudio(original) });
  const candidates = pickedSounds();
  const add = () =>
    withPickedSounds(backToPads, (agreed) =>
      propose("Add", "add_comparison_candidates", { comparisonId, candidates }, { agreed }),
    );
  const label = candidates.length ? `Add ${count(candidates.length, "sound")}…` : "Pick a sound to add";
  return card("Add sounds", picker, h("div.row", {}, button(label, add, { class: "primary", disabled: !candidates.length })));
}

/** @param {Comparison} comparison @param {Side} side */
export function replaceView({ comparisonId }, side) {
  const picker = soundsView({ effectsOnly: isAudio(side), one: true });
  const [{ letter }, [sound]] = [side, pickedSounds()];
  const replace = () =>
    withPickedSounds(backToPads, (agreed) =>
      propose("Replace", "load_browser_item", { comparisonId, letter, ...sound }, { agreed, overwrite: [letter] }),
    );
  return card(
    `Another sound for ${letter}`,
    picker,
    h("div.row", {}, button(`Replace ${letter}’s sound…`, replace, { class: "primary", disabled: !sound })),
  );
}
