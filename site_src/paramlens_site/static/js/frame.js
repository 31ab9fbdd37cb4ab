// A figure that has a frame to itself. It fills the frame, tells the host what height would suit
// it best, and takes the host's theme. css/frame.css says what stretches, and how far.
import { all, root } from "./dom.js";

/** How many steps of `data-tight` css/frame.css has. */
const TIGHTEST = 2;

const content = /** @type {HTMLElement} */ (document.currentScript?.parentElement);
const builtTheme = root.dataset.theme;
/** Known only where the host has resize.js. @type {string | undefined} */
let hostTheme;
let hostResizes = false;
let naturalHeight = 0;
let settledHeight = 0;

function applyTheme() {
  const wanted = /[#&]theme=(\w+)/.exec(location.hash)?.[1] ?? builtTheme;
  const unknown = wanted === "page" ? "light" : "auto";
  root.dataset.theme = wanted && wanted !== "page" ? wanted : (hostTheme ?? unknown);
}

/** @param {number} stretch */
function heightAt(stretch) {
  content.style.setProperty("--stretch", String(stretch));
  return content.getBoundingClientRect().height;
}

/** Whether the content now fits. On either side of 1, its height is linear in the stretch. */
function stretchToFrame() {
  const style = getComputedStyle(content);
  const [least = 1, most = 1] = style.getPropertyValue("--stretches").trim().split(" ").map(Number);
  // Half a pixel is spared, so that rounding never brings a scrollbar.
  const wanted = innerHeight - 0.5;
  const plain = heightAt(1);
  const limit = plain > wanted ? least : most;
  const share = Math.abs((wanted - plain) / (heightAt(limit) - plain || 1e-6));
  return heightAt(1 + Math.min(share, 1) * (limit - 1)) <= innerHeight;
}

/** @param {boolean} [frameChanged] */
function fit(frameChanged) {
  // A frame on another origin can run before the browser has laid it out.
  if (!innerWidth) return;
  const scrolled = scrollY;
  const before = naturalHeight;
  root.dataset.tight = "0";
  // Without a scrollbar, or the frame's height would change the natural one.
  root.style.overflowY = "hidden";
  naturalHeight = Math.ceil(heightAt(1));
  const willResize = hostResizes && naturalHeight !== before && !frameChanged;
  let fits = willResize || naturalHeight === innerHeight;
  for (let tight = 0; !fits && tight <= TIGHTEST; tight++) {
    root.dataset.tight = String(tight);
    fits = stretchToFrame();
  }
  if (!fits) {
    // It has to scroll, so nothing is gained by squeezing it.
    root.dataset.tight = "0";
    heightAt(1);
  }
  if (!willResize) root.style.overflowY = "";
  else setTimeout(fit, 200, true);
  root.toggleAttribute("data-scrolls", !fits);
  settledHeight = content.offsetHeight;
  if (!fits) scrollTo(0, scrolled);
  if (!fits && naturalHeight !== before) revealMessage();
  report();
}

/** Not scrollIntoView, which would scroll the host's page too. */
function revealMessage() {
  const box = all(".alert")[0]?.getBoundingClientRect();
  if (box) scrollBy(0, Math.min(box.top, Math.max(0, box.bottom + 48 - innerHeight)));
}

function report() {
  // Before there is a figure, the height would only make the host's page jump twice.
  const isBusy = root.dataset.figure === "blank" || all(":not([hidden]) > [aria-busy=true]").length;
  if (isBusy || !naturalHeight || document.readyState === "loading") return;
  parent.postMessage({ paramlensHeight: naturalHeight }, "*");
}

const sizes = new ResizeObserver(() => {
  if (content.offsetHeight === settledHeight) return;
  // An observer may not resize what it is watching.
  sizes.disconnect();
  fit();
  requestAnimationFrame(() => sizes.observe(content));
});
sizes.observe(content);
// A frame that is out of sight gets no resize notices. A drag's changes need no layout here.
new MutationObserver((changes) => {
  const ended = changes.some(
    ({ target, attributeName, oldValue }) =>
      /blank|true/.test(oldValue ?? "") &&
      /** @type {Element} */ (target).getAttribute(attributeName ?? "") !== oldValue,
  );
  if (ended) fit();
}).observe(root, {
  attributeFilter: ["data-figure", "aria-busy"],
  attributeOldValue: true,
  subtree: true,
});
for (const name of ["resize", "DOMContentLoaded"]) addEventListener(name, () => fit(true));
addEventListener("popstate", applyTheme);
addEventListener("message", ({ source, data }) => {
  if (source !== parent) return;
  if (data === "paramlensHeight") report();
  if (!/^(light|dark)$/.test(data?.paramlensTheme)) return;
  hostResizes = true;
  hostTheme = data.paramlensTheme;
  applyTheme();
});
applyTheme();
