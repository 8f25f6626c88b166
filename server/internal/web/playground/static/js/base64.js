// Bytes as text. Uint8Array's own methods for this are too new to count on.

// Few enough bytes to pass as arguments.
const CHUNK_BYTES = 3 * 4096;

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  let text = "";
  for (let i = 0; i < bytes.length; i += CHUNK_BYTES) text += btoa(Reflect.apply(String.fromCharCode, null, bytes.subarray(i, i + CHUNK_BYTES)));
  return text;
}

/** @param {Uint8Array} bytes */
export const toBase64Url = (bytes) => toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

/** @param {string} text in either alphabet */
export function fromBase64(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
