// The Blind test view: the terms before a test, and the results after it.

/** @import { BlindResult, Comparison } from "../../api" */
import { choose, chooserView, chosen } from "../compare/chosen.js";
import { call } from "../daemon/link.js";
import { blind, comparisons } from "../daemon/readings.js";
import { playOnly } from "../listen/deck.js";
import { lettersOut, noTakesView, playableTakes } from "../listen/takes.js";
import { button, card, choiceField, note, option, progressBar, unread } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count, dotted, when } from "../ui/words.js";
import { advance, trialProgramme, trialView, weighLostVote } from "./trial.js";

const terms = { mode: /** @type {BlindResult["mode"]} */ ("preference"), trials: "10", starting: false };
/** Takes that the producer has put in or left out. @type {Map<string, boolean>} */
const ticked = new Map();

/** @param {Comparison} comparison */
function termsView(comparison) {
  const { comparisonId, original, alternatives } = comparison;
  const takes = playableTakes(comparison);
  const fit = takes.filter(({ outdated }) => outdated !== "sound");
  const out = lettersOut(comparison);
  const unfit = [original, ...alternatives].filter(
    (side) =>
      side.state === "ready" && !side.missing && !out.includes(side.letter) && !fit.some(({ letter }) => letter === side.letter),
  );
  const letters = fit.map(({ letter }) => letter).filter((letter) => ticked.get(comparisonId + letter) ?? !out.includes(letter));
  const abx = terms.mode === "abx";
  const ready = abx ? letters.length === 2 : letters.length >= 2;
  const start = async () => {
    terms.starting = true;
    await advance(call("start_blind_test", { comparisonId, mode: terms.mode, letters, trials: Number(terms.trials) }));
    terms.starting = false;
  };
  /** @param {typeof terms.mode} mode @param {string} title @param {string} detail */
  const kind = (mode, title, detail) =>
    option("radio", "mode", terms.mode === mode, () => Object.assign(terms, { mode }), [
      h("b", {}, title),
      h("small", {}, detail),
    ]);
  const entrants = fit.map(({ letter, sound }) => {
    const included = letters.includes(letter);
    const label = dotted(letter, sound);
    return option("checkbox", letter, included, () => ticked.set(comparisonId + letter, !included), label);
  });
  return [
    h("p.quiet", {}, "The takes play here, shuffled and equally loud, because Live’s mixer would show which track is on."),
    h(
      "div.columns",
      {},
      h(
        "fieldset",
        {},
        h("legend", {}, "Question"),
        kind("preference", "Which do I prefer?", "Vote for one in each trial, or for none"),
        kind("abx", "Can I tell them apart?", "ABX, for two finalists: say which of them X is"),
      ),
      h("fieldset", {}, h("legend", {}, "Sounds"), entrants),
    ),
    h(
      "div.row",
      {},
      choiceField(
        "Fixed in advance",
        terms.trials,
        [6, 8, 10, 12, 16, 20].map((trials) => [String(trials), count(trials, "trial")]),
        (trials) => Object.assign(terms, { trials }),
      ),
      button("Start the test", start, { class: "primary", disabled: !ready || terms.starting }),
    ),
    unfit.length > 0 &&
      note(
        "warn",
        `Left out, with no take of the sound as it is now: ${unfit.map(({ letter, name }) => dotted(letter, name)).join(", ")}. Match levels again to test them all.`,
      ),
    !ready && note("plain", abx ? "Tick exactly two sounds." : "Tick at least two sounds."),
  ];
}

/** @param {BlindResult} result */
function resultView({ blindTestId, mode, letters, sounds, trials, votes, noPreference, correct, summary, finishedAt }) {
  /** @param {string} label @param {number} score */
  const row = (label, score) =>
    h("li", {}, h("span", {}, label), progressBar(label, score, trials), h("b", {}, `${score} of ${trials}`));
  const named = (/** @type {string} */ letter) => dotted(letter, sounds[letter] ?? "");
  const scores =
    mode === "abx"
      ? row("Right answers", correct ?? 0)
      : [...letters.map((letter) => row(named(letter), votes[letter] ?? 0)), row("No preference", noPreference)];
  return h(
    "li.entry",
    { key: blindTestId },
    h("p.verdict", {}, summary),
    h("ul.scores", {}, scores),
    h("p.quiet", {}, dotted(mode === "abx" ? `ABX of ${letters.map(named).join(" and ")}` : "Preference", when(finishedAt))),
  );
}

export function blindView() {
  const test = blind.get();
  if (test !== undefined) weighLostVote(test);
  playOnly(test?.trial ? [trialProgramme(test.trial)] : []);
  if (test?.trial) {
    choose(test.comparisonId); // so that its result is what shows next
    return trialView(test, test.trial);
  }
  if (test === undefined) return unread(blind);
  if (!comparisons.get()) return unread(comparisons);
  const comparison = chosen();
  const results = [...(comparison?.blindTests ?? [])].sort((a, b) => Date.parse(b.finishedAt) - Date.parse(a.finishedAt));
  return [
    comparison && results.length > 0 && card("Results", h("ul.entries", {}, results.map(resultView))),
    card(
      "New blind test",
      chooserView(),
      comparison && playableTakes(comparison).length > 1 ? termsView(comparison) : noTakesView(comparison),
    ),
  ];
}
