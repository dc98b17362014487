// The keyboard. A number presses whichever pad shows it, so a key can do nothing that a click cannot.

import { holdOriginal, releaseOriginal } from "./compare/press.js";
import { stop } from "./now/bar.js";
import { closeDialog } from "./ui/dialog.js";
import { redraw } from "./ui/dom.js";

/** A dropdown keeps the focus after it is used, so it must not keep the keys too. @param {EventTarget | null} target */
const typing = (target) => target instanceof Element && target.matches("input:not([type=radio], [type=checkbox])");

/** Where digits need Shift, as on a French keyboard, the key's place still counts. @param {KeyboardEvent} event */
const digit = ({ key, code }) => (/^\d$/.test(key) ? key : /^Digit(\d)$/.exec(code)?.[1]);

/** @param {string} key */
function control(key) {
  const found = document.querySelector(`[aria-keyshortcuts="${key}"]:not([aria-disabled])`);
  return found instanceof HTMLElement && !found.closest("[inert]") ? found : null;
}

/** @param {KeyboardEvent} event */
function keyDown(event) {
  if (event.key === "Escape" && !event.isComposing) closeDialog(false);
  if (event.ctrlKey || event.metaKey || event.altKey || typing(event.target)) return;
  const number = digit(event);
  const onHold = event.target === control("0") && (event.key === " " || event.key === "Enter");
  if (number === undefined && !onHold && event.key.toLowerCase() !== "s") return;
  if (number !== undefined && !control(number)) return;
  event.preventDefault();
  if (event.repeat) return;
  if (onHold || number === "0") holdOriginal(event.code);
  else if (number === undefined) stop();
  else control(number)?.click();
  redraw();
}

export function listenToKeys() {
  addEventListener("keydown", keyDown);
  // A hold ends wherever its key or finger comes up, and whenever the page could miss that.
  // macOS reports no key-up while Command is down.
  addEventListener("keyup", ({ code, key }) => releaseOriginal(key === "Meta" ? undefined : code));
  addEventListener("pointerup", ({ pointerId }) => releaseOriginal(pointerId));
  addEventListener("pointercancel", ({ pointerId }) => releaseOriginal(pointerId));
  addEventListener("blur", () => releaseOriginal());
  addEventListener("pagehide", () => releaseOriginal());
  document.addEventListener("visibilitychange", () => releaseOriginal());
}
