// The top bar: Live's state, and Stop.

/** @import { LiveState } from "../../api" */
import { call, link, Refusal } from "../daemon/link.js";
import { live, readAgain } from "../daemon/readings.js";
import { silence } from "../listen/deck.js";
import { badge, button, keycap, note } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { causeOf, complain, explain, tell } from "../ui/notice.js";
import { dotted, sentence, when } from "../ui/words.js";

export const liveAnswers = () => link.presence === "here" && live.get()?.live === "connected";

/** The codes of the refusals that any press would meet now. */
export function outOfReach() {
  const ofLive = liveAnswers() ? [] : ["live_offline", "live_busy", "live_ambiguous"];
  return link.presence === "here" ? ofLive : ["daemon_unavailable", ...ofLive];
}

/** Silences this page first, which needs nobody's help. */
export async function stop() {
  silence();
  try {
    const { operation } = await call("stop", {});
    if (!operation || operation.outcome === "applied") tell("good", "Stopped. Nothing was undone.");
    else tell("warn", "Live has not confirmed the stop. If it still plays, stop it in Live.", "live_busy");
  } catch (error) {
    if (error instanceof Refusal && error.code === "live_offline") tell("plain", "This page is silent. Live is not connected.");
    else tell("bad", `${explain(error)} If Live still plays, stop it in Live.`, causeOf(error));
  }
  readAgain("live");
}

/** @param {LiveState | undefined} state */
function connection(state) {
  if (link.presence === "locked") return badge("bad", "Not connected");
  if (link.presence === "away") return badge("warn", "Reprise is away");
  if (!state) return badge("busy", "Connecting");
  if (state.live === "connected") return badge("good", "Live connected");
  return state.live === "busy" ? badge("warn", "Live is busy") : badge("plain", "Live is offline");
}

/** @param {LiveState} state */
function playback({ recording, playing, observedAt }) {
  if (!liveAnswers()) return observedAt && `Last seen ${when(observedAt)}`;
  if (recording && playing) return "Recording";
  return playing ? "Playing" : "Stopped";
}

/** @param {string} label @param {string | null | false | undefined} value @param {string | null} [title] */
const readout = (label, value, title) => h("div", {}, h("dt", {}, label), h("dd", { title }, value || "–"));

export function barView() {
  const state = live.get();
  const seen = state?.setPath !== null && state?.setPath !== undefined;
  return h(
    "header.bar",
    {},
    h("div.identity", {}, h("h1", {}, "Reprise"), h("div", { role: "status" }, connection(state))),
    h(
      "dl.readouts",
      {},
      readout(dotted("Set", state?.label), seen && (state.setName || "Not saved yet"), state?.setPath),
      readout("Tempo", state?.tempoBpm ? `${Number(state.tempoBpm.toFixed(2))} BPM` : null),
      readout("Playback", state && playback(state)),
    ),
    button(
      [
        h("span.square", { "aria-hidden": "true" }),
        h("span", {}, h("b", {}, "Stop"), h("small", {}, "Undoes nothing")),
        keycap("S"),
      ],
      stop,
      {
        class: "stop",
        "aria-keyshortcuts": "S",
      },
    ),
  );
}

/** Says what keeps Live out of reach, and offers the choice when several are running. */
export function liveTroubleView() {
  const state = live.get();
  if (!state) return live.trouble && note("bad", live.trouble);
  if (state.storage) return note("bad", sentence(state.storage.message));
  if (state.instances.length > 1 && !state.instances.some((each) => each.inUse)) {
    const choices = state.instances.map(({ pid, setPath }) =>
      button(`Use ${setPath.split(/[\\/]/).at(-1) || `the unsaved Set (${pid})`}`, () =>
        call("use_live", { pid }).then(() => readAgain(), complain),
      ),
    );
    return note("warn", "More than one Live is running. Which one is this for?", h("div.row", {}, choices));
  }
  if (state.live === "busy") return note("warn", "Live is not answering. If a dialog is open in Live, close it.");
  if (state.live === "connected") return state.reason && note("warn", sentence(state.reason));
  return note(
    "plain",
    state.instances.length && state.reason
      ? sentence(state.reason)
      : "Open Live, with Reprise chosen as a control surface in its settings. Listening, blind tests and history work without it.",
  );
}
