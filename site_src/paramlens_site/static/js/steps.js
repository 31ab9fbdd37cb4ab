// The lesson's steps: which one is being read, the tally that follows it, and moving between them.
import { all, closest, patch } from "./dom.js";
import { ANY_SITE, placed, siteAddress } from "./snippet.js";

/** A step is being read once its top is above this share of the screen's height. */
const READING_LINE = 0.45;
/** A figure's new parts wait to grow while its top is between these. */
const GROWING_LINE = 0.7;
const NEAR_LINE = 1.3;
/** A smooth scroll has ended by then. */
const SCROLL_MS = 700;
const NOTHING_YET = "<p><span>Nothing built yet</span></p><div></div>";
/** A presenter's remote sends the page keys. @type {Record<string, number>} */
const MOVES = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 };

for (const lesson of all("[data-lesson]")) {
  followSteps(lesson);
  offerEmbeds(lesson);
}

/** @param {HTMLElement} lesson */
function followSteps(lesson) {
  const steps = all(".lesson-step", lesson);
  const [tally] = all("[data-running-tally]", lesson);
  const panels = all("[data-panel]", lesson);
  const menu = lesson.querySelector("select");
  if (!tally || !menu) return;
  for (const element of all(".lesson-bar,.lesson-keys", lesson)) element.hidden = false;
  let at = -1;
  /** While the page scrolls to a step, those that it passes are not read. */
  let travel = 0;

  const drawTally = () =>
    patch(tally, steps[at]?.querySelector("[data-tally]")?.innerHTML ?? NOTHING_YET);
  /** @param {number} index */
  const mark = (index) => {
    at = index;
    menu.selectedIndex = Math.max(at, 0);
    drawTally();
  };
  const read = () => {
    if (!lesson.offsetHeight) return;
    const depths = panels.map((panel) => panel.getBoundingClientRect().top / innerHeight);
    for (const [index, depth] of depths.entries()) {
      panels[index]?.toggleAttribute("data-approaching", depth > GROWING_LINE && depth < NEAR_LINE);
    }
    if (travel) return;
    const line = innerHeight * READING_LINE;
    const index = steps.findLastIndex((step) => step.getBoundingClientRect().top < line);
    if (index !== at) mark(index);
  };
  /** @param {number} index */
  const go = (index) => {
    const step = steps[index];
    if (!step) return;
    const glides = Math.abs(index - at) === 1 && !matchMedia("(prefers-reduced-motion)").matches;
    mark(index);
    clearTimeout(travel);
    travel = window.setTimeout(() => {
      travel = 0;
    }, SCROLL_MS);
    step.scrollIntoView({ behavior: glides ? "smooth" : "instant" });
    if (!document.activeElement?.closest(".lesson-bar")) step.focus({ preventScroll: true });
    if (step.id) history.replaceState(null, "", `#${step.id}`);
  };

  addEventListener("scroll", read, { passive: true });
  for (const name of ["wheel", "touchmove"]) {
    const takeOver = () => {
      travel = 0;
    };
    addEventListener(name, takeOver, { passive: true });
  }
  menu.addEventListener("change", () => go(menu.selectedIndex));
  lesson.addEventListener("click", (event) => {
    const move = closest(event, "[data-move]")?.dataset.move;
    if (move) go(at + Number(move));
  });
  addEventListener("keydown", (event) => {
    const move = MOVES[event.key];
    if (!move || !lesson.offsetHeight || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.shiftKey || closest(event, "input:not([type=checkbox]),select,pre,dialog")) return;
    // Paging through a step that is taller than the screen must not skip its end.
    const isTall = (steps[at]?.offsetHeight ?? 0) > innerHeight;
    if (!steps[at + move] || (event.key.startsWith("Page") && isTall)) return;
    event.preventDefault();
    go(at + move);
  });

  const changes = new MutationObserver(drawTally);
  for (const panel of panels) {
    changes.observe(panel, { subtree: true, childList: true, characterData: true });
  }
  mark(at);
  read();
}

/** @param {HTMLElement} lesson */
function offerEmbeds(lesson) {
  const here = "oneFile" in lesson.dataset ? "" : location.href;
  const found = siteAddress(lesson.dataset.site || here);
  const site = found.site || ANY_SITE;
  const advice = found.site ? found.advice : `Replace ${site} with the site’s address.`;
  for (const details of all("[data-embed]", lesson)) {
    details.querySelector("pre")?.append(placed(details.dataset.embed ?? "", site));
    details.querySelector(".note")?.append(advice);
    details.hidden = false;
  }
}
