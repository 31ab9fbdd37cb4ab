// Runs in the head, before the first paint. It is all the script that the first figure waits for.
import { closest, makeAlert, makeButton, root } from "./dom.js";
import { runScript } from "./payloads.js";

// So that a link to other settings never flashes the default's numbers.
if (location.hash) root.dataset.figure = "blank";
const theme = /[#&]theme=(light|dark)(&|$)/.exec(location.hash)?.[1];
if (theme) root.dataset.theme = theme;

// A page on a disk may not fetch it, and would log an error.
if (location.protocol === "file:") document.querySelector("[rel=manifest]")?.remove();

/** What was typed, switched or slid before the page's script arrived. @type {Set<HTMLInputElement>} */
const touched = new Set();

/** @param {Event} event */
function remember({ target }) {
  const input = /** @type {HTMLInputElement} */ (target);
  touched.delete(input);
  touched.add(input);
}

/** The picker or the place that was last asked for meanwhile. @type {HTMLElement | null} */
let tapped = null;

/** @param {Event} event */
function rememberTap(event) {
  tapped = closest(event, "[data-picks],[data-goes][href^='#']");
  if (tapped) event.preventDefault();
}

/** @param {string} address */
function start(address) {
  if (!self.paramlensStart) return offerRetry(address);
  removeEventListener("input", remember);
  removeEventListener("click", rememberTap);
  const edits = [...touched].map((input) => ({ input, value: input.value, on: input.checked }));
  self.paramlensStart();
  for (const { input, value, on } of edits) {
    Object.assign(input, input.type === "file" ? {} : { value, checked: on });
    if (input.type === "radio" && !on) continue;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    // Text that is still being typed is not complete, so it is not refused yet.
    if (input.type !== "text") input.dispatchEvent(new Event("change", { bubbles: true }));
  }
  tapped?.click();
}

/** @param {string} address */
function offerRetry(address) {
  root.dataset.engine = "failed";
  const retry = makeButton("Try again", {});
  const message = "This page’s script did not arrive, so the figure does not follow the controls.";
  const alert = makeAlert("failure", `${message} If trying again fails, reload the page.`, [retry]);
  retry.onclick = async () => {
    alert.remove();
    root.dataset.engine = "idle";
    await runScript(address, true).catch(() => {});
    start(address);
  };
  document.querySelector("[data-alerts]")?.append(alert);
}

addEventListener("input", remember);
// Fetched from here, since WebKit refuses a tag for it under our policy in a sandboxed frame.
const address = document.currentScript?.dataset.script;
if (address) addEventListener("click", rememberTap);
const arrived = address && runScript(address).catch(() => {});
document.addEventListener("DOMContentLoaded", () => {
  if (arrived) arrived.then(() => start(address));
  else removeEventListener("input", remember); // The page holds its script, which has run.
});
