/** @import { Params } from "./types" */
import { isOption } from "./options.js";

// Safari throws after 100 history writes in 30 seconds, which a long drag would reach.
const WINDOW_MS = 30_000;
const PROMPT_WRITES = 60;
const LATE_WRITE_MS = 1000;

/** A frame's entries would land in its host's history, and take over the reader's Back button. */
const framed = window.parent !== window;

let recentWrites = 0;
let recordedStep = -1;
let timer = 0;

/**
 * The engine refuses a setting with a plus sign or with two values, so neither is lost here.
 * @param {string} link @returns {Params}
 */
export function parse(link) {
  /** @type {Params} */
  const params = new Map();
  const query = link.replace(/^#/, "").replace(/(^|&)(\w+)=\+/g, "$1$2=%2B");
  for (const [key, value] of new URLSearchParams(query)) {
    const earlier = params.get(key);
    params.set(key, earlier && earlier !== value && !isOption(key) ? `${earlier}&${value}` : value);
  }
  return params;
}

/** Call `open` with the address's state, now and whenever it changes. @param {(link: string) => void} open */
export function followAddress(open) {
  const read = () => {
    clearTimeout(timer);
    open(location.hash);
  };
  // Not hashchange, which would miss a step back from a refused value to the same address.
  addEventListener("popstate", read);
  read();
}

/**
 * Put `link` in the address. Writes for one step, such as one drag, share an entry in the history.
 * @param {string} link @param {number} step
 */
export function record(link, step) {
  clearTimeout(timer);
  // A write makes the browser lay the page out, so it comes last, though still in this task.
  if (recentWrites < PROMPT_WRITES) queueMicrotask(() => write(link, step));
  else timer = window.setTimeout(write, LATE_WRITE_MS, link, step);
}

/** @param {string} link @param {number} step */
function write(link, step) {
  const hash = `#${link}`;
  if (hash === location.hash) return;
  recentWrites++;
  setTimeout(() => recentWrites--, WINDOW_MS);
  try {
    history[step === recordedStep || framed ? "replaceState" : "pushState"](null, "", hash);
    recordedStep = step;
  } catch {
    // Some sandboxes forbid it. The figure works without an address.
  }
}
