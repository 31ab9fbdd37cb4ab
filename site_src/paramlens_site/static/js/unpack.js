/** The bytes in base64 of something compressed. @param {string} packed @param {CompressionFormat} [format] */
export function unpack(packed, format = "gzip") {
  // Not through a Blob, which WebKit will not read in the worker of a file:// page.
  const bytes = new ReadableStream({
    start(stream) {
      stream.enqueue(fromBase64(packed));
      stream.close();
    },
  });
  return bytes.pipeThrough(new DecompressionStream(format));
}

/** @param {string} text */
function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}
