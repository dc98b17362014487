// The pieces that every view is built from.

/** @import { Child, Props } from "./dom.js" */
import { h } from "./dom.js";

/** @typedef {"good" | "warn" | "bad" | "doubt" | "busy" | "plain"} Tone */

/** Each tone has a sign, so that colour never speaks alone. */
const signs = { good: "✓", warn: "!", bad: "✕", doubt: "?", busy: "…", plain: "–" };

/** @param {Tone} tone */
const sign = (tone) => h("span.sign", { "aria-hidden": "true" }, signs[tone]);

/** @param {Child} label @param {() => unknown} onclick @param {Props} [props] */
export const button = (label, onclick, props = {}) => h("button", { type: "button", onclick, ...props }, label);

/** @param {Tone} tone @param {string} text */
export const badge = (tone, text) => h(`span.badge.${tone}`, {}, sign(tone), text);

/** A sentence that wants attention, and what to do about it. @param {Tone} tone @param {Child} text @param {Child} [action] */
export const note = (tone, text, action) => h(`div.note.${tone}`, {}, sign(tone), h("p", {}, text), action);

/** @param {string} title @param {string} advice @param {Child} [action] */
export const empty = (title, advice, action) => h("div.empty", {}, h("h3", {}, title), h("p", {}, advice), action);

/** @param {string} title @param {...Child} content */
export const card = (title, ...content) => h("section.card", { key: title, "aria-label": title }, h("h2", {}, title), content);

/** @param {string} key */
export const keycap = (key) => h("kbd", { "aria-hidden": "true" }, key);

/** @param {Event} event */
const entered = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/** @param {string} label @param {string} value @param {(text: string) => unknown} change @param {Props} [props] */
export function textField(label, value, change, props = {}) {
  const input = h("input", { type: "text", autocomplete: "off", value, oninput: (event) => change(entered(event)), ...props });
  return h("label.field.grow", {}, h("span", {}, label), input);
}

/**
 * @param {string} label @param {string} value
 * @param {Array<[value: string, label: string]>} options @param {(value: string) => unknown} change
 */
export function choiceField(label, value, options, change) {
  const choices = options.map(([each, text]) => h("option", { key: each, value: each }, text));
  // A redraw between the input and change events would put the old value back, so both count.
  const changed = (/** @type {Event} */ event) => change(entered(event));
  return h("label.field", {}, h("span", {}, label), h("select", { value, oninput: changed, onchange: changed }, choices));
}

/** @param {"radio" | "checkbox"} type @param {string} name @param {boolean} checked @param {() => unknown} pick @param {Child} label */
export const option = (type, name, checked, pick, label) =>
  h("label.option", {}, h("input", { type, name, checked, onclick: pick }), h("span", {}, label));

/** @param {string} label @param {number} done @param {number} total */
export const progressBar = (label, done, total) => h("progress", { "aria-label": label, max: total || 1, value: done });

/**
 * A large button for one sound. `lit` must be a fact, never a hope.
 * @param {{mark: string, shortcut: number, lit: boolean, state: string, title?: string, detail?: string}} face
 * @param {() => unknown} onclick @param {Props} [props]
 */
export function pad({ mark, shortcut, lit, state, title, detail }, onclick, props = {}) {
  const key = shortcut <= 9 ? String(shortcut) : null;
  const content = [
    h("span.top", {}, h("span.mark", {}, mark), key && key !== mark && keycap(key)),
    title && h("span.title", {}, title),
    detail && h("span.detail", {}, detail),
    h("span.state", {}, h("span.lamp", { "aria-hidden": "true" }), state),
  ];
  return button(content, onclick, { class: "pad", "aria-pressed": String(lit), "aria-keyshortcuts": key, ...props });
}

/**
 * What to show in place of something that has not been read.
 * @param {{trouble: string | null}} reading
 */
export const unread = ({ trouble }) => (trouble ? note("bad", trouble) : h("p.quiet", {}, "Reading…"));
