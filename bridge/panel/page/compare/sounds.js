// Searching Live's browser, and the sounds picked from it.

/** @import { BrowserItem, SearchBrowserOutput } from "../../api" */
import { call } from "../daemon/link.js";
import { button, note, textField } from "../ui/controls.js";
import { focusSoon, h, redraw } from "../ui/dom.js";
import { explain } from "../ui/notice.js";
import { count } from "../ui/words.js";

const mostAtOnce = 8;
const typingPauseMs = 200;
const indexingPauseMs = 1000;

let query = "";
let timer = 0;
/** @type {SearchBrowserOutput | null} */
let found = null;
let trouble = "";
/** @type {Map<string, BrowserItem>} */
const picks = new Map();

export const pickedSounds = () => Array.from(picks.values(), ({ browserPath }) => ({ browserPath }));

/** Empties the picker, and returns a function that puts the picks back for another try. */
export function takeSounds() {
  const taken = [...picks];
  picks.clear();
  type("");
  return () => {
    if (picks.size === 0) for (const [key, item] of taken) picks.set(key, item);
    redraw();
  };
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
  const asked = query;
  const answer = await call("search_browser", { query: asked.trim(), limit: 24 }).catch(explain);
  if (asked !== query) return;
  [found, trouble] = typeof answer === "string" ? [null, answer] : [answer, ""];
  clearTimeout(timer);
  if (found?.incomplete) timer = setTimeout(search, indexingPauseMs);
  redraw();
}

/** @param {BrowserItem} item */
const titleOf = ({ name }) => name.replace(/\.(adv|adg|amxd|aupreset|vstpreset)\b/i, "");

/** @param {BrowserItem} item */
function soundView(item) {
  const key = JSON.stringify(item.browserPath);
  const picked = picks.has(key);
  const content = [
    h("span.tick", { "aria-hidden": "true" }, picked ? "✓" : "+"),
    h("span", {}, h("b", {}, titleOf(item)), h("small", {}, item.browserPath.slice(0, -1).join(" › "))),
  ];
  const toggle = () => picks.delete(key) || picks.set(key, item);
  const disabled = !picked && picks.size >= mostAtOnce;
  return h("li", { key }, button(content, toggle, { class: "sound", "aria-pressed": String(picked), disabled }));
}

function tally() {
  if (!found) return query.trim() ? "Searching…" : `Search Live’s library, and pick up to ${mostAtOnce} sounds at a time.`;
  const { items, totalMatches, incomplete } = found;
  if (incomplete) return `${count(totalMatches, "sound")} so far. Still reading Live’s library…`;
  if (totalMatches === 0) return "Nothing has that name. Try one shorter word, such as bass or pad.";
  return totalMatches > items.length
    ? `The best ${items.length} of ${totalMatches}. Add a word to narrow it.`
    : count(totalMatches, "sound");
}

export function soundsView() {
  const unpick = (/** @type {string} */ key) => {
    picks.delete(key);
    focusSoon("#sounds");
  };
  return [
    textField("Search sounds", query, type, { id: "sounds", type: "search", maxlength: 200, placeholder: "bass, pad, piano…" }),
    trouble ? note("bad", trouble) : h("p.quiet", { role: "status" }, tally()),
    found && found.items.length > 0 && h("ul.sounds", {}, found.items.map(soundView)),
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
