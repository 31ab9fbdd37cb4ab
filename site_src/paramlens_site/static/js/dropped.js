// The names of what was dropped or picked. No file is read here.
/** @import { Files } from "./fetching.js" */

/** A home folder could take minutes to list. disk.py has the same limits. */
const DEEPEST = 8;
const MOST_NAMES = 20_000;

/** @typedef {FileSystemEntry | FileSystemHandle} Item */

/** @param {FileList | File[]} list @returns {Files} */
export const picked = (list) =>
  new Map([...list].map((file) => [file.webkitRelativePath || file.name, async () => file]));

/** Call this during the event, after which a transfer is empty. @param {DataTransfer} transfer */
export async function dropped(transfer) {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  if (!items.some((item) => item.webkitGetAsEntry()?.isDirectory)) return picked(transfer.files);
  const top = await Promise.all(
    // Every browser has entries, but on a page from a disk Chromium can only list a handle.
    items.map(
      (item) =>
        (location.protocol === "file:" && item.getAsFileSystemHandle?.()) ||
        item.webkitGetAsEntry(),
    ),
  );
  /** @type {Files} */
  const files = new Map();
  // It grows as it is walked, so the shallow names come first.
  const queue = top.flatMap((item) => (item ? [{ item, path: item.name, depth: 0 }] : []));
  for (const { item, path, depth } of queue) {
    const open = opener(item);
    if (open) files.set(path, open);
    else if (depth <= DEEPEST && queue.length < MOST_NAMES && !item.name.startsWith(".")) {
      for await (const inner of inside(item)) {
        queue.push({ item: inner, path: `${path}/${inner.name}`, depth: depth + 1 });
      }
    }
  }
  return files;
}

/** None for a folder. @param {Item} item @returns {(() => Promise<File>) | undefined} */
function opener(item) {
  const file = /** @type {FileSystemFileEntry | FileSystemFileHandle} */ (item);
  if ("kind" in file) return file.kind === "file" ? () => file.getFile() : undefined;
  return file.isFile ? () => new Promise((ok, no) => file.file(ok, no)) : undefined;
}

/** @param {Item} item @returns {AsyncGenerator<Item>} */
async function* inside(item) {
  const folder = /** @type {FileSystemDirectoryEntry | FileSystemDirectoryHandle} */ (item);
  if ("values" in folder) return yield* folder.values();
  const reader = folder.createReader();
  for (;;) {
    /** A hundred at a time. @type {FileSystemEntry[]} */
    const some = await new Promise((ok, no) => reader.readEntries(ok, no));
    if (!some.length) return;
    yield* some;
  }
}
