// Numbers and times as a producer reads them.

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

/** Leaves out what a message says only to a caller: an id, an operation or an argument, (`like this`). @param {string} text */
export const spoken = (text) => text.replace(/ \(`[^`]*`\)/g, "");

/** The daemon's messages are often fragments. @param {string} message */
export function sentence(message) {
  const text = spoken(message);
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?…]$/.test(text) ? "" : ".");
}

/** @param {...(string | false | null | undefined)} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
