// Added to every page that the benchmark opens, before the page's own scripts.

/** @param {string} attribute @param {(element: Element) => boolean} done @returns {Promise<number>} */
const whenAttribute = (attribute, done) =>
  new Promise((resolve) => {
    const observer = new MutationObserver((changes) => {
      if (!changes.some(({ target }) => target instanceof Element && done(target))) return;
      observer.disconnect();
      resolve(performance.now());
    });
    observer.observe(document, { subtree: true, attributeFilter: [attribute] });
  });

/** When the worker's last message arrived. */
let heard = 0;
window.Worker = class extends Worker {
  /** @param {string | URL} address */
  constructor(address) {
    super(address);
    this.addEventListener("message", () => {
      heard = performance.now();
    });
  }
};

Object.assign(window, {
  engineReady: whenAttribute("data-engine", (root) => root.getAttribute("data-engine") === "ready"),

  /**
   * Milliseconds from a move to the first frame that has its total and, in an article, its panel.
   * @param {HTMLInputElement} control @param {string} value A stop, or text. @param {string} total
   */
  async timeMove(control, value, total) {
    const figure = control.closest("[data-live]") ?? document.querySelector(".figure");
    const panel = control.closest("[data-live]")?.querySelector("[data-panel]:not(.when-wide)");
    const before = panel?.lastElementChild?.innerHTML;
    const isDrawn = () =>
      figure?.textContent?.includes(total) &&
      (!panel || panel.lastElementChild?.innerHTML !== before);
    const start = performance.now();
    if (value) {
      control.value = String(control.dataset.stops?.split(" ").indexOf(value) ?? value);
      control.dispatchEvent(new Event("input", { bubbles: true }));
    } else control.click();
    do {
      await new Promise(requestAnimationFrame);
      if (performance.now() - start > 60_000) throw new Error(`No figure shows ${total}.`);
    } while (!isDrawn());
    return performance.now() - start;
  },

  /**
   * Milliseconds from each input to Python's reply, and to the new total. The bar and table
   * change in the same task.
   * @param {string} key @param {number[]} values
   */
  async timeInputs(key, values) {
    const field = /** @type {HTMLInputElement} */ (document.querySelector(`input[name=${key}]`));
    const times = [];
    for (const value of values) {
      const before = document.querySelector("[data-total]")?.getAttribute("data-total");
      const changed = whenAttribute("data-total", (e) => e.getAttribute("data-total") !== before);
      const start = performance.now();
      field.value = String(value);
      field.dispatchEvent(new Event("input", { bubbles: true }));
      const drawn = await changed;
      times.push([heard - start, drawn - start]);
      // Uneven pauses, as in a real drag, so that some inputs meet the chart being drawn.
      await new Promise((resolve) => setTimeout(resolve, 16 + ((times.length * 37) % 135)));
    }
    return times;
  },
});
