// Binary messages. A frame is a header's length in two bytes, the header as JSON, and the bytes.

const TYPED_ARRAYS = new Map(
  [
    Uint8Array, Int8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array,
    Float32Array, Float64Array, BigInt64Array, BigUint64Array, DataView,
  ].map((type) => [type.name, /** @type {new (buffer: ArrayBuffer) => ArrayBufferView} */ (type)]),
);
const LENGTH_BYTES = 2;

/**
 * @param {any} value
 * @returns {{kind: string, payload: Uint8Array} | null} A copy of its bytes, if it can be rebuilt from them.
 */
export function asBinary(value) {
  // By name, since each frame has its own classes. Node's Buffer is a Uint8Array.
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (![kind, "Buffer"].includes(value?.constructor?.name)) return null;
  if (kind === "ArrayBuffer") return { kind, payload: new Uint8Array(value).slice() };
  if (!TYPED_ARRAYS.has(kind)) return null;
  return { kind, payload: new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice() };
}

/**
 * @param {string} json
 * @param {Uint8Array} payload
 */
export function writeBinary(json, payload) {
  const header = new TextEncoder().encode(json);
  const frame = new Uint8Array(LENGTH_BYTES + header.length + payload.length);
  new DataView(frame.buffer).setUint16(0, header.length);
  frame.set(header, LENGTH_BYTES);
  frame.set(payload, LENGTH_BYTES + header.length);
  return frame;
}

/**
 * @param {ArrayBuffer} frame
 * @returns {object} Its header, with the bytes as `data`.
 */
export function readBinary(frame) {
  const end = LENGTH_BYTES + new DataView(frame).getUint16(0);
  const header = JSON.parse(new TextDecoder().decode(frame.slice(LENGTH_BYTES, end)));
  const [Type, buffer] = [TYPED_ARRAYS.get(header.kind), frame.slice(end)];
  return { ...header, data: Type ? new Type(buffer) : buffer };
}
