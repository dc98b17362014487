// Does with ableton-js what the benchmarks do with Reprise. Each line of input is a
// request, and each line of output is its answer, timed inside this process.
import { createInterface } from "node:readline";
import { Ableton } from "ableton-js";

/** @typedef {import("ableton-js/ns/track").Track} Track */
/** @typedef {{notes: number, parameters: number}} Counts */

const live = new Ableton({ commandTimeoutMs: 60000, commandWarnMs: 60000, heartbeatInterval: 600000, disableCache: true });

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** @param {Track} track */
async function notesOf(track) {
  const slots = (await track.get("clip_slots")).filter((slot) => slot.raw.has_clip);
  const clips = await Promise.all(slots.map((slot) => slot.get("clip")));
  const notes = await Promise.all(clips.map((clip) => clip?.getNotesExtended(-8192, 0, 1e9, 128)));
  return sum(notes.map((each) => each?.length ?? 0));
}

/** @param {Track} track */
async function parametersOf(track) {
  const devices = await track.get("devices");
  const parameters = await Promise.all(devices.map((device) => device.get("parameters")));
  return sum(parameters.map((each) => each.length));
}

/**
 * Reads every note and parameter, so many tracks at a time.
 * @param {number} batch
 * @returns {Promise<Counts>}
 */
async function readSet(batch) {
  const tracks = await live.song.get("tracks");
  const counts = { notes: 0, parameters: 0 };
  for (let first = 0; first < tracks.length; first += batch) {
    const some = tracks.slice(first, first + batch);
    const [notes, parameters] = await Promise.all([Promise.all(some.map(notesOf)), Promise.all(some.map(parametersOf))]);
    counts.notes += sum(notes);
    counts.parameters += sum(parameters);
  }
  return counts;
}

/**
 * Mutes one of two tracks and unmutes the other, then reads both back.
 * @param {Track[]} pair
 * @param {number} heard
 */
async function switchTo(pair, heard) {
  await Promise.all(pair.map((track, at) => track.set("mute", at !== heard)));
  const mutes = await Promise.all(pair.map((track) => track.get("mute")));
  if (mutes.some((mute, at) => mute !== (at !== heard))) throw new Error("the switch did not read back");
  return {};
}

await live.start(30000);
/** @type {Track[] | undefined} */
let pair;
for await (const line of createInterface({ input: process.stdin })) {
  /** @type {{batch?: number, heard?: number}} */
  const request = JSON.parse(line);
  try {
    if (!request.batch) pair ??= (await live.song.get("tracks")).slice(-2);
    const began = performance.now();
    const result = request.batch ? await readSet(request.batch) : await switchTo(pair ?? [], request.heard ?? 0);
    console.log(JSON.stringify({ ...result, ms: performance.now() - began }));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
}
await live.close();
