// Numbers as the host writes them, and in the stored form: a decimal point and no grouping.

const STORED = /^-?\d+(\.\d+)?$/;

/** @param {string} locale */
function symbols(locale) {
  const parts = new Intl.NumberFormat(locale).formatToParts(1234567.5);
  const [group, decimal] = ["group", "decimal"].map((type) => parts.find((part) => part.type === type)?.value ?? "");
  const digits = [...new Intl.NumberFormat(locale, { useGrouping: false }).format(9876543210)].reverse();
  return { group, decimal, digits };
}

/** @type {(text: string, group: string, decimal: string) => string | null} */
function read(text, group, decimal) {
  const separator = `[\\s'’${group}]`;
  const whole = `\\d*|[1-9]\\d{0,2}(?:${separator}\\d{2,3})*${separator}\\d{3}`;
  const match = new RegExp(`^(?=.*\\d)([-−–]?)\\+?(${whole})(?:[${decimal}](\\d*))?$`).exec(text);
  return match && `${match[1] && "-"}${BigInt(match[2].replace(/\D/g, ""))}${match[3] ? `.${match[3]}` : ""}`;
}

/**
 * The locale settles only what is in doubt, such as 1.000: a keypad may offer just the other separator.
 * @param {string} text
 * @returns {string | null} In the stored form.
 */
export function parseNumber(text, locale = navigator.language) {
  const { group, decimal, digits } = symbols(locale);
  const plain = [...text.trim()].map((each) => (digits.includes(each) ? digits.indexOf(each) : each)).join("");
  const narrow = plain.replace(/[\uff0b-\uff19]/g, (wide) => wide.normalize("NFKC"));
  return read(narrow, group, decimal) ?? read(narrow, ",", ".") ?? read(narrow, ".", ",");
}

/**
 * For an input box. Text that is no number stays as it was typed.
 * @param {string} stored
 */
export const localNumber = (stored) =>
  STORED.test(stored) ? stored.replace(".", symbols(navigator.language).decimal) : stored;

/**
 * Grouped by spaces, which no locale reads as a decimal separator.
 * @param {string} stored
 */
export const echoNumber = (stored) =>
  localNumber(stored).replace(/^-?\d{5,}/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, "\u202f"));
