// Which form is open beside the pads.

/** @import { Props } from "../ui/dom.js" */
import { button } from "../ui/controls.js";
import { focusSoon } from "../ui/dom.js";

/** @typedef {{form: "start" | "add" | "replace" | "variant", comparisonId: string, letter?: string}} Drawer */

/** @type {Drawer | null} */
let open = null;

/** @param {string} comparisonId */
export const drawerOf = (comparisonId) => (open?.comparisonId === comparisonId ? open : null);

export function closeDrawer() {
  open = null;
}

/** @param {string} label @param {Drawer} drawer @param {Props} [props] */
export function drawerButton(label, drawer, props = {}) {
  const isOpen = JSON.stringify(open) === JSON.stringify(drawer);
  const toggle = () => {
    open = isOpen ? null : drawer;
    if (open) focusSoon(open.form === "variant" ? "#variant" : "#sounds");
  };
  return button(label, toggle, { "aria-expanded": String(isOpen), ...props });
}
