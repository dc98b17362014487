// One side of a comparison: its pad, and what is known and thought of it.

/** @import { AnnotateComparisonInput, Comparison, Remark, Side } from "../../api" */
import { call } from "../daemon/link.js";
import { liveAnswers } from "../now/bar.js";
import { button, note, pad, textField } from "../ui/controls.js";
import { focusSoon, h } from "../ui/dom.js";
import { complain } from "../ui/notice.js";
import { dotted, level, sentence, when } from "../ui/words.js";
import { learn } from "./chosen.js";
import { awaited, press } from "./press.js";

/** Remarks being written, by side. @type {Map<string, {text: string, saving: boolean}>} */
const drafts = new Map();

const unready = { loading: "Loading…", failed: "Did not load", not_started: "Not loaded yet", ready: "" };

/** @param {AnnotateComparisonInput} opinion */
async function annotate(opinion) {
  try {
    learn((await call("annotate_comparison", opinion)).comparison);
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

/** @param {Comparison} comparison @param {Side} side */
function padState(comparison, side) {
  if (comparison.status === "finished") return comparison.winner === side.letter ? "Winner" : "Not chosen";
  if (comparison.status !== "attached" || !liveAnswers()) return "Out of reach";
  if (side.missing) return "Track deleted";
  if (side.state !== "ready") return unready[side.state];
  if (comparison.selected === side.letter) return "On";
  if (awaited(comparison) === side.letter) return "Switching…";
  return side.mute === false ? "Not muted" : "Off";
}

/** @param {Remark} remark */
export const remarkView = ({ text, client, at }) =>
  h("blockquote", {}, h("p", {}, text), h("small", {}, dotted(client === "panel" ? "You" : client, when(at))));

/** @param {string} comparisonId @param {Side} side */
function opinionView(comparisonId, { letter, favourite, rejected }) {
  const id = `remark-${comparisonId}-${letter}`;
  const draft = drafts.get(id);
  const toggleDraft = () => {
    if (drafts.delete(id)) return;
    drafts.set(id, { text: "", saving: false });
    focusSoon(`#${CSS.escape(id)}`);
  };
  const save = async () => {
    if (!draft || draft.saving) return;
    draft.saving = true;
    if (!draft.text.trim() || (await annotate({ comparisonId, letter, remark: draft.text }))) {
      drafts.delete(id);
      focusSoon(`#${CSS.escape(id)}-open`);
    }
    draft.saving = false;
  };
  return [
    h(
      "div.opinions",
      {},
      button(favourite ? "★ Liked" : "☆ Like", () => annotate({ comparisonId, letter, favourite: !favourite }), {
        "aria-label": `Like ${letter}`,
        "aria-pressed": String(favourite),
      }),
      button(rejected ? "✕ Out" : "Reject", () => annotate({ comparisonId, letter, rejected: !rejected }), {
        "aria-label": `Reject ${letter}`,
        "aria-pressed": String(rejected),
      }),
      button("Remark", toggleDraft, {
        id: `${id}-open`,
        "aria-label": `Remark on ${letter}`,
        "aria-expanded": String(Boolean(draft)),
      }),
    ),
    draft &&
      h(
        "form.row",
        { onsubmit: save },
        textField(`Your remark on ${letter}`, draft.text, (text) => Object.assign(draft, { text }), { id, maxlength: 2000 }),
        h("button", { type: "submit" }, "Save"),
      ),
  ];
}

/** @param {Comparison} comparison @param {Side} side @param {number} index */
export function sideView(comparison, side, index) {
  const { comparisonId, status, selected, fairness } = comparison;
  const reachable = status === "attached" && liveAnswers();
  const face = {
    mark: side.letter,
    shortcut: index + 1,
    lit: reachable && selected === side.letter,
    state: padState(comparison, side),
    title: side.name,
    detail: dotted(
      index === 0 && "Original",
      side.preset !== side.name && side.preset,
      side.trimDb !== null && `Trim ${level(side.trimDb, "dB")}`,
    ),
  };
  const won = status === "finished" && comparison.winner === side.letter;
  return h(
    "li.side",
    { key: side.letter, "data-letter": side.letter, class: (won && "won") || (side.rejected && "rejected") },
    pad(face, () => press(comparisonId, side.letter), { disabled: !reachable || side.missing || side.state !== "ready" }),
    opinionView(comparisonId, side),
    side.reason && note("warn", sentence(side.reason)),
    fairness.filter(({ letter }) => letter === side.letter).map(({ message }) => note("warn", sentence(message))),
    side.remarks.map(remarkView),
  );
}
