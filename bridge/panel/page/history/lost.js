// Work that a crash, or "Don't save", took: a list to tick and bring back, or to dismiss.

/** @import { LostClip, LostItem } from "../../api" */
import { lost } from "../daemon/readings.js";
import { liveAnswers } from "../now/bar.js";
import { button, card, option, textField } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { propose } from "../ui/plan.js";
import { capitalised, count, dotted, setName, when } from "../ui/words.js";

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

/** @type {Record<NonNullable<LostItem["reason"]>, string>} */
const obstacles = {
  not_writable: "Live does not let Reprise put this back.",
  changed_since: "It has been changed since, so Reprise leaves it alone.",
  may_be_edit: "You may have set this since the Set was opened again, so Reprise leaves it alone.",
  not_comparable: "It is now automated, mapped to a macro or gone, so Reprise leaves it alone.",
  target_gone: "Its track is no longer there.",
  target_unproved: "Reprise cannot be sure where in the Set this belongs.",
  automated: "It is automated now, and setting it would override that.",
  frozen: "Its track is frozen. Unfreeze it in Live, and this can come back.",
  notes_unread: "Reprise never got to read its notes.",
  file_missing: "Its audio file is no longer where it was.",
  no_recipe: "Reprise cannot make its sounds again.",
  set_not_open: "",
};

/** How an item comes back, or why it cannot and what to do instead. @param {LostItem} item */
function prospect({ kind, comesBack, reason, advice = "" }) {
  if (!reason) return ways[comesBack];
  if (reason === "frozen" || reason === "set_not_open") return obstacles[reason];
  return `${obstacles[reason]} ${kind === "comparison" ? "Point out its tracks under Compare, and add the lost sounds again." : advice}`;
}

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
function titleOf({ kind, code, trackName, name }) {
  if (kind === "track") return `The track “${name}”`;
  if (kind === "comparison") return `The comparison “${name}”`;
  // A scene goes by the producer's name for it, and all else of the Set itself by Reprise's word.
  return trackName || code === "scene" ? dotted(trackName !== name && trackName, name) : capitalised(name);
}

/** @param {LostItem} item */
function itemView(item) {
  const { itemId, kind, clip, comesBack } = item;
  const values = item.old && (item.new ? `Was ${item.old}, now ${item.new}` : `Was ${item.old}`);
  return h(
    "li",
    { key: itemId },
    option("checkbox", itemId, isTicked(item), () => ticked.set(itemId, !isTicked(item)), [
      h(
        "span.grow",
        {},
        h("b", {}, titleOf(item)),
        kind === "value" && h("small", {}, values),
        h("small", { class: comesBack === "by_hand" && "obstacle" }, prospect(item)),
      ),
      clip?.notes?.length ? pianoRoll(clip) : null,
    ]),
  );
}

/** Work can be left from several closings, and of several Sets. @param {LostItem} item */
const closingOf = ({ setPath, lastSeenAt }) => `${lastSeenAt} ${setPath}`;

/** @param {LostItem[]} items All that one closing took. */
function closingView(items) {
  const [first] = items;
  if (!first) return null;
  const how = first.liveStop === "crashed" ? "when Live crashed" : "when the Set was closed";
  const next =
    first.reason === "set_not_open" || !liveAnswers()
      ? "Open that Set in Live to bring it back, or save it as MIDI files."
      : "Nothing that you have made since is overwritten.";
  return [
    h("p.quiet", {}, `${setName(first.setPath)}, ${when(first.lastSeenAt)}: this was not saved ${how}. ${next}`),
    h("ul.lost", {}, items.map(itemView)),
  ];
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
  const shown = all.slice(0, form.rows);
  return card(
    "Lost work",
    Array.from(new Set(shown.map(closingOf)), (closing) => closingView(shown.filter((item) => closingOf(item) === closing))),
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
