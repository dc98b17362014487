// All that the page knows, and which events put each part in doubt.

/** @import { OperationRecord, Page } from "../../api" */
import { readSituation } from "../now/situation.js";
import { call } from "./link.js";
import { Reading } from "./reading.js";

const [pageSize, longPageSize, mostInAPage] = [20, 200, 400];

/** How many pages of each list the producer has asked for. */
export const depth = { comparisons: 1, captures: 1, operations: 1, moments: 1 };

/**
 * @template T
 * @param {number} pages @param {(page: Page) => Promise<[items: T[] | undefined, next: string | undefined]>} read
 * @param {(item: T) => boolean} [counts] Whether an item takes a line of its own. More is read to fill the pages.
 */
async function list(pages, read, counts = () => true) {
  /** @type {T[]} */
  const items = [];
  let cursor;
  do {
    const [some = [], next] = await read({ cursor, limit: items.every(counts) ? pageSize : longPageSize });
    items.push(...some);
    cursor = next;
  } while (cursor && items.filter(counts).length < pages * pageSize && items.length < pages * mostInAPage);
  return { items, more: Boolean(cursor) };
}

export const live = new Reading(() => call("get_live_state", {}), 50);
export const orientation = new Reading(() => call("get_session_orientation", {}), 200);
export const tracks = new Reading(async () => (await call("list_tracks", {})).tracks, 500);
export const blind = new Reading(async () => (await call("get_blind_test", {})).blindTest, 50);
export const unsettled = new Reading(async () => (await call("get_operation", { unsettled: true, limit: 200 })).operations, 200);

export const comparisons = new Reading(
  () => list(depth.comparisons, (page) => call("get_instrument_comparison", page).then((r) => [r.comparisons, r.nextCursor])),
  50,
);
export const captures = new Reading(
  () => list(depth.captures, (page) => call("get_live_audio_capture", page).then((r) => [r.captures, r.nextCursor])),
  200,
);
export const operations = new Reading(
  () =>
    list(
      depth.operations,
      (page) => call("get_operation", page).then((r) => [r.operations, r.nextCursor]),
      (/** @type {OperationRecord} */ { name }) => name !== "press",
    ),
  200,
);
export const moments = new Reading(
  () => list(depth.moments, (page) => call("get_timeline", page).then((r) => [r.entries, r.nextCursor])),
  500,
);

// These two read the whole Set, so they rest longest.
export const lost = new Reading(() => call("get_lost_work", {}), 1000);
/** A resumption's own list of edits does not say how to put them back. */
export const task = new Reading(async () => {
  const { resumption, tasks } = await readSituation();
  const changes = resumption.checkpoint && (await call("get_changes", { since: resumption.checkpoint.checkpointId }));
  return { resumption, tasks, changes };
}, 1000);

const all = [live, tracks, orientation, blind, unsettled, comparisons, captures, operations, moments, lost, task];

/** @type {Partial<Record<string, typeof all>>} */
const doubted = {
  live: [live, tracks, orientation, comparisons, captures, operations, lost, task],
  operation: [live, unsettled, comparisons, captures, operations, lost, task],
  comparison: [comparisons],
  capture: [captures],
  checkpoint: [task],
  blind: [blind, comparisons],
  timeline: [moments, operations, task],
  progress: [],
  midi: [],
};

/** @param {string} [kind] An event's kind. With none, or a new one, everything is read again. */
export function readAgain(kind = "") {
  for (const reading of doubted[kind] ?? all) reading.expire();
}

/** @param {keyof typeof depth} name */
export function readOlder(name) {
  depth[name]++;
  ({ comparisons, captures, operations, moments })[name].expire();
}
