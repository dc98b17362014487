// Starting a comparison from what is selected in Live.

/** @import { SelectedPart } from "../../api" */
import { orientation, tracks } from "../daemon/readings.js";
import { liveAnswers } from "../now/bar.js";
import { button, card, empty, unread } from "../ui/controls.js";
import { catchFocus, h } from "../ui/dom.js";
import { propose } from "../ui/plan.js";
import { count } from "../ui/words.js";
import { choose, learn } from "./chosen.js";
import { closeDrawer } from "./drawer.js";
import { pickedSounds, soundsView, withPickedSounds } from "./sounds.js";

/** @typedef {{trackId: string, trackName: string, audio: boolean, clipId?: string, clipName: string | null}} Part */

/**
 * Live's Clip View can stay on a clip after another track is selected, and then the clip's own track is the one to copy.
 * @param {SelectedPart | null} selected @returns {Part | null}
 */
function partOf(selected) {
  if (!selected) return null;
  const { trackId, trackName, trackKind, clipId, clipName, clipTrackId } = selected;
  const track =
    !clipId || clipTrackId === trackId
      ? { trackId, name: trackName, kind: trackKind }
      : tracks.get()?.find((each) => each.trackId === clipTrackId);
  if (track?.kind !== "midi" && track?.kind !== "audio") return null;
  return { trackId: track.trackId, trackName: track.name, audio: track.kind === "audio", clipId: clipId ?? undefined, clipName };
}

/** @param {Part} part */
async function start({ trackId, trackName, clipId }) {
  const candidates = pickedSounds();
  const name = `${Array.from(trackName).slice(0, 150).join("")} ${candidates.length ? "sounds" : "copy"}`;
  const reply = await withPickedSounds(closeDrawer, (agreed) =>
    propose("Start", "prepare_instrument_comparison", { trackId, clipId, name, candidates }, { agreed }),
  );
  if (!reply) return;
  learn(reply.comparison);
  choose(reply.comparison?.comparisonId ?? "");
  catchFocus(".pad");
}

function form() {
  if (!liveAnswers()) return empty("Waiting for Live", "Once Live is connected, select a track in it to try other sounds there.");
  const seen = orientation.get();
  if (!seen) return unread(orientation);
  const part = partOf(seen.selected);
  if (!part) {
    return empty(
      "Select a MIDI or audio track in Live",
      "Reprise copies it once for each sound or effect that you want to try. The original stays as it is.",
    );
  }
  const picker = soundsView({ effectsOnly: part.audio });
  const picked = pickedSounds().length;
  const label = picked ? `Compare with ${count(picked, "sound")}…` : "Compare with a plain copy…";
  return [
    h(
      "p.part",
      {},
      "Selected in Live: ",
      part.clipId && [h("b", {}, part.clipName || "an unnamed clip"), " on "],
      h("b", {}, part.trackName),
    ),
    picker,
    h(
      "div.row",
      {},
      button(label, () => start(part), { class: "primary" }),
    ),
  ];
}

export const startView = () => card("Start a comparison", form());
