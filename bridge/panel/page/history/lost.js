// Work that a crash, or "Don't save", took: a list to tick and bring back, or to dismiss.

/** @import { LostClip, LostItem } from "../../api" */
import { lost } from "../daemon/readings.js";
import { liveAnswers } from "../now/bar.js";
import { button, card, option, textField } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { propose } from "../ui/plan.js";
import { count, dotted, sentence, setName, when } from "../ui/words.js";

const rowsAtFirst = 40;
const roll = { width: 120, height: 40, leastPitches: 12 };

/** What the producer has ticked or unticked. @type {Map<string, boolean>} */
const ticked = new Map();
/** `folder` is null until the producer asks for files. @type {{rows: number, folder: string | null}} */
const form = { rows: rowsAtFirst, folder: null };

/** @type {Record<LostItem["comesBack"], string>} */
const ways = {
  in_place: "Comes back in its slot",
  beside: "Comes back on a muted track beside what is there",
  new_track: "Comes back as a new track",
  value: "",
  rebuilt: "Comes back with its sounds, remarks and votes",
  by_hand: "",
};

/** Work that was closed unsaved may have been meant to go, so only a crash's is ticked to begin with. @param {LostItem} item */
const isTicked = ({ itemId, liveStop }) => ticked.get(itemId) ?? liveStop === "crashed";

/** @param {LostClip} clip */
function pianoRoll({ notes = [], lengthBeats, noteCount }) {
  const pitches = notes.map(({ pitch }) => pitch);
  const [low, high] = [Math.min(...pitches), Math.max(...pitches)];
  const rows = Math.max(roll.leastPitches, high - low + 1);
  const [beat, row] = [roll.width / Math.max(1, lengthBeats), roll.height / rows];
  const top = (high + low + rows - 1) / 2;
  return h(
    "svg.roll",
    { viewBox: `0 0 ${roll.width} ${roll.height}`, role: "img", "aria-label": count(noteCount, "note") },
    notes.map(({ pitch, start, duration }) =>
      h("rect", {
        x: start * beat,
        y: (top - pitch) * row,
        width: Math.max(1, duration * beat - 0.5),
        height: Math.max(1.5, row),
      }),
    ),
  );
}

/** @param {LostItem} item */
function itemView(item) {
  const { itemId, kind, trackName, name, clip, comesBack } = item;
  const values = item.old && item.new && `Was ${item.old}, now ${item.new}`;
  return h(
    "li",
    { key: itemId },
    option("checkbox", itemId, isTicked(item), () => ticked.set(itemId, !isTicked(item)), [
      h(
        "span.grow",
        {},
        h("b", {}, dotted(kind !== "track" && trackName, name)),
        h("small", {}, dotted(kind === "value" && values, comesBack === "by_hand" ? sentence(item.message) : ways[comesBack])),
      ),
      clip?.notes?.length ? pianoRoll(clip) : null,
    ]),
  );
}

/** @param {string[]} items */
const filesView = (items) =>
  h(
    "form.row",
    { onsubmit: () => propose("Save files", "recover_work", { items, directory: form.folder ?? "" }) },
    textField("Folder on the computer that runs Live", form.folder ?? "", (folder) => Object.assign(form, { folder })),
    h("button", { type: "submit", disabled: !form.folder?.trim() || !items.length }, "Save files…"),
  );

export function lostView() {
  const all = lost.get()?.items ?? [];
  const [first] = all;
  if (!first) return null;
  const picked = all.filter(isTicked);
  const items = picked.map(({ itemId }) => itemId);
  const returning = picked.filter(({ comesBack }) => comesBack !== "by_hand").map(({ itemId }) => itemId);
  const tickAll = () => all.map(({ itemId }) => ticked.set(itemId, picked.length < all.length));
  const askForFiles = () => {
    form.folder = form.folder === null ? first.setPath.replace(/[^\\/]+$/, "Recovered") : null;
  };
  const how = first.liveStop === "crashed" ? "when Live crashed" : "when the Set was closed";
  return card(
    "Lost work",
    h(
      "p.quiet",
      {},
      `${setName(first.setPath)}, ${when(first.lastSeenAt)}: this was not saved ${how}. `,
      liveAnswers() ? "Nothing that you have made since is overwritten." : "Open the Set in Live to bring it back.",
    ),
    h("ul.lost", {}, all.slice(0, form.rows).map(itemView)),
    all.length > form.rows && button(`Show all ${all.length}`, () => Object.assign(form, { rows: all.length })),
    h(
      "div.row",
      {},
      button(
        returning.length ? `Bring back ${returning.length} of ${all.length}…` : "Bring back…",
        () => propose("Bring back", "recover_work", { items: returning }),
        { class: "primary", disabled: !returning.length || !liveAnswers() },
      ),
      button("Save as MIDI files", askForFiles, { "aria-expanded": String(form.folder !== null) }),
      button("Dismiss…", () => propose("Dismiss for good", "recover_work", { items, dismiss: true }), {
        disabled: !items.length,
      }),
      all.length > 1 && button(picked.length < all.length ? "Tick all" : "Tick none", tickAll),
    ),
    form.folder !== null && filesView(items),
  );
}
