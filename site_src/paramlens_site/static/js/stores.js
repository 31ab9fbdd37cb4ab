// Where a figure's state lives: in the page's address, or in the figure's own element.
/** @import { Store } from "./types" */
import { closest, isPlainClick } from "./dom.js";
import { isEmbed } from "./embed.js";
import { parse } from "./link.js";

// Safari throws after 100 history writes in 30 seconds, which a long drag would reach.
const WINDOW_MS = 30_000;
const PROMPT_WRITES = 60;
const LATE_WRITE_MS = 1000;
// A frame's entries would land in its host's history, and take over the reader's Back button.
const framed = window.parent !== window;

/** The address, while the history is at an entry that a dialog added. Only those have a state. */
const dialogEntry = () => history.state && location.href;
let lastDialogEntry = dialogEntry();

/** Adds an entry for Back to close it with. The next change takes that over. @param {HTMLDialogElement} dialog */
export function showDialog(dialog) {
  dialog.showModal();
  if (!framed && !history.state) history.pushState(1, "");
  lastDialogEntry = dialogEntry();
}

/**
 * The visualiser's and the embed's. The writes of one step, such as a drag, share a history entry.
 * @param {(link: string) => void} open Called with the address's state, and whenever it changes.
 * @returns {Store}
 */
export function addressStore(open) {
  let recentWrites = 0;
  let recordedStep = -1;
  let timer = 0;

  /** @param {string} link @param {number} step */
  function write(link, step) {
    const hash = `#${link}`;
    // A framed embed keeps its author's link, for a reader who comes back to the post.
    if (hash === location.hash || (framed && isEmbed)) return;
    recentWrites++;
    setTimeout(() => recentWrites--, WINDOW_MS);
    try {
      const replaces = step === recordedStep || framed || history.state;
      history[replaces ? "replaceState" : "pushState"](null, "", hash);
      lastDialogEntry = null;
      recordedStep = step;
    } catch {
      // Some sandboxes forbid it. The figure works without an address.
    }
  }

  return {
    connect() {
      const read = () => {
        clearTimeout(timer);
        open(location.hash);
      };
      // Not hashchange, which would miss a step back from a refused value to the same address.
      addEventListener("popstate", () => {
        const dialog = /** @type {HTMLDialogElement | null} */ (
          document.querySelector("dialog:modal")
        );
        const leftDialogEntry = lastDialogEntry === location.href && !history.state;
        lastDialogEntry = dialogEntry();
        dialog?.close();
        if (!leftDialogEntry) read();
        // The dialog was closed in some other way, so this Back has done nothing yet.
        else if (!dialog) history.back();
      });
      read();
    },
    record(link, step) {
      clearTimeout(timer);
      // A write makes the browser lay the page out, so it comes last, though still in this task.
      if (recentWrites < PROMPT_WRITES) queueMicrotask(() => write(link, step));
      else timer = window.setTimeout(write, LATE_WRITE_MS, link, step);
    },
  };
}

/**
 * That of a figure in an article. It starts as its author's link, in `data-live`, which Reset
 * returns to. Its link to the visualiser follows the reader's changes.
 * @param {HTMLElement} element @returns {Store}
 */
export function elementStore(element) {
  const authorsLink = element.dataset.live ?? "";
  const reset = element.querySelector("[data-reset]");
  const onward = element.querySelector(".onward a");
  const visualiser = onward?.getAttribute("href")?.split("#")[0];
  let onTouch = () => {};
  return {
    connect(figure) {
      // The first move was a stop, but the next may be a combination.
      onTouch = () => figure.warmUp();
      figure.adopt(parse(authorsLink));
      element.setAttribute("data-alive", "");
      // Its one panel is the figure itself, so it does not wait for a pause in the input.
      figure.onDraw = () => figure.panels.refresh();
      reset?.addEventListener("click", () => {
        figure.options.clear();
        figure.open(parse(authorsLink));
      });
      element.addEventListener("click", (event) => {
        const link = closest(event, "a[data-opens]");
        if (!link || link === onward || !isPlainClick(event)) return;
        event.preventDefault();
        const state = parse(link.getAttribute("href") ?? "");
        state.delete("view");
        figure.follow(state);
      });
    },
    record(link) {
      reset?.toggleAttribute("hidden", link === authorsLink);
      onTouch();
      onward?.setAttribute("href", `${visualiser}#${link}`);
    },
  };
}
