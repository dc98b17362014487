// Numbers and times as a producer reads them.

/** @import { Change, OperationChange } from "../../api" */

/** @param {number | "-inf" | null | undefined} value @param {string} unit */
export function level(value, unit) {
  if (value === null || value === undefined) return "not measurable";
  if (value === "-inf") return `−∞ ${unit}`;
  const rounded = Math.round(value * 10) / 10;
  return `${rounded < 0 ? "−" : ""}${Math.abs(rounded).toFixed(1)} ${unit}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  const tenths = Math.round(seconds * 10);
  if (tenths < 600) return `${(tenths / 10).toFixed(1)} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The date is left out for today. @param {string} time */
export function when(time) {
  const date = new Date(time);
  return (date.toDateString() === new Date().toDateString() ? timeOfDay : dateAndTime).format(date);
}

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** The daemon's messages are often fragments. @param {string} message */
export function sentence(message) {
  return capitalised(message) + (/[.!?…]$/.test(message) ? "" : ".");
}

const andList = new Intl.ListFormat("en-GB");

/** @param {string[]} items */
export const listed = (items) => andList.format(items);

/** @param {string} path */
export const setName = (path) => /([^\\/]+?)(\.\w+)?$/.exec(path)?.[1] ?? "The unsaved Set";

/** Reads "Drums: volume 0.0 dB to -6.0 dB". @param {Change | OperationChange} change */
export function changeWords(change) {
  const { trackName, what, old, new: now } = change;
  const values = old && now && (what === "name" ? `“${old}” to “${now}”` : `${old} to ${now}`);
  // A change in a clip or a device needs its place too, which its message has.
  if ("message" in change && !(values && what && change.kind === "edited" && !change.clipId && !change.deviceId))
    return trackName ? change.message : capitalised(change.message);
  const words = `${what} ${values || now}`.trim();
  return trackName ? `${trackName}: ${words}` : capitalised(words);
}

/** @param {string} code Why the Set's file may not be as it should. */
export const saveWords = (code) =>
  code === "saved_with_temporary_values"
    ? "The Set was saved while Reprise had borrowed a solo or an arm button. Save it again in Live."
    : "This work may not be saved yet. Save the Set in Live to keep it.";

/** @param {...(string | false | null | undefined)} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
