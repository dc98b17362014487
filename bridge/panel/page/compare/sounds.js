// Searching Live's browser, and the sounds picked from it.

/** @import { BrowserItem, SearchBrowserOutput } from "../../api" */
import { call } from "../daemon/link.js";
import { button, note, option, textField } from "../ui/controls.js";
import { focusSoon, h, redraw } from "../ui/dom.js";
import { explain } from "../ui/notice.js";
import { count } from "../ui/words.js";

const mostAtOnce = 8;
const typingPauseMs = 200;
const indexingPauseMs = 1000;

/** @type {Partial<Record<string, string>>} */
const unsearched = {
  hot_swapping: "Leave Hot-Swap in Live to search the whole library.",
  skipped: "A folder is left out, because Live once crashed while listing it.",
};

/** @type {"instrument" | "effect"} */
let kind = "instrument";
let limitedToEffects = false;
let query = "";
let timer = 0;
/** @type {SearchBrowserOutput | null} */
let found = null;
let trouble = "";
/** @type {Map<string, BrowserItem>} */
const picks = new Map();

export const pickedSounds = () => Array.from(picks.values(), ({ browserPath }) => ({ browserPath }));

/**
 * Empties the picker once its plan is agreed to, and puts the picks back for another try if the work then fails.
 * @template T
 * @param {() => void} started @param {(agreed: () => void) => Promise<T | null>} proposal
 */
export async function withPickedSounds(started, proposal) {
  const taken = [...picks];
  const reply = await proposal(() => {
    picks.clear();
    type("");
    started();
  });
  if (!reply && picks.size === 0) for (const [key, item] of taken) picks.set(key, item);
  redraw();
  return reply;
}

/** @param {typeof kind} other */
function searchFor(other) {
  [kind, found] = [other, null];
  type(query);
}

/** @param {string} text */
function type(text) {
  query = text;
  clearTimeout(timer);
  if (text.trim()) timer = setTimeout(search, typingPauseMs);
  else [found, trouble] = [null, ""];
  redraw();
}

async function search() {
  const asked = kind + query;
  const answer = await call("search_browser", { query: query.trim(), kind, limit: 24 }).catch(explain);
  if (asked !== kind + query) return;
  [found, trouble] = typeof answer === "string" ? [null, answer] : [answer, ""];
  clearTimeout(timer);
  if (found?.noticeCode === "indexing") timer = setTimeout(search, indexingPauseMs);
  redraw();
}

/** @param {BrowserItem} item */
const titleOf = ({ name }) => name.replace(/\.(adv|adg|amxd|aupreset|vstpreset)\b/i, "");

/** @param {BrowserItem} item @param {boolean} one */
function soundView(item, one) {
  const key = JSON.stringify(item.browserPath);
  const picked = picks.has(key);
  const content = [
    h("span.tick", { "aria-hidden": "true" }, picked ? "✓" : "+"),
    h("span", {}, h("b", {}, titleOf(item)), h("small", {}, item.browserPath.slice(0, -1).join(" › "))),
  ];
  const toggle = () => {
    if (picks.delete(key)) return;
    if (one) picks.clear();
    picks.set(key, item);
  };
  const disabled = !picked && picks.size >= mostAtOnce;
  return h("li", { key }, button(content, toggle, { class: "sound", "aria-pressed": String(picked), disabled }));
}

/** @param {boolean} one */
function tally(one) {
  if (!found)
    return query.trim() ? "Searching…" : `Search Live’s library, and pick ${one ? "one" : `up to ${mostAtOnce} at a time`}.`;
  const { items, totalMatches, incomplete, noticeCode } = found;
  if (noticeCode === "indexing") return `${count(totalMatches, "sound")} so far. Still reading Live’s library…`;
  if (incomplete)
    return `${count(totalMatches, "sound")}. ${unsearched[noticeCode ?? ""] ?? "Part of Live’s library could not be searched."}`;
  if (totalMatches === 0) return "Nothing has that name. Try one shorter word, such as bass or pad.";
  return totalMatches > items.length
    ? `The best ${items.length} of ${totalMatches}. Add a word to narrow it.`
    : count(totalMatches, "sound");
}

/** @param {{effectsOnly?: boolean, one?: boolean}} [limits] */
export function soundsView({ effectsOnly = false, one = false } = {}) {
  if (effectsOnly !== limitedToEffects) {
    limitedToEffects = effectsOnly;
    picks.clear();
    query = "";
    searchFor(effectsOnly ? "effect" : "instrument");
  }
  if (one && picks.size > 1) picks.clear();
  const [label, placeholder] =
    kind === "effect" ? ["Search effects", "reverb, filter, delay…"] : ["Search sounds", "bass, pad, piano…"];
  const unpick = (/** @type {string} */ key) => {
    picks.delete(key);
    focusSoon("#sounds");
  };
  return [
    h(
      "div.row",
      {},
      textField(label, query, type, { id: "sounds", type: "search", maxlength: 200, placeholder }),
      !effectsOnly &&
        h(
          "div.row",
          {},
          option("radio", "kind", kind === "instrument", () => searchFor("instrument"), "Instruments"),
          option("radio", "kind", kind === "effect", () => searchFor("effect"), "Effects"),
        ),
    ),
    trouble ? note("bad", trouble) : h("p.quiet", { role: "status" }, tally(one)),
    found &&
      found.items.length > 0 &&
      h(
        "ul.sounds",
        {},
        found.items.map((item) => soundView(item, one)),
      ),
    picks.size > 0 &&
      h(
        "div.row",
        { role: "group", "aria-label": "Picked sounds" },
        Array.from(picks, ([key, item]) =>
          button(`${titleOf(item)} ✕`, () => unpick(key), { key, class: "small", "aria-label": `Remove ${titleOf(item)}` }),
        ),
      ),
  ];
}
