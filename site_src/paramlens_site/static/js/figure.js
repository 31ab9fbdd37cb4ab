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
const [dock] = all("[data-dock]");
const dockSlots = all("[data-dock] [data-slot]");
const ownSlots = all("[data-slot]:not([data-dock] *)");
const steps = all("a[data-opens]");
/** @type {HTMLElement[]} */
let currentSteps = [];
/** @type {View | undefined} */
let drawn;

/** @param {View} view */
export function drawFigure(view) {
  drawn = view;
  drawSlots(ownSlots);
  if (!dock?.hidden) drawSlots(dockSlots);
  drawTable(view);
  setTotal(view.total);
  announceTotal();
  const carried = [...options].filter(([key]) => key !== "theme");
  for (const link of all("a[data-carries-state]")) {
    /** @type {HTMLAnchorElement} */ (link).hash = withOptions(view.link, carried);
  }
  for (const step of currentSteps) step.removeAttribute("aria-current");
  currentSteps = steps.filter((step) => step.getAttribute("href") === `#${view.link}`);
  for (const step of currentSteps) step.setAttribute("aria-current", "true");
  relight();
}

/** @param {HTMLElement[]} slots */
function drawSlots(slots) {
  for (const slot of slots) patch(slot, drawn?.slots[slot.dataset.slot ?? ""] ?? "");
}

/** The dock repeats the figure once it has scrolled away. Until then it costs a drag nothing. */
export function followWithDock() {
  const [total] = all("[data-total]");
  if (!total || !dock) return;
  new IntersectionObserver((entries) => {
    dock.hidden = (entries.at(-1)?.boundingClientRect.bottom ?? 0) > 0;
    if (!dock.hidden) drawSlots(dockSlots);
  }).observe(total);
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
  drawn = undefined;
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
