// Calls to the site's own routes.

import { GamesiteError } from "./errors.js";
import { gettext } from "./text.js";

const TIMEOUT_MS = 10_000;

/**
 * @param {string} url
 * @param {Record<string, string>} [fields]
 * @returns {Promise<any>} The JSON answer, if there is one. Rejects with a GamesiteError.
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
    throw new GamesiteError("offline", gettext("The site could not be reached. Try again."));
  }
  if (!response.ok) throw new GamesiteError(answer.code, answer.message);
  return answer;
}
