// Calls to the site's own routes.

import { gettext } from "./text.js";

const TIMEOUT_MS = 10_000;

export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {boolean} final False if trying again later may work.
   */
  constructor(code, message, final) {
    super(message);
    this.code = code;
    this.final = final;
    /** "Reconnecting" says all that there is to say about the others. */
    this.needsTelling = code !== "come_back" && code !== "offline";
  }
}

/**
 * @param {string} url
 * @param {Record<string, string>} [fields]
 * @returns {Promise<any>} The JSON answer, if there is one. Rejects with a Refusal.
 */
export async function post(url, fields = {}) {
  const token = document.querySelector("meta[name=csrf-token]")?.getAttribute("content") ?? "";
  let response, answer;
  try {
    response = await fetch(url, {
      method: "POST",
      headers: { Accept: "application/json", "X-CSRFToken": token },
      body: new URLSearchParams(fields),
      signal: AbortSignal.timeout?.(TIMEOUT_MS),
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new Refusal("offline", gettext("The site could not be reached. Try again."), false);
  }
  if (!response.ok) throw new Refusal(answer.code, answer.message, response.status < 500);
  return answer;
}
