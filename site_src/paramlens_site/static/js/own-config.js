// A model of one's own: files that are dropped or picked, pasted text, or a name on the Hub.
/** @import { Files } from "./fetching.js" */
import { closest, root } from "./dom.js";
import { dropped, picked } from "./dropped.js";
import { Opening } from "./opening.js";

const HUB_ADDRESS = /^\s*(hf:|(https?:\/\/)?(www\.)?(huggingface|hf)\.co\/)\S+\s*$/i;

/** @param {HTMLElement} panel */
export function listenForConfigs(panel) {
  /** @param {string} selector */
  const find = (selector) => /** @type {HTMLInputElement} */ (panel.querySelector(selector));
  const text = find("textarea");
  const hub = find("[data-hub]");
  const picker = find("[type=file]");
  const result = find("[data-own-result]");
  // One byte over the limit is enough for Python to refuse a file of any size.
  const configBytes = Number(panel.dataset.own) + 1;

  /** On a phone, it reports right under the control that was used. @param {Element} control */
  function begin(control) {
    control.closest("div")?.after(result);
    return new Opening(result);
  }

  /** @param {Files | Promise<Files>} listing */
  async function countFiles(listing) {
    const opening = begin(picker);
    try {
      const files = await listing;
      const names = [...files.keys()];
      const [name = ""] = names;
      // A config alone needs none of the checkpoint readers, so they are not fetched for it.
      const config = names.length === 1 && /\.json$/i.test(name) && !name.includes(".index.");
      const file = config && (await files.get(name)?.());
      if (file) opening.config(file.slice(0, configBytes));
      else opening.checkpoint({ names }, files);
    } catch {
      opening.refuse("The browser would not list that folder. Use “Pick a folder” instead.");
    }
  }

  function countFromHub() {
    if (hub.value.trim()) begin(hub).checkpoint({ hub: hub.value });
    else hub.focus();
  }

  function countText() {
    if (!HUB_ADDRESS.test(text.value)) {
      begin(text).config(new Blob([text.value]).slice(0, configBytes));
      return;
    }
    hub.value = text.value.trim();
    text.value = "";
    countFromHub();
  }

  /** @param {DataTransfer | null} transfer @param {Event} event */
  function receive(transfer, event) {
    const pasted = transfer?.getData("text") ?? "";
    if (transfer?.files.length) {
      event.preventDefault();
      countFiles(dropped(transfer));
    } else if (!closest(event, "input,textarea")) {
      if (!pasted.includes("{") && !HUB_ADDRESS.test(pasted)) return;
      event.preventDefault();
      text.value = pasted;
      countText();
    }
  }

  const folderPicker = document.createElement("input");
  Object.assign(folderPicker, { type: "file", webkitdirectory: true });
  for (const input of [picker, folderPicker]) {
    input.addEventListener("change", () => {
      if (input.files?.length) countFiles(picked(input.files));
      input.value = "";
    });
  }
  find("[data-pick-folder]").addEventListener("click", () => folderPicker.click());
  find("[data-count-hub]").addEventListener("click", countFromHub);
  hub.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) countFromHub();
  });
  find("[data-count-text]").addEventListener("click", countText);
  text.addEventListener("input", (event) => {
    const { inputType, data } = /** @type {InputEvent} */ (event);
    // Text that arrives all at once is whole; text that is typed waits for the button.
    if (/^insert(?!Line|Comp)/.test(inputType) && data?.length !== 1) countText();
  });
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
}
