// Translation, through the catalogue that Django serves.

/** @type {{gettext(text: string): string, ngettext(one: string, many: string, count: number): string}} */
const catalogue = /** @type {any} */ (globalThis).django;

/**
 * @param {string} text
 * @param {Record<string, string | number>} values For its `%(name)s` places.
 */
function fill(text, values) {
  return text.replace(/%\((\w+)\)s/g, (_, name) => String(values[name]));
}

/**
 * @param {string} text
 * @param {Record<string, string | number>} [values]
 */
export function gettext(text, values = {}) {
  return fill(catalogue.gettext(text), values);
}

/**
 * @param {string} one
 * @param {string} many
 * @param {number} count Fills `%(count)s`.
 * @param {Record<string, string | number>} [values]
 */
export function ngettext(one, many, count, values = {}) {
  return fill(catalogue.ngettext(one, many, Math.abs(count)), { count, ...values });
}

/** @param {number} seconds A whole number. 75 reads "1:15". */
export function clockTime(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @type {(text: string, maxLength: number) => string} */
export const truncate = (text, maxLength) => (text.length > maxLength ? `${text.slice(0, maxLength)}…` : text);

/** @type {Record<string, string> | undefined} */
let messageTexts;

/**
 * Words a code and its parameters, as `format_message` in rooms/messages.py does.
 * @param {{code: string, params: Record<string, string>}} message
 */
export function formatMessage({ code, params }) {
  const texts = (messageTexts ??= JSON.parse(document.getElementById("message-texts")?.textContent ?? "{}"));
  const style = /** @type {const} */ ({ dateStyle: "medium", timeStyle: "short" });
  const until = new Date(params.until).toLocaleString(document.documentElement.lang, style);
  const keys = [params.cause ?? code, ...["until", "reason"].filter((key) => params[key])];
  return params.text ?? keys.map((key) => fill(texts[key] ?? key, { ...params, until })).join(" ");
}
