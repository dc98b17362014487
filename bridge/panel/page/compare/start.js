// Starting a comparison from the clip that is selected in Live.

/** @import { SelectedPart } from "../../api" */
import { orientation, tracks } from "../daemon/readings.js";
import { liveAnswers } from "../now/bar.js";
import { button, card, empty, unread } from "../ui/controls.js";
import { focusSoon, h } from "../ui/dom.js";
import { propose } from "../ui/plan.js";
import { count } from "../ui/words.js";
import { choose, learn } from "./chosen.js";
import { pickedSounds, soundsView, takeSounds } from "./sounds.js";

/** @typedef {{trackId: string, trackName: string, clipId: string, clipName: string | null}} MidiPart */

/**
 * Live's Clip View can stay on a clip after another track is selected, and then the clip's own track is the one to copy.
 * @param {SelectedPart | null} selected @returns {MidiPart | null}
 */
function midiPart(selected) {
  if (!selected?.clipId) return null;
  const { trackId, trackName, trackKind, clipId, clipName, clipTrackId } = selected;
  const track =
    clipTrackId === trackId
      ? { trackId, name: trackName, kind: trackKind }
      : tracks.get()?.find((each) => each.trackId === clipTrackId);
  return track?.kind === "midi" ? { trackId: track.trackId, trackName: track.name, clipId, clipName } : null;
}

/** @param {MidiPart} part @param {() => void} started */
async function start({ trackId, trackName, clipId }, started) {
  const candidates = pickedSounds();
  const name = `${Array.from(trackName).slice(0, 150).join("")} ${candidates.length ? "sounds" : "copy"}`;
  let putBack = () => {};
  const reply = await propose("Start", "prepare_instrument_comparison", { trackId, clipId, name, candidates }, () => {
    putBack = takeSounds();
    started();
  });
  if (!reply) return putBack();
  learn(reply.comparison);
  choose(reply.comparison?.comparisonId ?? "");
  focusSoon(".pad");
}

/** @param {() => void} started */
function form(started) {
  if (!liveAnswers())
    return empty("Waiting for Live", "Once Live is connected, select a MIDI clip in it to try other sounds on that part.");
  const seen = orientation.get();
  if (!seen) return unread(orientation);
  const part = midiPart(seen.selected);
  if (!part) {
    return empty(
      "Select a MIDI clip in Live",
      "Reprise copies its track once for each sound you want to try. The original stays as it is.",
    );
  }
  const picked = pickedSounds().length;
  return [
    h("p.part", {}, "Selected in Live: ", h("b", {}, part.clipName || "an unnamed clip"), " on ", h("b", {}, part.trackName)),
    soundsView(),
    h(
      "div.row",
      {},
      button(picked ? `Compare with ${count(picked, "sound")}…` : "Compare with a plain copy…", () => start(part, started), {
        class: "primary",
      }),
    ),
  ];
}

/** @param {() => void} started */
export const startView = (started) => card("Start a comparison", form(started));
