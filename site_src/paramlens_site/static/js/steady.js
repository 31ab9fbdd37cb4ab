// Safari has no scroll anchoring, so a panel that fills in above would push away what is being read.
import { all, root } from "./dom.js";

/** @type {WeakMap<Element, number>} */
const heights = new WeakMap();

export function keepReadersPlace() {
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
