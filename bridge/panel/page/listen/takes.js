// A comparison's takes, played together at one loudness.

/** @import { Comparison } from "../../api" */
/** @import { Programme } from "./deck.js" */
import { chooserView, sideOf, sidesOf } from "../compare/chosen.js";
import { matchLevels } from "../compare/view.js";
import { live } from "../daemon/readings.js";
import { liveAnswers } from "../now/bar.js";
import { button, card, empty, note, pad } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { dotted, level } from "../ui/words.js";
import { heard, loading, pause, play, position } from "./deck.js";
import { graphsView } from "./graphs.js";

/** The letter whose graphs are shown. */
let shown = "";

/** How near to full scale a take may be turned up, in dB. */
const ceilingDb = -1;

/** @param {Comparison | undefined} comparison */
export const playableTakes = (comparison) =>
  comparison?.takes.filter(
    ({ letter, audioId, integratedLufs }) => audioId && integratedLufs !== null && !sideOf(comparison, letter)?.discarded,
  ) ?? [];

/** The letters of the sides that have been rejected or discarded. @param {Comparison | undefined} comparison */
export const lettersOut = (comparison) =>
  (comparison ? [comparison.original, ...comparison.alternatives] : [])
    .filter((side) => side.rejected || side.discarded)
    .map(({ letter }) => letter);

/**
 * Brings each take to the quietest of those still in the running, whatever has become of the faders in Live.
 * @param {Comparison | undefined} comparison
 * @returns {Programme}
 */
export function programmeOf(comparison) {
  const takes = playableTakes(comparison);
  const out = lettersOut(comparison);
  const running = takes.filter(({ letter }) => !out.includes(letter));
  const target = Math.min(...(running.length ? running : takes).map(({ integratedLufs }) => integratedLufs ?? 0));
  return {
    loop: true,
    sounds: takes.map(({ audioId = "", integratedLufs, truePeakDbtp }) => ({
      audioId,
      gainDb: Math.min(target - (integratedLufs ?? 0), Math.max(0, ceilingDb - (truePeakDbtp ?? 0))),
    })),
  };
}

/** @param {Comparison | undefined} comparison */
export const noTakesView = (comparison) =>
  empty(
    "No takes yet",
    comparison
      ? "Matching levels records a take of each sound. They then play here, even with Live closed."
      : "Start a comparison and match its levels. That records a take of each sound.",
    comparison?.status === "attached" && liveAnswers() && button("Match levels…", () => matchLevels(comparison)),
  );

export const liveIsPlayingView = () =>
  liveAnswers() && live.get()?.playing && note("warn", "Live is playing too. Press Stop first, so that you hear only this page.");

/** @param {Comparison | undefined} comparison */
export function takesView(comparison) {
  const takes = playableTakes(comparison);
  if (!comparison || !takes.length) return card("Takes", chooserView(), noTakesView(comparison));
  const programme = programmeOf(comparison);
  const on = heard(programme);
  const current = Math.max(
    0,
    takes.findIndex(({ letter }) => letter === shown),
  );
  const pads = takes.map(({ letter, sound, outdated }, index) => {
    const face = {
      mark: letter,
      shortcut: sidesOf(comparison).findIndex((side) => side.letter === letter) + 1,
      lit: on === index,
      state: (on === index && "Playing") || (loading(programme) === index ? "Loading…" : "Play"),
      title: sound,
      detail: dotted(`Trim ${level(programme.sounds[index]?.gainDb, "dB")}`, outdated === "sound" ? "changed in Live since" : ""),
    };
    const listen = () => {
      shown = letter;
      play(programme, index);
    };
    return h("li", { key: letter, "data-letter": letter }, pad(face, listen));
  });
  const take = takes[current];
  return card(
    "Takes",
    h(
      "div.row",
      {},
      h("p.quiet.grow", {}, dotted(comparison.name, "equally loud and in step, so switch as they play")),
      chooserView(),
      button("Pause", () => pause(programme), { disabled: on === null }),
    ),
    h("ul.pads.compact", { "aria-label": "Takes" }, pads),
    take?.retained && [
      h("h3", {}, `${take.letter} as it was recorded, before any trim`),
      graphsView({ path: take.retained.path }, position(programme), (to) => play(programme, current, to), -take.retainedTrimDb),
    ],
    comparison.levels?.state === "stale" &&
      note("warn", "The sounds have changed in Live since these takes. Match levels again for new ones."),
    liveIsPlayingView(),
  );
}
