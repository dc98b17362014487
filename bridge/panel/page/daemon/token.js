// The token arrives in the address's fragment, and leaves the address at once.

import { recall, remember } from "../ui/storage.js";

let token = recall("token");

export function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given === null) return;
  history.replaceState(null, "", location.pathname);
  if (!/^[A-Za-z0-9]+$/.test(given)) return;
  token = given;
  remember("token", token);
}

export const hasToken = () => token !== "";
export const socketProtocols = () => ["reprise.v1", `reprise.token.${token}`];
export const bearer = () => ({ Authorization: `Bearer ${token}` });

/**
 * Reports whether the token belongs to whoever answers at this address, and
 * rejects when nobody does. Another program may have taken a dead daemon's
 * port, so where the browser can check a proof the token is not sent to ask.
 * @param {AbortSignal} signal
 */
export async function tokenFits(signal) {
  if (!isSecureContext) {
    const reply = await fetch("/v1/get_live_state", { method: "POST", headers: bearer(), signal });
    return reply.status !== 401;
  }
  const nonce = crypto.randomUUID();
  const reply = await fetch(`/v1/daemon/proof?nonce=${nonce}`, { signal });
  if (!reply.ok) throw new Error("the daemon is not answering");
  const bytes = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", bytes.encode(token), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const proof = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes.encode(nonce)));
  return (await reply.json()).proof === Array.from(proof, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
