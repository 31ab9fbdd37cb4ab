// The figure of the visualiser or of an embed, and what the page around it does as it changes.
/** @import { View } from "./types" */
import { all, closest, isPlainClick, root } from "./dom.js";
import { arrange, isEmbed } from "./embed.js";
import { Figure } from "./figure.js";
import { parse, withOptions } from "./link.js";
import { resources } from "./prepared.js";
import { readSaved } from "./saved.js";
import { addressStore } from "./stores.js";

/** A screen reader hears the new total once a drag or a run of keys has come to rest. */
const ANNOUNCE_PAUSE_MS = 700;
/** The first answers come before the service worker. */
const OFFLINE_PAUSE_MS = 1000;

export const figure = new Figure(root, addressStore(openAddress), resources);

export function startPage() {
  const announceTotal = makeAnnouncer();
  const updateLinks = makeLinkUpdater();
  figure.onDraw = (view) => {
    announceTotal();
    updateLinks(view);
  };
  figure.onReady = keepOffline;
  addEventListener("click", followLink);
  if (!isEmbed) keepReadersPlace();
  figure.start();
  showDockOnScroll();
}

/** Bring the whole figure into view, and a screen reader to its headline. */
export function showFigure() {
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  scrollTo({ top: 0, behavior: calm ? "auto" : "smooth" });
  document.querySelector("h1")?.focus({ preventScroll: true });
}

/** @param {string} address */
function openAddress(address) {
  const link = parse(address);
  const saved = isEmbed && link.get("saved") ? readSaved(link) : undefined;
  link.delete("saved");
  root.dataset.theme = link.get("theme") || "auto";
  if (isEmbed) {
    arrange(link);
  } else {
    // Here it only says where to start reading, which stops being true as the reader moves on.
    showSection(link.get("view"));
    link.delete("view");
  }
  figure.open(link, { fromStore: true }, saved);
}

/** @param {MouseEvent} event */
function followLink(event) {
  const anchor = closest(event, "a[data-opens]");
  // A figure inside the page may have followed it already.
  if (!anchor || event.defaultPrevented || !isPlainClick(event)) return;
  event.preventDefault();
  const link = parse(anchor.getAttribute("href") ?? "");
  showSection(link.get("view"));
  figure.follow(link);
  if (anchor.closest(".gallery")) showFigure();
}

/** @param {string | undefined} name */
function showSection(name) {
  const section = all("[data-section]").find(({ dataset }) => dataset.section === name);
  section?.scrollIntoView();
  section?.focus({ preventScroll: true });
}

/** Links that carry the state follow it, and those that lead to it are marked as current. */
function makeLinkUpdater() {
  const carriers = /** @type {HTMLAnchorElement[]} */ (all("a[data-carries-state]"));
  const anchors = all("a[data-opens]");
  /** @type {HTMLElement[]} */
  let current = [];
  return (/** @type {View} */ { link }) => {
    const options = [...figure.options].filter(([key]) => key !== "theme");
    for (const carrier of carriers) carrier.hash = withOptions(link, options);
    for (const anchor of current) anchor.removeAttribute("aria-current");
    current = anchors.filter((anchor) => anchor.getAttribute("href") === `#${link}`);
    for (const anchor of current) anchor.setAttribute("aria-current", "true");
  };
}

function makeAnnouncer() {
  const words = () =>
    all(".figure .total [data-slot]")
      .map((slot) => slot.textContent)
      .join(" ");
  const region = Object.assign(document.createElement("p"), { className: "spoken" });
  region.setAttribute("aria-live", "polite");
  document.querySelector("main")?.append(region);
  let said = words();
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      if (words().trim() && words() !== said) region.textContent = said = words();
    }, ANNOUNCE_PAUSE_MS);
  };
}

/** The dock repeats the figure once it has scrolled away. */
function showDockOnScroll() {
  const [total] = all("[data-total]");
  const [dock] = all("[data-dock]");
  if (!total || !dock) return;
  new IntersectionObserver((entries) => {
    dock.hidden = (entries.at(-1)?.boundingClientRect.bottom ?? 0) > 0;
    if (!dock.hidden) figure.display.redraw();
  }).observe(total);
}

/** Safari has no scroll anchoring, so a panel that fills in above would push away what is being read. */
function keepReadersPlace() {
  /** @type {WeakMap<Element, number>} */
  const heights = new WeakMap();
  const observer = new ResizeObserver((entries) => {
    const isAnchored = getComputedStyle(document.body).overflowAnchor === "auto";
    const readingLine = Number.parseFloat(getComputedStyle(root).scrollPaddingTop);
    for (const { target } of entries) {
      const { top, height } = target.getBoundingClientRect();
      const before = heights.get(target) ?? height;
      heights.set(target, height);
      if (!isAnchored && before && top + before <= readingLine) scrollBy(0, height - before);
    }
  });
  for (const section of all("main > :is(section, [data-section])")) {
    // Now, because the page may scroll to a linked section before the observer's first report.
    heights.set(section, section.getBoundingClientRect().height);
    observer.observe(section);
  }
}

/**
 * Ask the browser to keep the site. Only a hosted page in its own tab does, once the engine is
 * here: the service worker then finds the runtime in the HTTP cache, and never competes with it.
 */
function keepOffline() {
  if (parent !== window || !document.querySelector("[rel=manifest]")) return;
  setTimeout(() => {
    try {
      navigator.serviceWorker.register("service-worker.js").catch(() => {});
    } catch {
      // There is none over plain HTTP, or with storage blocked. The page does not need it.
    }
  }, OFFLINE_PAUSE_MS);
}
