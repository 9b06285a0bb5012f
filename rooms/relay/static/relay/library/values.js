// What a game may send or store: only what arrives as it was sent.

/** @param {any} value Nothing if JSON can hold it. */
function unsupportedKind(value) {
  if (typeof value === "number") return Number.isFinite(value) ? null : String(value);
  if (value === null || Array.isArray(value) || ["string", "boolean"].includes(typeof value)) return null;
  if (value === undefined) return "undefined";
  // Not compared with Object.prototype, since each frame has its own.
  const prototype = Object.getPrototypeOf(value);
  if (typeof value === "object" && !(prototype && Object.getPrototypeOf(prototype))) return null;
  return value.constructor?.name || "An instance of a class";
}

/**
 * @param {any} text
 * @throws {TypeError} It names a value that String() would turn into something like "[object Object]".
 */
export function checkText(text) {
  if (["string", "boolean"].includes(typeof text) || Number.isFinite(text)) return String(text);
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
    const kind = value === undefined && !Array.isArray(this) ? null : unsupportedKind(value);
    if (!kind) return value;
    const where = key && ` at "${key}"`;
    throw new TypeError(`${kind}${where} cannot be sent. Use plain objects, arrays, strings, finite numbers, booleans and null.`);
  });
  return whole;
}
