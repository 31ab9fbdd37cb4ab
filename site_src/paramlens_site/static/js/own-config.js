// A model of one's own: files that are dropped or picked, pasted text, or a name on the Hub.
/** @import { Files } from "./fetching.js" */
/** @import { Opening } from "./opening.js" */
import { closest, root } from "./dom.js";
import { dropped, picked } from "./dropped.js";

const HUB_ADDRESS = /^\s*(hf:|(https?:\/\/)?(www\.)?(huggingface|hf)\.co\/)\S+\s*$/i;
const NO_FILES =
  "The browser sees no files in that folder. It skips symbolic links, which is what the " +
  "Hugging Face cache holds: open the folder and drop the files themselves.";

/** @param {string} text */
export const isHubName = (text) => HUB_ADDRESS.test(text) || /^[^\s/{]+\/\S+$/.test(text);

/** JSON, YAML, Python or a printed model, and not a name. @param {string} text */
export const isConfigText = (text) =>
  !HUB_ADDRESS.test(text) && /[{=]|\w: |\w\($|\S\s*\n\s*\S/.test(text);

/** @param {HTMLElement} picker @param {() => Opening} begin */
export function listenForConfigs(picker, begin) {
  // One byte over the limit is enough for Python to refuse a file of any size.
  const configBytes = Number(picker.dataset.own) + 1;

  /** @param {Files | Promise<Files>} listing */
  async function countFiles(listing) {
    const opening = begin();
    try {
      const files = await listing;
      const names = [...files.keys()];
      const [name = ""] = names;
      // A config alone needs none of the checkpoint readers, so they are not fetched for it.
      const config = names.length === 1 && /\.json$/i.test(name) && !name.includes(".index.");
      const file = config && (await files.get(name)?.());
      if (file) opening.config(file.slice(0, configBytes));
      else if (names.length) opening.checkpoint({ names }, files);
      else opening.refuse(NO_FILES);
    } catch {
      opening.refuse("The browser would not list that folder. Use “Pick a folder” instead.");
    }
  }

  /** @param {string} text */
  function countText(text) {
    if (isConfigText(text)) begin().config(new Blob([text]).slice(0, configBytes));
    else begin().checkpoint({ hub: text.trim() });
  }

  /** @param {DataTransfer | null} transfer @param {Event} event */
  function receive(transfer, event) {
    const pasted = transfer?.getData("text") ?? "";
    if (transfer?.files.length) {
      event.preventDefault();
      countFiles(dropped(transfer));
    } else if (!closest(event, "input,textarea")) {
      if (!isConfigText(pasted) && !HUB_ADDRESS.test(pasted)) return;
      event.preventDefault();
      countText(pasted);
    }
  }

  const filePicker = /** @type {HTMLInputElement} */ (picker.querySelector("[type=file]"));
  const folderPicker = document.createElement("input");
  Object.assign(folderPicker, { type: "file", webkitdirectory: true });
  for (const input of [filePicker, folderPicker]) {
    input.addEventListener("change", () => {
      if (input.files?.length || input === folderPicker) countFiles(picked(input.files ?? []));
      input.value = "";
    });
  }
  picker.querySelector("[data-pick-folder]")?.addEventListener("click", () => folderPicker.click());
  addEventListener("paste", (event) => receive(event.clipboardData, event));
  addEventListener("drop", (event) => {
    root.removeAttribute("data-dropping");
    receive(event.dataTransfer, event);
  });
  // Both, or a file that is let go just as it reaches another element would be refused.
  for (const name of /** @type {const} */ (["dragenter", "dragover"])) {
    addEventListener(name, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      root.setAttribute("data-dropping", "");
    });
  }
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) root.removeAttribute("data-dropping");
  });
  return countText;
}
