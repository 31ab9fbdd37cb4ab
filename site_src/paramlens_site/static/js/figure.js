/** @import { View } from "./types" */
import { announceTotal } from "./announce.js";
import { all, patch, root } from "./dom.js";
import { relight } from "./highlight.js";
import { options, withOptions } from "./options.js";
import { drawTable } from "./table.js";

const BADGES = {
  current: "",
  blank: "",
  waiting: "Counting…",
  stale: "Last valid figure",
  saved: "Author’s saved figure",
};
const slots = all("[data-slot]");

/** @param {View} view */
export function drawFigure(view) {
  for (const slot of slots) patch(slot, view.slots[slot.dataset.slot ?? ""] ?? "");
  drawTable(view);
  setTotal(view.total);
  announceTotal();
  const carried = [...options].filter(([key]) => key !== "theme");
  for (const link of all("a[data-carries-state]")) {
    /** @type {HTMLAnchorElement} */ (link).hash = withOptions(view.link, carried);
  }
  for (const step of all("a[data-opens]:not([data-panel] *)")) {
    if (step.getAttribute("href") === `#${view.link}`) step.setAttribute("aria-current", "true");
    else step.removeAttribute("aria-current");
  }
  relight();
}

/** Bring the whole figure into view, and a screen reader to its headline. */
export function showFigure() {
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  scrollTo({ top: 0, behavior: calm ? "auto" : "smooth" });
  document.querySelector("h1")?.focus({ preventScroll: true });
}

/** @param {string | undefined} name */
export function showSection(name) {
  const section = all("[data-section]").find(({ dataset }) => dataset.section === name);
  section?.scrollIntoView();
  section?.focus({ preventScroll: true });
}

/** Leave no number behind, while a link's own are still to come. */
export function clearFigure() {
  for (const slot of all("[data-slot],[data-table]")) slot.replaceChildren();
  setTotal("");
}

/**
 * Say how the figure stands to what was asked for.
 * @param {keyof typeof BADGES} standing
 * @param {{ text?: string, html?: string }} [status] The line under the switches.
 */
export function mark(standing, { text = "", html } = {}) {
  root.dataset.figure = standing;
  for (const badge of all("[data-badge]")) badge.textContent = BADGES[standing];
  for (const line of all("[data-status]")) {
    if (html) line.innerHTML = html;
    else line.textContent = text;
  }
}

/** @param {string} digits */
function setTotal(digits) {
  for (const total of all("[data-total]")) total.dataset.total = digits;
}
