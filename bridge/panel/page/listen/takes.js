// A comparison's takes, played together at one loudness.

/** @import { Comparison, Take } from "../../api" */
/** @import { Programme } from "./deck.js" */
import { chooserView, nameOf } from "../compare/chosen.js";
import { matchLevels } from "../compare/view.js";
import { live } from "../daemon/readings.js";
import { liveAnswers } from "../now/bar.js";
import { button, card, empty, note, pad } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { dotted, level } from "../ui/words.js";
import { heard, loading, play, position, silence } from "./deck.js";
import { graphsView } from "./graphs.js";

/** The letter whose graphs are shown. */
let shown = "";

/** @param {Comparison | undefined} comparison */
export const playableTakes = (comparison) =>
  comparison?.takes.filter(({ audioId, integratedLufs }) => audioId && integratedLufs !== null) ?? [];

/** Turns each take down to the quietest, whatever has become of the faders in Live. @param {Take[]} takes @returns {Programme} */
export function programmeOf(takes) {
  const quietest = Math.min(...takes.map(({ integratedLufs }) => integratedLufs ?? 0));
  return {
    loop: true,
    sounds: takes.map(({ audioId = "", integratedLufs }) => ({ audioId, gainDb: quietest - (integratedLufs ?? 0) })),
  };
}

/** @param {Comparison | undefined} comparison */
export const noTakesView = (comparison) =>
  empty(
    "No takes yet",
    comparison
      ? "Matching levels records each sound alone. Those takes then play here, even with Live closed."
      : "Start a comparison and match its levels. That records a take of each sound.",
    comparison?.status === "attached" && liveAnswers() && button("Match levels…", () => matchLevels(comparison)),
  );

export const liveIsPlayingView = () =>
  liveAnswers() && live.get()?.playing && note("warn", "Live is playing too. Press Stop first, so that you hear only this page.");

/** @param {Comparison | undefined} comparison */
export function takesView(comparison) {
  const takes = playableTakes(comparison);
  if (!comparison || !takes.length) return card("Takes", chooserView(), noTakesView(comparison));
  const programme = programmeOf(takes);
  const on = heard(programme);
  const current = Math.max(
    0,
    takes.findIndex(({ letter }) => letter === shown),
  );
  const pads = takes.map(({ letter }, index) => {
    const face = {
      mark: letter,
      shortcut: index + 1,
      lit: on === index,
      state: (on === index && "Playing") || (loading(programme) === index ? "Loading…" : "Play"),
      title: nameOf(comparison, letter),
      detail: `Trim ${level(programme.sounds[index]?.gainDb, "dB")}`,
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
      button("Pause", silence, { disabled: on === null }),
    ),
    h("ul.pads.compact", { "aria-label": "Takes" }, pads),
    take?.retained && [
      h("h3", {}, `${take.letter} as it was recorded`),
      graphsView({ path: take.retained.path }, position(programme), (to) => play(programme, current, to)),
    ],
    comparison.levels?.state === "stale" &&
      note("warn", "The sounds have changed in Live since these takes. Match levels again for new ones."),
    liveIsPlayingView(),
  );
}
