// What only the embed does: show the view and controls that its link names, and say its height.
/** @import { Params } from "./types" */
import { all, root } from "./dom.js";

export const isEmbed = root.dataset.page === "embed";

/** @param {Params} link */
export function arrange(link) {
  const views = all("[data-shows]");
  const chosen = views.find(({ dataset }) => dataset.shows === link.get("view")) ?? views[0];
  for (const view of views) view.hidden = view !== chosen;
  root.dataset.view = chosen?.dataset.shows;
  const wanted = (link.get("controls") || chosen?.dataset.usual || "").split(/[\s,]+/);
  for (const control of all("[data-control]")) {
    const names = control.dataset.control?.split(" ") ?? [];
    control.toggleAttribute("data-off", !names.some((name) => wanted.includes(name)));
  }
}

export function reportHeight() {
  const [page] = all("[data-height]");
  if (!page) return;
  const report = () => {
    // Before there is a figure, the height would only make the host's page jump twice.
    if (root.dataset.figure === "blank" || all(":not([hidden]) > [aria-busy=true]").length) return;
    // A frame on another origin can run before the browser has laid it out.
    const { width, height } = page.getBoundingClientRect();
    if (width && height) parent.postMessage({ paramlensHeight: Math.ceil(height) }, "*");
  };
  new ResizeObserver(report).observe(page);
  const attributeFilter = ["data-figure", "aria-busy"];
  new MutationObserver(report).observe(root, { attributeFilter, subtree: true });
  addEventListener("message", ({ data }) => data === "paramlensHeight" && report());
}
