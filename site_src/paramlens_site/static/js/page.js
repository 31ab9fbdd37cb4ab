// The figure of the visualiser or of an embed, and what the page around it does as it changes.
/** @import { View } from "./types" */
import { all, closest, isPlainClick, root } from "./dom.js";
import { arrange, isEmbed } from "./embed.js";
import { Figure } from "./figure.js";
import { keepOffline } from "./keep-offline.js";
import { parse, withOptions } from "./link.js";
import { keepReadersPlace, show } from "./places.js";
import { resources } from "./prepared.js";
import { readSaved } from "./saved.js";
import { addressStore } from "./stores.js";

/** A screen reader hears the new total once a drag or a run of keys has come to rest. */
const ANNOUNCE_PAUSE_MS = 700;
/** The dock covers about this much, with the bar's labels left below it. */
const DOCK_PX = 100;
const LESSER_SETTINGS = ["context", "heads", "ffn", "state"];

const firstAddress = location.href;

export const figure = new Figure(root, addressStore(openAddress), resources);

export function startPage() {
  const announceTotal = makeAnnouncer();
  const updateLinks = makeLinkUpdater();
  const foldSettings = makeSettingsFolder();
  figure.onDraw = (view) => {
    foldSettings(view);
    announceTotal();
    updateLinks(view);
  };
  if (document.querySelector("[rel=manifest]")) figure.onReady = keepOffline;
  addEventListener("click", followLink);
  if (!isEmbed) keepReadersPlace();
  figure.start();
  showDockOnScroll();
}

/** Without the options of views that have no panel here, such as the lesson's. @param {string} address */
function parseForPage(address) {
  const link = parse(address);
  for (const key of isEmbed ? [] : link.keys()) {
    const view = /^([a-z]+)\.\w/.exec(key)?.[1];
    if (view && !all(`[data-section] > [data-panel=${view}]`).length) link.delete(key);
  }
  return link;
}

/** @param {string} address */
function openAddress(address) {
  const link = parseForPage(address);
  const saved = isEmbed && link.get("saved") ? readSaved(link) : undefined;
  link.delete("saved");
  if (isEmbed) {
    arrange(link);
  } else {
    root.dataset.theme = link.get("theme") || "auto";
    link.set("view", show(link.get("view"), "history"));
  }
  // Drawing leaves alone a field that is being typed in, but the address overrules it.
  const typed = document.querySelector("input[data-option]:focus");
  if (typed instanceof HTMLInputElement) typed.value = link.get(typed.dataset.option ?? "") ?? "";
  figure.open(link, { fromStore: true }, saved);
}

/** @param {MouseEvent} event */
function followLink(event) {
  if (closest(event, "[data-badge]")) showReason();
  if (isEmbed && closest(event, "footer [data-reset]")) reset();
  const anchor = closest(event, "a[data-opens],a[data-goes]");
  // A figure inside the page may have followed it already.
  if (!anchor || event.defaultPrevented || !isPlainClick(event)) return;
  const { goes } = anchor.dataset;
  const href = anchor.getAttribute("href") ?? "";
  if (goes && !href.startsWith("#")) {
    // The lesson is another page, whose menu leads back to this state.
    /** @type {HTMLAnchorElement} */ (anchor).hash = location.hash || figure.link;
    return;
  }
  event.preventDefault();
  const link = goes ? new Map([["view", goes]]) : parseForPage(href.replace(/^[^#]*/, ""));
  if (isEmbed) link.delete("view");
  else if (link.has("view")) link.set("view", show(link.get("view"), "link"));
  figure.follow(link);
}

/** Back to the author's link. In a frame, the address never leaves it. */
function reset() {
  if (parent === window) history.replaceState(null, "", firstAddress);
  openAddress(location.hash);
}

/** Go from "Last valid figure" to the alert that says why. */
function showReason() {
  const [alert] = all(".alert.problem,.alert.failure");
  if (!alert) return;
  if (!isEmbed && !alert.offsetHeight) {
    const name = alert.closest("[data-section]")?.getAttribute("data-section") ?? "bar";
    figure.follow(new Map([["view", show(name, "link")]]));
  }
  alert.closest("details")?.setAttribute("open", "");
  alert.scrollIntoView({ block: "center" });
  alert.querySelector("button")?.focus({ preventScroll: true });
}

/** Links that carry the state follow it, as do those to a place, for the sake of a new tab. */
function makeLinkUpdater() {
  const carriers = /** @type {HTMLAnchorElement[]} */ (
    all("a[data-carries-state],a[data-goes][href^='#']")
  );
  return (/** @type {View} */ { link }) => {
    for (const carrier of carriers) {
      const options = new Map(figure.options);
      options.delete("theme");
      if (!isEmbed) options.delete("view");
      if (carrier.dataset.goes) options.set("view", carrier.dataset.goes);
      if (carrier.dataset.goes) carrier.setAttribute("href", `#${withOptions(link, options)}`);
      else carrier.hash = withOptions(link, options);
    }
    markCurrent();
  };
}

/** On a phone, a mixture's own settings take the room of these, which go under "More settings". */
function makeSettingsFolder() {
  const [main, more] = all(".workbench .fields");
  const usual = all(".workbench section > .fields > *");
  const lesser = usual.filter(({ dataset }) => LESSER_SETTINGS.includes(dataset.field ?? ""));
  const phone = matchMedia("(width < 30rem)");
  let isMixture = false;
  const place = () => {
    const folds = isMixture && phone.matches;
    if (!more || folds === more.contains(lesser[0] ?? null)) return;
    if (folds) more.prepend(...lesser);
    else main?.append(...usual);
    if (folds && LESSER_SETTINGS.some((key) => figure.wanted.has(key))) {
      more.parentElement?.setAttribute("open", "");
    }
  };
  phone.onchange = place;
  return (/** @type {View} */ { fields }) => {
    isMixture = "experts" in fields;
    place();
  };
}

/** Mark the gallery's card for the model on screen. */
export function markCurrent() {
  for (const card of all("[data-gallery] a[data-opens]")) {
    if (card.getAttribute("href") === `#${figure.link}`) card.setAttribute("aria-current", "true");
    else card.removeAttribute("aria-current");
  }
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

/** The dock repeats the figure while that is out of sight. */
function showDockOnScroll() {
  const [bar] = all(".figure .bar");
  const [dock] = all("[data-dock]");
  if (!bar || !dock) return;
  const update = () => {
    dock.hidden = bar.getBoundingClientRect().bottom > DOCK_PX;
    if (!dock.hidden) figure.display.redraw();
  };
  new IntersectionObserver(update, { rootMargin: `-${DOCK_PX}px 0px 9999px` }).observe(bar);
}
