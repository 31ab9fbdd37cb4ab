// Copying and downloading text that is on the page.
import { closest } from "./dom.js";

const CONFIRMATION_MS = 2000;

/** @param {EventTarget} scope */
export function listenForTakeaways(scope) {
  scope.addEventListener("click", (event) => {
    const button = closest(event, "[data-copy],[data-download]");
    const source = button?.closest("[data-takeaway]")?.querySelector("[data-text]");
    if (!button || !source) return;
    const { download } = button.dataset;
    if (download) save(new Blob([source.textContent ?? ""]), download);
    else copy(source, button);
  });
}

/** @param {Blob} blob @param {string} name */
export function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(blob);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Where the clipboard is out of reach, the text is left selected. @param {Element} source @param {HTMLElement} button */
async function copy(source, button) {
  let done = true;
  try {
    await navigator.clipboard.writeText(source.textContent ?? "");
  } catch {
    getSelection()?.selectAllChildren(source);
    done = document.execCommand("copy");
  }
  button.dataset.label ??= button.textContent ?? "";
  button.ariaLive = "polite";
  button.textContent = done ? "Copied" : "Selected: copy it with your keyboard";
  setTimeout(() => {
    button.textContent = button.dataset.label ?? "";
  }, CONFIRMATION_MS);
}

/** At twice the size, for sharp screens. @param {string} address An SVG's. @returns {Promise<Blob>} */
export async function pngOf(address) {
  const image = Object.assign(new Image(), { src: address });
  await image.decode();
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob((blob) => blob && resolve(blob)));
}
