// Calls to the site's own routes.

import { GamesiteError } from "./errors.js";
import { csrfToken, newFormId } from "./forms.js";
import { gettext } from "./text.js";

const TIMEOUT_MS = 10_000;

/** @type {Map<string, Promise<any>>} */
const pending = new Map();

/**
 * A call that equals one still under way shares its answer, so a double click acts once.
 * @param {string} url
 * @param {Record<string, string>} [fields]
 * @returns {Promise<any>} The JSON answer, if there is one. Rejects with a GamesiteError.
 */
export function post(url, fields = {}) {
  const key = JSON.stringify([url, fields]);
  const answer = pending.get(key) ?? send(url, fields).finally(() => pending.delete(key));
  pending.set(key, answer);
  return answer;
}

/** @type {(url: string, fields: Record<string, string>) => Promise<any>} */
async function send(url, fields) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  let response, answer;
  try {
    response = await fetch(url, {
      method: "POST",
      headers: { Accept: "application/json", "X-CSRFToken": csrfToken() },
      body: new URLSearchParams({ ...fields, form_id: newFormId() }),
      signal: timeout.signal,
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new GamesiteError("offline", gettext("The site could not be reached. Try again."));
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw new GamesiteError(answer.code, answer.message);
  return answer;
}
