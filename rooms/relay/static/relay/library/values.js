// What a game may send or store: only what arrives as it was sent.

import { toJson } from "../../rooms/outbox.js";

// The server cannot read half of a surrogate pair. So it travels as U+FFFD, which is what other
// clients would show for it, and an invisible character that says which half it was.
const CODED_HALF = /\ufffd([\u{e0800}-\u{e0fff}])/gu;
const HALF_OFFSET = 0xe0800 - 0xd800;
// Stands in for -0, which JSON has but JSON.stringify does not write. No checked string can hold it.
const MINUS_ZERO = "\ufffd\u{e0800}-0";

/** For checked values. Unlike JSON's own functions, these two change none of them. */
export const exactJson = {
  /** @param {unknown} whole */
  stringify: (whole) =>
    JSON.stringify(whole, (_key, value) => (Object.is(value, -0) ? MINUS_ZERO : value))
      .replaceAll(`"${MINUS_ZERO}"`, "-0")
      .replace(/\\\\|\\u(d[89a-f]..)/g, (found, half) =>
        half ? `\ufffd${String.fromCodePoint(parseInt(half, 16) + HALF_OFFSET)}` : found,
      ),
  /** @param {string} json */
  parse: (json) =>
    JSON.parse(json.replace(CODED_HALF, (_found, code) => `\\u${(code.codePointAt(0) - HALF_OFFSET).toString(16)}`)),
};

/** @param {any} value Nothing if JSON can hold it. */
function unsupportedKind(value) {
  if (typeof value === "number") return Number.isFinite(value) ? null : String(value);
  if (typeof value === "string") return value.search(CODED_HALF) < 0 ? null : "U+FFFD before an unassigned character";
  if (value === null || typeof value === "boolean") return null;
  if (value === undefined) return "undefined";
  // Not compared with Object.prototype, since each frame has its own.
  const prototype = Object.getPrototypeOf(value);
  const isPlain = Array.isArray(value)
    ? Array.isArray(prototype)
    : typeof value === "object" && !(prototype && Object.getPrototypeOf(prototype));
  if (!isPlain) return value.constructor?.name || "An instance of a class";
  if (Array.isArray(value) && Object.keys(value).length > value.length) return "Array with named fields";
  const isEnumerable = (/** @type {symbol} */ key) => Object.prototype.propertyIsEnumerable.call(value, key);
  return Object.getOwnPropertySymbols(value).some(isEnumerable) ? "Symbol as a key" : null;
}

/**
 * @param {any} text
 * @throws {TypeError} It names a value that String() would turn into something like "[object Object]".
 */
export function checkText(text) {
  if (["string", "boolean"].includes(typeof text) || Number.isFinite(text)) return JSON.parse(toJson(String(text)));
  const kind = text === null ? "null" : (unsupportedKind(text) ?? (Array.isArray(text) ? "Array" : "Object"));
  throw new TypeError(`${kind} cannot be sent as chat. Pass a string, or use send() for data.`);
}

/**
 * JSON.stringify would quietly turn a Map into {}, a Date into a string and NaN into null.
 * @template T
 * @param {T} whole
 * @throws {TypeError} It names the first value, at any depth, that is not JSON.
 */
export function checkJson(whole) {
  JSON.stringify(whole, function (key) {
    // The replacer's own argument has been through toJSON already.
    const value = this[key];
    // A field that is left out reads as undefined too.
    const kind = value === undefined && !Array.isArray(this) ? null : (unsupportedKind(value) ?? unsupportedKind(key));
    if (!kind) return value;
    const where = key && ` at "${key}"`;
    throw new TypeError(`${kind}${where} cannot be sent. Use plain objects, arrays, strings, finite numbers, booleans and null.`);
  });
  return whole;
}

/**
 * @param {number} value
 * @param {string} name
 */
export function checkInteger(value, name, min = 0, max = Number.MAX_SAFE_INTEGER) {
  if (Number.isInteger(value) && value >= min && value <= max) return value || 0;
  throw new RangeError(`${name} must be a whole number from ${min} to ${max}, not ${String(value)}.`);
}

/**
 * @param {string} value
 * @param {string} name
 */
export function checkString(value, name) {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string.`);
  return value;
}

/**
 * A value that was changed in place would differ from everybody else's.
 * @template T
 * @param {T} value
 */
export function frozen(value) {
  if (typeof value === "object" && !Object.isFrozen(value)) {
    Object.values(Object.freeze(/** @type {object} */ (value))).forEach(frozen);
  }
  return value;
}
