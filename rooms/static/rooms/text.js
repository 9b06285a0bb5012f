// Texts, numbers and times in the page's language. Django serves the catalogue.

/**
 * @type {{gettext(text: string): string, pgettext(context: string, text: string): string,
 *   ngettext(one: string, many: string, count: number): string}}
 */
const catalogue = /** @type {any} */ (globalThis).django;
const language = globalThis.document?.documentElement.lang || "en";
// The browser's region, if it has the page's language: en-GB writes dates unlike en-US.
export const locale = globalThis.navigator?.languages?.find((tag) => tag.startsWith(`${language}-`)) ?? language;

const numbers = new Intl.NumberFormat(locale);
const ordinals = new Intl.PluralRules(language, { type: "ordinal" });

/** @type {(number: number) => string} */
export const formatNumber = (number) => numbers.format(number);

/** @type {(items: string[]) => string} "A, B and C". */
export const formatList = (items) => new Intl.ListFormat(locale).format(items);

/** @type {(items: string[]) => string} "A, B, C", for a list that may go on. */
export const joinList = (items) => items.join(new Intl.ListFormat(locale).formatToParts(["A", "B", "C"])[1].value);

/** @type {(text: string) => string[]} The items of a typed line, whichever keyboard its commas came from. */
export const splitList = (text) =>
  text
    .split(/[,，、､]/)
    .map((item) => item.trim())
    .filter(Boolean);

/** @type {(share: number) => string} 0.5 reads "50%". */
export const formatPercent = new Intl.NumberFormat(locale, { style: "percent" }).format;

/** @type {Record<string, Intl.DateTimeFormatOptions>} */
const TIME_STYLES = {
  date: { dateStyle: "medium" },
  time: { timeStyle: "short" },
  both: { dateStyle: "medium", timeStyle: "short" },
};

/**
 * In the reader's time zone.
 * @param {string | number} moment ISO 8601, or milliseconds since 1970.
 * @param {string} [shows] `date`, `time` or `both`.
 */
export function formatTime(moment, shows = "both") {
  return new Date(moment).toLocaleString(locale, TIME_STYLES[shows]);
}

/** @param {number} number */
export function ordinal(number) {
  const kind = ordinals.select(number);
  // Translators: Ordinals of the CLDR category "one". Those that your language lacks are not used.
  if (kind === "one") return gettext("%(number)sst", { number });
  if (kind === "two") return gettext("%(number)snd", { number });
  if (kind === "few") return gettext("%(number)srd", { number });
  // Translators: All other ordinals, for a rank.
  return gettext("%(number)sth", { number });
}

/** @param {number} number In an order, which some languages count unlike a rank. */
export function position(number) {
  return ordinals.select(number) === "other" ? pgettext("position in an order", "%(number)sth", { number }) : ordinal(number);
}

/**
 * @param {string} text
 * @param {Record<string, string | number>} values For its `%(name)s` places. Numbers follow the locale.
 */
function fill(text, values) {
  return text.replace(/%(?:\((\w+)\)s|%)/g, (_, name) => {
    const value = name ? values[name] : "%";
    return typeof value === "number" ? formatNumber(value) : String(value);
  });
}

/**
 * @param {string} text
 * @param {Record<string, string | number>} [values]
 */
export function gettext(text, values = {}) {
  return fill(catalogue.gettext(text), values);
}

/**
 * @param {string} context Tells apart the meanings of a short text, such as "Close".
 * @param {string} text
 * @param {Record<string, string | number>} [values]
 */
export function pgettext(context, text, values = {}) {
  return fill(catalogue.pgettext(context, text), values);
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
  const until = params.until && formatTime(params.until);
  const keys = [params.cause ?? code, ...["until", "reason"].filter((key) => params[key])];
  return params.text ?? keys.map((key) => fill(texts[key] ?? key, { ...params, until })).join(" ");
}
