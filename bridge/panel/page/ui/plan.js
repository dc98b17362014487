// Every change to Live but a press or Stop goes through here: its plan is
// shown, and it runs only when the producer agrees to that very plan.

/** @import { OperationRecord, Operations, Plan, WriteReply } from "../../api" */
/** @import { Name } from "../daemon/link.js" */
import { call, Refusal } from "../daemon/link.js";
import { readAgain } from "../daemon/readings.js";
import { note } from "./controls.js";
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { clearTrouble, complain, tell } from "./notice.js";
import { sentence } from "./words.js";

/** @typedef {{[N in Name]: Operations[N]["planned"] extends true ? N : never}[Name]} Planned */

/**
 * @typedef {object} Extras
 * @property {() => unknown} [agreed] Called as the work starts. By the time of the reply, the producer may be doing something else.
 * @property {string[]} [overwrite] The letters whose edits the producer may agree to lose, if they stand in the way.
 * @property {string} [done] What to say instead of "Done", where the work goes on after its operation.
 */

const followSeconds = 30;

/** Set from the first click to the answer, so a double click asks once. */
let proposing = false;

/**
 * Resolves to the reply once the work is done or under way, and otherwise to null, having said why.
 * @template {Planned} N
 * @param {string} verb What the agreeing button says.
 * @param {N} name @param {Operations[N]["input"]} input
 * @param {Extras} [extras]
 * @returns {Promise<Operations[N]["output"] | null>}
 */
export async function propose(verb, name, input, { agreed, overwrite, done } = {}) {
  if (proposing) return null;
  clearTrouble();
  try {
    for (let again = false; ; again = true) {
      proposing = true;
      const offer = await call(name, input).catch((error) => {
        if (!overwrite || !(error instanceof Refusal) || error.field !== "overwrite") throw error;
        // The plan that follows warns of each edit that would be lost.
        [input, verb] = [{ ...input, overwrite }, `${verb}, and lose those edits`];
        return call(name, input);
      });
      const { plan, confirmation, warnings = [] } = offer;
      if (!plan || !confirmation) {
        if (warnings.length) tell("warn", ["Nothing was changed", ...warnings].map(sentence).join(" "));
        else tell("plain", "That is already so. Nothing was changed.");
        return offer;
      }
      if (!(await ask({ title: plan.summary, body: () => planView(plan, again), yes: verb }))) return null;
      proposing = false;
      if (!again) agreed?.();
      try {
        const reply = await call(name, { ...input, confirmationToken: confirmation.token });
        return report(reply, done) ? reply : null;
      } catch (error) {
        if (!(error instanceof Refusal && error.code === "plan_expired")) throw error;
      }
    }
  } catch (error) {
    complain(error);
    return null;
  } finally {
    proposing = false;
    readAgain();
  }
}

/** @param {Plan} plan @param {boolean} again */
const planView = (plan, again) => [
  again && note("warn", "The last plan ran out of time and nothing was done. This is a fresh one."),
  plan.warnings.map((warning) => note("warn", sentence(warning))),
  h(
    "ol.steps",
    {},
    plan.steps.map((step) => h("li", {}, step)),
  ),
];

/** The plan's warnings were read before agreeing, so they are not told again. @param {WriteReply} reply @param {string} [done] */
function report({ operation }, done) {
  if (!operation) return true;
  follow(operation, done).catch(complain);
  return operation.outcome === "applied" || operation.outcome === "running";
}

/** Says how the work ended. After a break in the connection, the banner does. @param {OperationRecord} operation @param {string} [done] */
async function follow(operation, done) {
  while (operation.outcome === "running") {
    const reply = await call("get_operation", { operationId: operation.operationId, waitSeconds: followSeconds }).catch(
      () => null,
    );
    if (!reply?.operation) return;
    operation = reply.operation;
  }
  const { outcome, summary, error, cleanupErrors = [] } = operation;
  if (outcome !== "applied") complain(new Refusal({ code: "write_failed", message: summary, ...error, outcome }));
  else tell(cleanupErrors.length ? "warn" : "good", [done ?? `Done: ${summary}`, ...cleanupErrors].map(sentence).join(" "));
}
