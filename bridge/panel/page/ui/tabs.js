// Which of the four views is showing.

import { silence } from "../listen/deck.js";
import { button } from "./controls.js";
import { focusSoon, h } from "./dom.js";

const titles = { compare: "Compare", listen: "Listen", blind: "Blind test", history: "History" };

/** @typedef {keyof typeof titles} Tab */

const order = /** @type {Tab[]} */ (Object.keys(titles));
let current = order.find((tab) => tab === history.state) ?? "compare";

export const currentTab = () => current;

/** A sound never plays on out of sight of its controls. @param {Tab} tab */
export function showTab(tab) {
  if (tab !== current) silence();
  current = tab;
  history.replaceState(tab, ""); // outlives a reload
  focusSoon(`#tab-${tab}`);
}

/** @param {Event} event */
function step(event) {
  const at = order.indexOf(current);
  const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[/** @type {KeyboardEvent} */ (event).key];
  if (to === undefined) return;
  event.preventDefault();
  showTab(order.at(to % order.length) ?? current);
}

/** @param {Partial<Record<Tab, string | false>>} flags What wants attention in each view. */
export const tabsView = (flags) =>
  h(
    "div.tabs",
    { role: "tablist", "aria-label": "Views", onkeydown: step },
    order.map((tab) =>
      button([titles[tab], flags[tab] && h("span.flag", {}, flags[tab])], () => showTab(tab), {
        id: `tab-${tab}`,
        role: "tab",
        "aria-selected": String(tab === current),
        "aria-controls": "view",
        tabindex: tab === current ? 0 : -1,
      }),
    ),
  );
