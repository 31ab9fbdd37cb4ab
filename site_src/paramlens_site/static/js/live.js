// Starting a figure in an article. A guess that is made in one is answered in the others.
import { all, closest } from "./dom.js";
import { Figure } from "./figure.js";
import { Stops } from "./stops.js";
import { elementStore } from "./stores.js";

const GUESS_KEY = `paramlens guess ${location.pathname}`;

/** @type {Figure[]} */
const guessFigures = [];

/** @param {HTMLElement} element @param {Record<string, string>} payloads The engine's addresses. */
export function startFigure(element, payloads) {
  const { stops: packed, whole } = all("[data-stops]:not(input)", element)[0]?.dataset ?? {};
  const stops = new Stops();
  /** @type {Promise<void> | undefined} */
  let unpacked;
  const load = () => (unpacked ??= stops.add(packed ?? ""));
  const resources = { payloads, stops, load, hasEveryStop: whole !== undefined };
  const figure = new Figure(element, elementStore(element), resources);
  figure.start();
  // Ahead of the first touch, since a slow phone takes a moment to unpack many.
  new IntersectionObserver((seen) => seen.some((s) => s.isIntersecting) && load()).observe(element);
  replayEarlyMoves(element);
  if (!element.querySelector("[data-panel=guess]")) return figure;
  guessFigures.push(figure);
  const tell = () => {
    const cuts = [...figure.options].filter(([key]) => /^guess\.(first|second)$/.test(key));
    // An empty value takes back an earlier guess.
    const guess = new Map([["guess.first", ""], ["guess.second", ""], ...cuts]);
    for (const other of guessFigures) if (other !== figure) other.follow(guess);
    withStorage((storage) => storage.setItem(GUESS_KEY, JSON.stringify(cuts)));
  };
  element.addEventListener("change", tell);
  element.addEventListener("click", (event) => closest(event, "[data-reset]") && tell());
  withStorage((storage) => figure.follow(new Map(JSON.parse(storage.getItem(GUESS_KEY) ?? "[]"))));
  return figure;
}

/** A reader may have moved a control before this script arrived. @param {HTMLElement} element */
function replayEarlyMoves(element) {
  for (const input of element.querySelectorAll("input,select")) {
    const moved =
      input instanceof HTMLInputElement
        ? input.value !== input.defaultValue && !/checkbox|radio/.test(input.type)
        : [...input.querySelectorAll("option")].some((o) => o.defaultSelected && !o.selected);
    const flipped = input.matches(":checked:not([checked]),[type=checkbox][checked]:not(:checked)");
    for (const name of moved || flipped ? ["input", "change"] : []) {
      input.dispatchEvent(new Event(name, { bubbles: true }));
    }
  }
}

/** The tab keeps things while the reader looks at another page. @param {(storage: Storage) => void} use */
export function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // Storage is blocked, so they last as long as the page.
  }
}
