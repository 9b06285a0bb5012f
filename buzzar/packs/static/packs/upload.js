// Sends files, which takes longer than rooms/http.js waits, and reports the progress.

import { GamesiteError } from "../rooms/errors.js";
import { csrfToken, newFormId } from "../rooms/forms.js";
import { gettext } from "../rooms/text.js";

/** Without any progress, or after the last byte. */
const STALL_MS = 300_000;

/**
 * @param {string} url
 * @param {Record<string, string | File>} fields
 * @param {(fraction: number) => void} [onProgress]
 * @returns {Promise<any>} The JSON answer. Rejects with a GamesiteError.
 */
export function upload(url, fields, onProgress) {
  const [body, request] = [new FormData(), new XMLHttpRequest()];
  for (const [name, value] of Object.entries({ form_id: newFormId(), ...fields })) body.append(name, value);
  let timer = setTimeout(() => request.abort(), STALL_MS);
  request.open("POST", url);
  request.responseType = "json";
  request.setRequestHeader("Accept", "application/json");
  request.setRequestHeader("X-CSRFToken", csrfToken());
  request.upload.onprogress = ({ loaded, total }) => {
    clearTimeout(timer);
    timer = setTimeout(() => request.abort(), STALL_MS);
    onProgress?.(loaded / total);
  };
  return new Promise((resolve, reject) => {
    request.onloadend = () => {
      clearTimeout(timer);
      const { status, response } = request;
      if (!response) reject(new GamesiteError("offline", gettext("The site could not be reached. Try again.")));
      else if (status >= 400) reject(new GamesiteError(response.code, response.message));
      else resolve(response);
    };
    request.send(body);
  });
}
