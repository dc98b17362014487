// Recordings of Live's output: making, following, hearing and saving them.

/** @import { Capture } from "../../api" */
/** @import { Tone } from "../ui/controls.js" */
/** @import { Programme } from "./deck.js" */
import { chosenSection, sectionView } from "../compare/section.js";
import { captures, readOlder } from "../daemon/readings.js";
import { liveAnswers } from "../now/bar.js";
import { badge, button, card, choiceField, empty, note, progressBar, textField, unread } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { complain } from "../ui/notice.js";
import { propose } from "../ui/plan.js";
import { count, dotted, duration, sentence, when } from "../ui/words.js";
import { fetchAudio, heard, loading, pause, play, position } from "./deck.js";
import { graphsView } from "./graphs.js";

const followMs = 300;

/** @type {Record<Capture["status"], [Tone, string]>} */
const statuses = {
  recording: ["busy", "Recording"],
  stopping: ["busy", "Stopping"],
  finalizing: ["busy", "Checking the file"],
  complete: ["good", "Complete"],
  partial: ["warn", "Shorter than asked"],
  unverified: ["warn", "Not readable yet"],
  interrupted: ["warn", "Interrupted"],
  cancelled: ["plain", "Cancelled"],
  failed: ["bad", "Failed"],
};

const form = { name: "", beats: "16" };
/** The capture whose graphs are shown; by default the newest with audio. */
let opened = "";
let following = 0;

/** @param {Capture} capture @returns {Programme} */
export const captureProgramme = ({ audioId = "" }) => ({ loop: false, sounds: [{ audioId, gainDb: 0 }] });

/** @param {Capture} capture */
const underWay = ({ status }) => statuses[status][0] === "busy";

/** @param {Capture} capture */
async function download({ audioId = "", name }) {
  const url = URL.createObjectURL(await fetchAudio(audioId));
  const file = `${name.replace(/[\p{C}<>:"/\\|?*]/gu, "_").replace(/^[. ]+/, "") || "capture"}.wav`;
  Object.assign(document.createElement("a"), { href: url, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** @param {Capture[]} all */
function recordView(all) {
  let number = all.length + 1;
  while (all.some(({ name }) => name === `Capture ${number}`)) number++;
  const suggestion = `Capture ${number}`;
  const record = async () => {
    const input = {
      name: form.name.trim() || suggestion,
      beats: Number(form.beats),
      sectionId: chosenSection()?.sectionId,
      disarmOthers: true,
    };
    if (!(await propose("Record", "capture_live_audio", input, { done: "The recording has begun" }))) return;
    if (form.name.trim() === input.name) form.name = "";
    opened = "";
    redraw();
  };
  return h(
    "form.row",
    { onsubmit: record },
    textField("Name", form.name, (name) => Object.assign(form, { name }), { maxlength: 200, placeholder: suggestion }),
    choiceField(
      "Length",
      form.beats,
      [4, 8, 16, 32, 64, 128, 256].map((beats) => [String(beats), count(beats, "beat")]),
      (beats) => Object.assign(form, { beats }),
    ),
    sectionView("What is playing"),
    h("button", { type: "submit" }, "Record Live’s output…"),
  );
}

/** @param {Capture} capture @param {boolean} open */
function captureView(capture, open) {
  const { captureId, name, audioId, durationSeconds, remainingSeconds, leftovers = [] } = capture;
  const untidy = [...capture.cleanupErrors, ...leftovers];
  const programme = captureProgramme(capture);
  const active = heard(programme) !== null || loading(programme) !== null;
  const show = () => {
    opened = captureId;
  };
  const toggle = () => {
    show();
    if (active) pause(programme);
    else play(programme, 0);
  };
  /** @param {string} verb @param {() => unknown} action @param {string} [kind] */
  const act = (verb, action, kind) => button(verb, action, { class: kind, "aria-label": `${verb.replace("…", "")}: ${name}` });
  const cancel = (/** @type {string} */ verb) => () => propose(verb, "finish_live_audio_capture", { captureId, cancel: true });
  const finish = () => propose("Finish", "finish_live_audio_capture", { captureId });
  const removeTrack = () => propose("Remove the track", "finish_live_audio_capture", { captureId, removeTrack: true });
  const sounds = capture.heard.map(({ sound }) => sound).join(", ");
  const length = duration(capture.measuredSeconds ?? durationSeconds);
  return h(
    "li.entry",
    { key: captureId },
    h(
      "div.row",
      {},
      h(
        "div.grow",
        {},
        h("h3", {}, name),
        h(
          "p.quiet",
          {},
          badge(...statuses[capture.status]),
          dotted(length, capture.section, capture.source, sounds, when(capture.startedAt)),
        ),
      ),
      audioId && !open && act("Details", show),
      audioId && act(active ? "Pause" : "Play", toggle, open ? "primary" : undefined),
      audioId && act("Download", () => download(capture).catch(complain)),
      capture.status === "recording" && act("End now…", cancel("End recording")),
      !capture.released && !underWay(capture) && untidy.length === 0 && act("Finish…", finish),
      audioId && capture.trackId && liveAnswers() && act("Remove its track…", removeTrack),
    ),
    underWay(capture) && progressBar(`Recording ${name}`, durationSeconds - (remainingSeconds ?? 0), durationSeconds),
    capture.message && h("p.quiet", {}, sentence(capture.message)),
    capture.pruned && h("p.quiet", {}, "Reprise’s copy was removed to save space. The track in Live was not touched."),
    untidy.length > 0 && note("warn", untidy.map(sentence).join(" "), act("Tidy up…", cancel("Tidy up"))),
    open && graphsView({ captureId }, position(programme), (to) => play(programme, 0, to)),
  );
}

export function capturesView() {
  const known = captures.get();
  if (!known) return card("Captures", unread(captures));
  const { items, more } = known;
  if (!following && items.some(underWay)) {
    following = setTimeout(() => {
      following = 0;
      captures.expire();
    }, followMs);
  }
  const audible = items.filter(({ audioId }) => audioId);
  const open = audible.find(({ captureId }) => captureId === opened) ?? audible[0];
  return card(
    "Captures",
    liveAnswers() && recordView(items),
    items.length
      ? h(
          "ul.entries",
          {},
          items.map((capture) => captureView(capture, capture === open)),
        )
      : empty(
          "No captures yet",
          "While Live plays, record its output. Reprise keeps a copy that you can hear and save with Live closed.",
        ),
    more && button("Show older", () => readOlder("captures")),
  );
}
