// One trial of a blind test. The page is never told the shuffle or the score, and
// draws nothing that comes from a sample's sound.

/** @import { BlindTest, BlindTestReply, BlindTrial } from "../../api" */
/** @import { Programme } from "../listen/deck.js" */
import { call, Refusal } from "../daemon/link.js";
import { blind, readAgain } from "../daemon/readings.js";
import { heard, loading, pause, play } from "../listen/deck.js";
import { liveIsPlayingView } from "../listen/takes.js";
import { button, card, note, pad, progressBar } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { focusSoon, h, redraw } from "../ui/dom.js";
import { clearTrouble, complain, tell } from "../ui/notice.js";

const unknownLabel = "X";

/** The samples that have been played. An id belongs to one trial. @type {Set<string>} */
const played = new Set();

/** The daemon has matched the levels already. @param {BlindTrial} trial @returns {Programme} */
export const trialProgramme = ({ samples }) => ({ loop: true, sounds: samples.map(({ audioId }) => ({ audioId, gainDb: 0 })) });

/** The trial whose vote got no reply. @type {{blindTestId: string, trial: number} | null} */
let lostVote = null;

/** Says what became of such a vote, once the test has been read again. @param {BlindTest | null} test */
export function weighLostVote(test) {
  if (!lostVote) return;
  const { blindTestId, trial } = lostVote;
  lostVote = null;
  clearTrouble();
  if (test?.blindTestId === blindTestId && test.trial?.number === trial)
    tell("warn", `Your answer to trial ${trial} was not counted. Answer it again.`);
  else tell("good", `Your answer to trial ${trial} was counted.`);
}

/** Shows what a call made of the test. @param {Promise<BlindTestReply>} reply @param {typeof lostVote} [vote] */
export async function advance(reply, vote = null) {
  clearTrouble();
  try {
    const { blindTest } = await reply;
    blind.put(blindTest?.status === "running" ? blindTest : null);
    focusSoon(blindTest?.status === "running" ? ".pad" : "#tab-blind");
  } catch (error) {
    if (vote && error instanceof Refusal && error.code === "daemon_unavailable") {
      lostVote = vote;
      blind.value = undefined;
      tell("warn", "Your answer may not have been counted. This page will say so once Reprise is back.");
    } else complain(error);
  }
  readAgain("blind");
}

/** @param {string} blindTestId */
async function abandon(blindTestId) {
  const body = () => h("p", {}, "Its score is never shown, so that stopping early cannot flatter a result.");
  if (await ask({ title: "Give up this test?", body, yes: "Give up" })) advance(call("abandon_blind_test", { blindTestId }));
}

/** @param {BlindTest} test @param {BlindTrial} trial */
export function trialView({ blindTestId, mode, trials, canConvince }, trial) {
  const { number, samples } = trial;
  const programme = trialProgramme(trial);
  const on = heard(programme);
  const pads = samples.map(({ label, audioId }, index) => {
    const idle = played.has(audioId) ? "Heard" : "Play";
    const state = (on === index && "Playing") || (loading(programme) === index ? "Loading…" : idle);
    const listen = async () => {
      if (await play(programme, index)) played.add(audioId);
      redraw();
    };
    return h("li", {}, pad({ mark: label, shortcut: index + 1, lit: on === index, state }, listen));
  });
  // Waiting for all to be heard also keeps a double click from answering the next trial.
  const disabled = !samples.every(({ audioId }) => played.has(audioId));
  /** @param {string} label @param {string} choice */
  const vote = (label, choice) =>
    button(
      label,
      () => advance(call("vote_blind_test", { blindTestId, trial: number, choice }), { blindTestId, trial: number }),
      { disabled },
    );
  const abx = mode === "abx";
  const answers = samples
    .filter(({ label }) => !abx || label !== unknownLabel)
    .map(({ label }) => vote(abx ? `X is ${label}` : `I prefer ${label}`, label));
  return card(
    "Blind test",
    h("h3.question", { role: "status" }, `Trial ${number} of ${trials}: ${abx ? "which one is X?" : "which do you prefer?"}`),
    progressBar("Trials answered", number - 1, trials),
    h("p.quiet", {}, "Play each one, then answer. The score stays hidden until the end."),
    !canConvince && note("warn", "With so few trials, no score can be good evidence."),
    h("ul.pads.blind", { "aria-label": "Samples" }, pads),
    // Each answer stands under its pad, so the one that has no pad gets a row of its own.
    h(
      "div.stack",
      { role: "group", "aria-label": "Your answer" },
      h("div.answers", {}, answers),
      !abx && h("div.answers", {}, vote("No preference", "none")),
    ),
    h(
      "div.row.end",
      {},
      button("Pause", () => pause(programme), { disabled: on === null }),
      button("Give up…", () => abandon(blindTestId)),
    ),
    liveIsPlayingView(),
  );
}
