// Where the work stands, in a musician's words. The banner and History both show it.

/** @import { Leftover, Resumption } from "../../api" */
import { call } from "../daemon/link.js";
import { count, listed } from "../ui/words.js";

/** The task that the producer looks at where several are open. Its wording outlasts its checkpoints. */
export const followed = { objective: "" };

/** This reads the whole Set. */
export async function readSituation() {
  const first = await call("resume_session", { full: true });
  const tasks = first.checkpoint ? [] : first.openTasks;
  const task = tasks.find(({ objective }) => objective === followed.objective) ?? tasks[0];
  return { tasks, resumption: task ? await call("resume_session", { checkpointId: task.checkpointId, full: true }) : first };
}

/** @type {Partial<Record<string, string>>} */
const leftAs = { solo: "solo", arm: "arm button", implicit_arm: "arm button", mute: "mute", track: "temporary track" };

/** @param {Leftover} leftover */
export function leftoverWords({ items = [], state }) {
  const each = items.map(({ trackName, kind }) => {
    const what = leftAs[kind] ?? kind.replaceAll("_", " ");
    return trackName ? `the ${what} ${kind === "track" ? "" : "of "}“${trackName}”` : `the Set’s ${what}`;
  });
  return `Reprise ${state === "changed" ? "has not" : "may not have"} tidied up ${listed(each) || "after a recording"}.`;
}

/** @type {Partial<Record<string, string>>} */
const ofTheTask = {
  another_set: "The unfinished work belongs to another Set.",
  unsaved_set: "The unfinished work was in a Set that was never saved.",
  set_unproved: "Reprise cannot be sure that this is the Set that the task began in.",
  evidence_fails: "Something that the agent had ticked off no longer holds.",
};

/** @param {Resumption} resumption @returns {string[]} */
export function situationLines(resumption) {
  const { operations, comparisons, captures, outsideEdits, lostWork, fields, checkpoint } = resumption;
  /** @param {string} outcome */
  const changes = (outcome) => operations.filter((each) => each.outcome === outcome).length;
  const [unknown, partial] = [changes("unknown"), changes("partial")];
  const lost = lostWork.length;
  const edits = outsideEdits.length;
  return [
    lost > 0 && `The Set lacks ${count(lost, "unsaved change")}.`,
    unknown > 0 && `${count(unknown, "change")} may or may not have happened.`,
    partial > 0 && `Only partly made: ${count(partial, "change")}.`,
    ...comparisons.map(
      ({ name, status }) => (status === "detached" || status === "ambiguous") && `The tracks of “${name}” need pointing out.`,
    ),
    ...captures.map(({ name, status }) => status === "interrupted" && `The recording “${name}” was cut short.`),
    ...fields.flatMap(({ codes = [] }) => codes.map((code) => ofTheTask[code])),
    edits > 0 && `${count(edits, "edit")} in Live since the agent’s last checkpoint.`,
    checkpoint?.nextAction && `The agent’s next step: ${checkpoint.nextAction}`,
  ]
    .filter((line) => typeof line === "string" && line !== "")
    .map(String);
}
