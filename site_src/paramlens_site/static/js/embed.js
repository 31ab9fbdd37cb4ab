// What only the embed does: show the view and controls that its link names.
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
