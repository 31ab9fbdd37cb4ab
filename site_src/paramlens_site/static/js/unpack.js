/** The bytes in base64 of something compressed. @param {string} packed @param {CompressionFormat} [format] */
export function unpack(packed, format = "gzip") {
  const bytes = new Blob([fromBase64(packed)]);
  return bytes.stream().pipeThrough(new DecompressionStream(format));
}

/** @param {string} text */
function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}
