// Which part of the song is played, measured and recorded.

/** @import { Section } from "../../api" */
import { orientation } from "../daemon/readings.js";
import { choiceField } from "../ui/controls.js";

let picked = "";

const sections = () => orientation.get()?.sections ?? [];

/** A section that has gone, or was in another Set, is no longer the choice. */
export const chosenSection = () => sections().find(({ sectionId }) => sectionId === picked);

/** @param {Section} section */
function label({ kind, name, slot }) {
  if (kind === "locator") return `Locator ${name}`;
  return name ? `Scene ${name}` : `Scene ${(slot ?? 0) + 1}`;
}

/** @param {string} without What choosing no section means here. */
export function sectionView(without) {
  /** @type {Array<[string, string]>} */
  const options = sections().map((section) => [section.sectionId, label(section)]);
  const change = (/** @type {string} */ value) => {
    picked = value;
  };
  return options.length > 0 && choiceField("Section", chosenSection()?.sectionId ?? "", [["", without], ...options], change);
}
