// Brings Python the bytes that it asks for, from the reader's files or from the Hub.
/** @import { Fetched, Get, Slice } from "./types" */

/** How long the Hub may take over each STRIDE bytes. A trickle would never end. */
const PATIENCE_MS = 30_000;
const STRIDE = 4096;

/** Each file by its path. One in a dropped folder is only opened if it is needed.
 * @typedef {Map<string, () => Promise<Blob>>} Files */

/** @param {Files} files @param {Slice} slice @returns {Promise<Fetched>} */
export async function readSlice(files, { name, start, end }) {
  try {
    const file = await files.get(name)?.();
    if (!file) return { missing: true };
    // Read now, so that a fault is put down to this file.
    return { body: new Blob([await file.slice(start, end).arrayBuffer()]), size: file.size };
  } catch {
    return {};
  }
}

/**
 * @param {Get} get @param {AbortSignal} cancelled @param {(bytes: number) => void} onBytes
 * @returns {Promise<Fetched>}
 */
export async function request({ url, range, most }, cancelled, onBytes) {
  const controller = new AbortController();
  const stop = () => controller.abort();
  cancelled.addEventListener("abort", stop);
  let timer = setTimeout(stop, PATIENCE_MS);
  try {
    const response = await fetch(url, {
      // Any other header would need a preflight, which the Hub's storage may refuse.
      headers: range ? { Range: range } : {},
      cache: range ? "no-store" : "default",
      credentials: "omit",
      referrerPolicy: "no-referrer",
      signal: controller.signal,
    });
    const { status, headers, body } = response;
    // A 200 in place of a range is the whole of a file that may be many gigabytes.
    const reader = status === (range ? 206 : 200) ? body?.getReader() : undefined;
    const pieces = [];
    for (let length = 0; reader && length <= most; ) {
      const { value } = await reader.read();
      if (!value) break;
      if ((length % STRIDE) + value.length >= STRIDE) {
        clearTimeout(timer);
        timer = setTimeout(stop, PATIENCE_MS);
      }
      pieces.push(value);
      length += value.length;
      onBytes(value.length);
    }
    return { status, headers: Object.fromEntries(headers), body: new Blob(pieces) };
  } catch {
    return { timedOut: controller.signal.aborted };
  } finally {
    clearTimeout(timer);
    cancelled.removeEventListener("abort", stop);
    stop();
  }
}

/** @param {Blob} blob @returns {Promise<string>} */
export function encode(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => {
      const address = String(reader.result);
      resolve(blob.size ? address.slice(address.indexOf(",") + 1) : "");
    };
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}
