// The WebSocket to the daemon. It reconnects by itself. A call is sent at once
// or refused: nothing is kept for later, and nothing is sent twice.

/** @import { Event as Hint, Operations, OperationRecord } from "../../api" */
import { findToken, socketProtocols } from "./token.js";

/** @typedef {keyof Operations} Name */
/** @typedef {"connecting" | "here" | "away" | "locked"} Presence */
/** @typedef {{arrived: () => void, left: () => void, hint: (event: Hint) => void}} Listener */

const retryMs = 500;
const beatMs = 2000;
/** A sleeping tablet or a lost network closes nothing, so this many unanswered beats count as a close. */
const patienceBeats = 4;

export class Refusal extends Error {
  /** @param {{code: string, message: string, field?: string, outcome: OperationRecord["outcome"]}} failure */
  constructor({ code, message, field, outcome }) {
    super(message);
    this.code = code;
    this.field = field;
    this.outcome = outcome;
  }
}

/** `run` names the daemon's process, and `seq` the last event heard from it. */
export const link = { presence: /** @type {Presence} */ ("connecting"), run: "", seq: 0 };

/** @type {WebSocket | null} */
let socket = null;
/** @type {Map<number, {resolve: (result: never) => void, reject: (error: Refusal) => void}>} */
const waiting = new Map();
let lastId = 0;

/**
 * @template {Name} N
 * @param {N} name @param {Operations[N]["input"]} input
 * @returns {Promise<Operations[N]["output"]>}
 */
export function call(name, input) {
  if (link.presence === "here") return send(name, input);
  const message = "Reprise is not connected, so nothing was sent";
  return Promise.reject(new Refusal({ code: "daemon_unavailable", message, outcome: "not_executed" }));
}

/** @template T @param {string} method @param {object} params @returns {Promise<T>} */
function send(method, params) {
  return new Promise((resolve, reject) => {
    const id = ++lastId;
    waiting.set(id, { resolve, reject });
    socket?.send(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
  });
}

/** Stays connected for the life of the page. @param {Listener} listener */
export async function stayConnected(listener) {
  for (;;) {
    const fits = await findToken(AbortSignal.timeout(beatMs * patienceBeats)).catch(() => null);
    if (fits) await converse(listener);
    link.presence = fits === false ? "locked" : "away";
    listener.left();
    await new Promise((wake) => setTimeout(wake, fits === false ? beatMs : retryMs));
  }
}

/** Resolves when the connection has ended. @param {Listener} listener @returns {Promise<void>} */
function converse(listener) {
  return new Promise((ended) => {
    const opened = new WebSocket(`${location.origin.replace("http", "ws")}/v1/ws`, socketProtocols());
    socket = opened;
    let silentBeats = 0;
    const heart = setInterval(() => {
      if (++silentBeats > patienceBeats) end();
      // Cancelling a call that was never made is the cheapest thing that gets an answer.
      else if (link.presence === "here")
        opened.send(JSON.stringify({ jsonrpc: "2.0", id: 0, method: "cancel", params: { id: 0 } }));
    }, beatMs);

    function end() {
      clearInterval(heart);
      opened.onopen = opened.onmessage = opened.onclose = null;
      opened.close();
      socket = null;
      link.presence = "away";
      const lost = new Refusal({ code: "daemon_unavailable", message: "The connection broke", outcome: "unknown" });
      for (const { reject } of waiting.values()) reject(lost);
      waiting.clear();
      ended();
    }

    opened.onclose = end;
    opened.onopen = () => greet(listener).catch(end);
    opened.onmessage = ({ data }) => {
      silentBeats = 0;
      receive(JSON.parse(data), listener);
    };
  });
}

/** @param {Listener} listener */
async function greet(listener) {
  /** @type {{run: string, seq: number}} */
  const { run, seq } = await send("hello", { client: "panel", plain: true, run: link.run, seq: link.seq });
  Object.assign(link, { presence: "here", run, seq });
  listener.arrived();
}

/**
 * @param {{id: number, method?: string, params: Hint, result: never, error?: {data: import("../../api").Failure}}} message
 * @param {Listener} listener
 */
function receive({ id, method, params, result, error }, listener) {
  if (method === "event" && link.presence === "here") {
    link.seq = params.seq;
    listener.hint(params);
  }
  const waiter = waiting.get(id);
  waiting.delete(id);
  if (error?.data.error) waiter?.reject(new Refusal(error.data.error));
  else waiter?.resolve(result);
}
