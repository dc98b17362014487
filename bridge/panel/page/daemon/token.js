// The token arrives in the address's fragment, and leaves the address at once.

import { recall, remember } from "../ui/storage.js";

let token = recall("token");
/** The token of the latest link. It takes the stored one's place only once it has proved to fit. */
let offered = "";

export function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given === null) return;
  history.replaceState(null, "", location.pathname);
  if (/^[A-Za-z0-9]+$/.test(given)) offered = given;
}

export const socketProtocols = () => ["reprise.v1", `reprise.token.${token}`];
export const bearer = (secret = token) => ({ Authorization: `Bearer ${secret}` });

/**
 * Reports whether the page has a token of whoever answers at this address, and rejects when nobody does.
 * @param {AbortSignal} signal
 */
export async function findToken(signal) {
  for (const each of new Set([offered, token])) {
    if (!each || !(await fits(each, signal))) continue;
    token = each;
    remember("token", token);
    return true;
  }
  return false;
}

/**
 * Another program may have taken a dead daemon's port, so where the browser can check a proof the token is not sent to ask.
 * @param {string} secret @param {AbortSignal} signal
 */
async function fits(secret, signal) {
  if (!isSecureContext) {
    const reply = await fetch("/v1/get_live_state", { method: "POST", headers: bearer(secret), signal });
    return reply.status !== 401;
  }
  const nonce = crypto.randomUUID();
  const reply = await fetch(`/v1/daemon/proof?nonce=${nonce}`, { signal });
  if (!reply.ok) throw new Error("the daemon is not answering");
  const bytes = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", bytes.encode(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const proof = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes.encode(nonce)));
  return (await reply.json()).proof === Array.from(proof, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
