// Starting a figure in an article. A guess that is made in one is answered in the others.
/** @import { Resources } from "./types" */
import { closest } from "./dom.js";
import { Figure } from "./figure.js";
import { elementStore } from "./stores.js";

const GUESS_KEY = `paramlens guess ${location.pathname}`;

/** @type {Figure[]} */
const guessFigures = [];

/** @param {HTMLElement} element @param {Resources} resources */
export function startFigure(element, resources) {
  const figure = new Figure(element, elementStore(element), resources);
  figure.start();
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

/** The tab keeps things while the reader looks at another page. @param {(storage: Storage) => void} use */
export function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // Storage is blocked, so they last as long as the page.
  }
}
