// The visualiser's places, one at a time, and the reader's position in each.
import { all, root } from "./dom.js";

const STORAGE_KEY = `paramlens ${location.pathname}`;

/** The tab or the fold that is open, by its view. Empty for Explore alone. @type {string | undefined} */
let shown;
/** The tab that each place last showed. @type {Map<string | undefined, HTMLElement>} */
const lastTabs = new Map();
/** Where each view was left: a section, and how far down it. @type {Record<string, [string, number]>} */
let positions = {};
/** Scrolls to where the reader should be. @type {(() => void) | undefined} */
let held;
let heldAt = 0;

/** @param {string} kind @param {string | undefined} name */
const named = (kind, name) => all(`[data-${kind}]`).find(({ dataset }) => dataset[kind] === name);

/**
 * Show a section or a place. Anything else is Explore.
 * @param {string | undefined} name
 * @param {"link" | "history"} by Through the history, a view comes back as it was left.
 * @returns {string} The view for the address.
 */
export function show(name, by) {
  const isFirst = shown === undefined;
  const section = named("section", name);
  const place =
    (section ?? named("place", name))?.closest("[data-place]") ?? named("place", "explore");
  if (!(place instanceof HTMLElement)) return "";
  const tabs = all(".place-heading ~ [data-tab]", place);
  const tab = section?.closest("[data-tab]") ?? lastTabs.get(place.dataset.place) ?? tabs[0];
  const view = tab?.getAttribute("data-tab") ?? place.dataset.place?.replace("explore", "") ?? "";
  const before = shown;
  rememberPosition();
  shown = view;
  if (tabs.length && tab instanceof HTMLElement) lastTabs.set(place.dataset.place, tab);
  for (const each of all("[data-place]")) each.hidden = each !== place;
  for (const each of all("[data-tab]")) each.hidden = each !== tab;
  for (const link of all("[data-goes]")) {
    const { goes } = link.dataset;
    const isHere = goes === (link.closest(".dock") ? place.dataset.place : view);
    if (isHere) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  root.dataset.at = place.dataset.place;

  const isAtTop = !section || name === "bar" || (tabs.length > 0 && name === view);
  // The page writes only whole views in its address. Any other name is someone's link to a section.
  const isReturn = by === "history" && (isFirst || (name ?? "") === view);
  const position = isReturn && positions[view];
  if (isReturn && before === view) return view;
  if (position) hold(() => scrollToPosition(position));
  else if (!isAtTop) hold(() => section.scrollIntoView());
  else if (!isFirst) hold(() => scrollTo(0, 0));
  // A tab that is still in sight keeps the focus, so that a keyboard can go on to the next.
  if ((!isFirst || !isAtTop) && !place.querySelector(".place-heading :focus")) {
    (isAtTop ? all("h1,[aria-level]", place)[0] : section)?.focus({ preventScroll: true });
  }
  return view;
}

/** The browser's own restoring comes too early: Python draws most of the page later. */
export function keepReadersPlace() {
  history.scrollRestoration = "manual";
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  try {
    if (visit?.type !== "navigate") positions = JSON.parse(sessionStorage[STORAGE_KEY] ?? "{}");
    const storage = sessionStorage;
    addEventListener("pagehide", () => {
      rememberPosition();
      storage.setItem(STORAGE_KEY, JSON.stringify(positions));
    });
  } catch {
    // Storage is blocked, so a reload starts at the top of its view.
  }
  const release = () => {
    held = undefined;
  };
  for (const name of ["pointerdown", "keydown", "input"]) addEventListener(name, release, true);
  addEventListener("scroll", () => Math.abs(scrollY - heldAt) > 1 && !hasGrown() && release());

  let pageHeight = 0;
  const hasGrown = () => pageHeight !== root.scrollHeight;
  /** @type {WeakMap<Element, number>} */
  const heights = new WeakMap();
  const observer = new ResizeObserver((entries) => {
    // Safari has no scroll anchoring, so a section that grows above would push away what is read.
    const isAnchored = getComputedStyle(document.body).overflowAnchor === "auto";
    const readingLine = Number.parseFloat(getComputedStyle(all("main")[0] ?? root).scrollMarginTop);
    for (const { target } of entries) {
      const { top, height } = target.getBoundingClientRect();
      const before = heights.get(target);
      heights.set(target, height);
      const isAbove = before && height && top + before <= readingLine;
      if (!isAnchored && isAbove && target.matches("[data-section]")) scrollBy(0, height - before);
    }
    pageHeight = root.scrollHeight;
    if (held) hold(held);
  });
  for (const element of all("body,[data-section]")) observer.observe(element);
}

/** Scroll now, and again whenever the page is redrawn, until the reader takes over. @param {() => void} scroll */
function hold(scroll) {
  held = scroll;
  scroll();
  heldAt = scrollY;
}

function rememberPosition() {
  if (shown === undefined) return;
  const tops = all("[data-section]")
    .filter((section) => section.offsetHeight)
    .map((section) => ({ section, top: section.getBoundingClientRect().top }));
  const at = tops.findLast(({ top }) => top <= innerHeight / 2);
  positions[shown] = at && scrollY ? [at.section.dataset.section ?? "", -at.top] : ["", 0];
}

/** @param {[string, number]} position */
function scrollToPosition([name, offset]) {
  const top = named("section", name)?.getBoundingClientRect().top;
  scrollTo(0, top === undefined ? 0 : scrollY + top + offset);
}
