// Calls to the library's HTTP routes.

import { GamesiteError, offline } from "../../rooms/errors.js";
import { toJson } from "../../rooms/outbox.js";
import { backOff } from "../../rooms/reconnecting-socket.js";
import { exactJson } from "./values.js";

const HTTP_MS = 15_000;
const HTTP_TRIES = 4;

/**
 * Names are tidied, but a new room's state arrives as it is.
 * @param {{state?: unknown}} body
 */
const bodyText = (body) => exactJson.stringify({ ...JSON.parse(toJson(body)), state: body.state });

/**
 * @param {string} url
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(url, body) {
  // Sent as plain text, which saves the browser a preflight request.
  const request = body ? { method: "POST", body: bodyText(body) } : {};
  for (let tries = 1; ; tries++) {
    let response, answer;
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), HTTP_MS);
    try {
      response = await fetch(url, { ...request, signal: timeout.signal });
      answer = await response.json();
    } catch {
      throw offline();
    } finally {
      clearTimeout(timer);
    }
    if (response.ok) return answer;
    if (answer.code !== "unavailable" || tries === HTTP_TRIES) {
      throw new GamesiteError(answer.code, answer.message);
    }
    await new Promise((resolve) => setTimeout(resolve, backOff(tries + 1)));
  }
}
