// A config that is dropped, picked or pasted. Its bytes go to Python, which answers with a link.
import { parse } from "./address.js";
import { closest, makeAlert, root } from "./dom.js";
import { showFigure } from "./figure.js";
import { engine, open } from "./session.js";

/** @param {HTMLElement} panel */
export function listenForConfigs(panel) {
  const picker = /** @type {HTMLInputElement} */ (panel.querySelector("[type=file]"));
  const text = /** @type {HTMLTextAreaElement} */ (panel.querySelector("textarea"));
  const result = /** @type {HTMLElement} */ (panel.querySelector("[data-own-result]"));
  let latest = 0;

  /** @param {string} message */
  function refuse(message) {
    result.replaceChildren(makeAlert("config", `${message} The figure has not changed.`));
    result.scrollIntoView({ block: "nearest" });
  }

  /** @param {Blob} blob */
  async function count(blob) {
    const ticket = ++latest;
    result.textContent = engine.state === "ready" ? "" : "Starting Python to read it…";
    // One byte over the limit is enough for Python to refuse a file of any size.
    const base64 = await encode(blob.slice(0, Number(panel.dataset.own) + 1));
    if (base64 === undefined)
      return refuse("That could not be read. If it is a folder, drop the config.json inside it.");
    const reply = await engine.ask({ kind: "config", base64 });
    if (ticket !== latest) return;
    result.replaceChildren();
    if (reply?.link) {
      open(parse(reply.link));
      showFigure();
    } else if (reply?.problems) {
      refuse(reply.problems.map(({ message }) => message).join(" "));
    } else if (engine.state === "failed") {
      refuse("A config cannot be read without the Python engine, which could not start.");
    }
  }

  /** Of several files, such as all of a model's, the config. @param {FileList} files */
  function countFiles(files) {
    const file = [...files].find(({ name }) => name === "config.json") ?? files[0];
    if (file) count(file);
  }

  /** @param {DataTransfer | null} transfer @param {Event} event */
  function receive(transfer, event) {
    if (transfer?.files.length) {
      event.preventDefault();
      countFiles(transfer.files);
    } else if (transfer?.getData("text").includes("{") && !closest(event, "input,textarea")) {
      event.preventDefault();
      text.value = transfer.getData("text");
      count(new Blob([text.value]));
    }
  }

  picker.addEventListener("change", () => {
    if (picker.files) countFiles(picker.files);
    picker.value = "";
  });
  panel.querySelector("button")?.addEventListener("click", () => count(new Blob([text.value])));
  text.addEventListener("input", (event) => {
    const { inputType, data } = /** @type {InputEvent} */ (event);
    // Text that arrives all at once is whole; text that is typed waits for the button.
    if (/^insert(?!Line|Comp)/.test(inputType) && data?.length !== 1) count(new Blob([text.value]));
  });
  addEventListener("paste", (event) => receive(event.clipboardData, event));
  addEventListener("drop", (event) => {
    root.removeAttribute("data-dropping");
    receive(event.dataTransfer, event);
  });
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    root.setAttribute("data-dropping", "");
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) root.removeAttribute("data-dropping");
  });
}

/** @param {Blob} blob @returns {Promise<string | undefined>} */
function encode(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => resolve(undefined);
    reader.readAsDataURL(blob);
  });
}
