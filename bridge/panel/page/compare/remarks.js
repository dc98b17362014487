// Remarks, and writing, rewording and deleting them.

/** @import { AnnotateComparisonInput, Remark } from "../../api" */
import { call } from "../daemon/link.js";
import { button, textField } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { focusSoon, h } from "../ui/dom.js";
import { complain } from "../ui/notice.js";
import { dotted, when } from "../ui/words.js";
import { learn } from "./chosen.js";

/** @typedef {{comparisonId: string, letter?: string, remarkId?: string}} Subject A side's new remark, or an old one. */

/** Remarks being written. @type {Map<string, {text: string, saving: boolean}>} */
const drafts = new Map();

/** @param {Subject} subject */
const idOf = ({ comparisonId, letter, remarkId }) => `remark-${comparisonId}-${letter ?? remarkId}`;

/** @param {AnnotateComparisonInput} opinion */
export async function annotate(opinion) {
  try {
    learn((await call("annotate_comparison", opinion)).comparison);
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

/** @param {string} label @param {string} name What a screen reader says. @param {Subject} subject @param {string} [text] */
export function draftButton(label, name, subject, text = "") {
  const id = idOf(subject);
  const toggle = () => {
    if (drafts.delete(id)) return;
    drafts.set(id, { text, saving: false });
    focusSoon(`#${CSS.escape(id)}`);
  };
  return button(label, toggle, { id: `${id}-open`, "aria-label": name, "aria-expanded": String(drafts.has(id)) });
}

/** @param {string} label @param {Subject} subject */
export function draftView(label, subject) {
  const id = idOf(subject);
  const draft = drafts.get(id);
  if (!draft) return null;
  const save = async () => {
    if (draft.saving) return;
    draft.saving = true;
    if (!draft.text.trim() || (await annotate({ ...subject, remark: draft.text }))) {
      drafts.delete(id);
      focusSoon(`#${CSS.escape(id)}-open`);
    }
    draft.saving = false;
  };
  return h(
    "form.row",
    { onsubmit: save },
    textField(label, draft.text, (text) => Object.assign(draft, { text }), { id, maxlength: 2000 }),
    h("button", { type: "submit" }, "Save"),
  );
}

/** @param {string} comparisonId @param {Remark} remark */
export function remarkView(comparisonId, { remarkId, text, client, at }) {
  const subject = { comparisonId, remarkId };
  const remove = async () => {
    if (await ask({ title: "Delete this remark?", body: () => h("p", {}, text), yes: "Delete it" }))
      annotate({ ...subject, deleteRemark: true });
  };
  return h(
    "blockquote",
    { key: remarkId },
    draftView("The remark", subject) ?? h("p", {}, text),
    h(
      "div.opinions",
      {},
      h("small", {}, dotted(client === "panel" ? "You" : client, when(at))),
      draftButton("Edit", `Edit the remark: ${text}`, subject, text),
      button("Delete…", remove, { "aria-label": `Delete the remark: ${text}` }),
    ),
  );
}
