// A term's definition, on a tap. It floats over the figure, so that nothing moves.
import { all, closest, make } from "./dom.js";
import { FIXED_SIZE, PARTS, TERMS } from "./glossary.js";

const FACTORS = "var:is([data-factor],[data-term])";
const DEFINED = `${FACTORS},[data-term],[data-means],tr.part:not(.working),:is(.bar,.legend) [data-part],.mention`;
const MARGIN_PX = 8;
/** Less than this above a term, and the page's top bar would cover its definition. */
const HEADROOM_PX = 96;

/** @param {HTMLElement} element */
function linesFor(element) {
  const { means, term, factor } = element.dataset;
  if (means) return [means];
  const words = new Set([term, factor].flatMap((keys) => keys?.split(" ") ?? []));
  if (!words.size) return [PARTS[element.closest("[data-part]")?.getAttribute("data-part") ?? ""]];
  const known = [...words].filter((word) => Object.hasOwn(TERMS, word));
  return known.length ? known.map((word) => TERMS[word]) : [FIXED_SIZE];
}

/** @param {HTMLElement} note @param {Element} term */
function place(note, term) {
  Object.assign(note.style, { left: "0", top: "0" });
  const own = note.getBoundingClientRect();
  const { left, width } = term.getBoundingClientRect();
  // Clear of the whole bar, whose segment is lit.
  const { top, bottom } = (term.closest(".bar") ?? term).getBoundingClientRect();
  const limit = document.documentElement.clientWidth - own.width - MARGIN_PX;
  const x = Math.max(MARGIN_PX, Math.min(left + (width - own.width) / 2, limit));
  const above = top - own.height - MARGIN_PX;
  const y = above < HEADROOM_PX ? bottom + MARGIN_PX : above;
  Object.assign(note.style, { left: `${x - own.left}px`, top: `${y - own.top}px` });
}

/** The arithmetic adds no tab stops: arrows lead to it from a part's name. @param {KeyboardEvent} event */
function moveAlongTable(event) {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  const table = closest(event, "table.parts");
  if (!step || !table || event.altKey || event.metaKey) return;
  const stops = all(`button,${DEFINED}`, table).filter((s) => s.offsetWidth && !s.matches("tr"));
  const next = stops[stops.indexOf(/** @type {HTMLElement} */ (event.target)) + step];
  if (!next) return;
  event.preventDefault();
  if (!next.matches("button")) next.tabIndex = -1;
  next.focus();
}

/** @param {HTMLElement} scope */
export function listenForDefinitions(scope) {
  const note = make("div", { class: "definition", "aria-live": "polite" });
  (scope.querySelector("main") ?? scope).append(note);
  /** @type {HTMLElement | null} */
  let shown = null;
  /** @param {HTMLElement | null} term */
  const show = (term) => {
    if (!term && !shown) return;
    shown = term;
    const lines = term ? linesFor(term) : [];
    note.replaceChildren(...lines.flatMap((line) => (line ? [make("p", {}, line)] : [])));
    if (term) place(note, term);
  };
  scope.addEventListener("click", (event) => {
    const term = closest(event, "a") ? null : closest(event, DEFINED);
    show(term === shown ? null : term);
  });
  scope.addEventListener("keydown", (event) => {
    if (event.key === "Escape") show(null);
    moveAlongTable(event);
  });
  scope.addEventListener("focusin", (event) => {
    if (closest(event, ":focus-visible")) show(closest(event, `${FACTORS},[data-means]`));
  });
  scope.addEventListener("input", () => show(null));
  for (const name of ["resize", "popstate"]) window.addEventListener(name, () => show(null));
}
