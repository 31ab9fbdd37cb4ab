// The engine's payloads. They arrive as scripts, beside the page or at the end of it.

/** @param {string} address */
const fileName = (address) => address.split("/").at(-1);

/** @param {string} address @param {boolean} [afresh] Past the HTTP cache. */
export function runScript(address, afresh = false) {
  const script = document.createElement("script");
  return new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = () => reject(new Error(`${fileName(address)} did not load`));
    script.src = afresh ? `${address}?${Date.now()}` : address;
    document.head.append(script);
  }).finally(() => script.remove());
}

/**
 * @param {string} name @param {string | undefined} address
 * @param {boolean} afresh Past the HTTP cache. @returns {Promise<string>}
 */
export async function loadPayload(name, address, afresh) {
  await (address ? runScript(address, afresh) : restOfPage());
  const packed = self.paramlensPayloads?.[name];
  if (!packed) throw new Error(`${address ? fileName(address) : "this file"} is incomplete`);
  if (address) delete self.paramlensPayloads?.[name];
  return packed;
}

/** @param {Record<string, string>} paths @param {string} base */
export const addressesOf = (paths, base) =>
  Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, new URL(path, base).href]));

export function restOfPage() {
  return new Promise((resolve) => {
    if (document.readyState !== "loading") resolve(undefined);
    else document.addEventListener("readystatechange", resolve, { once: true });
  });
}
