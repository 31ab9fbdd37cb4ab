// Everything with the same data-part lights up together: on hover, on focus, or pinned by a tap.
import { all, closest, root } from "./dom.js";

/** @type {{ hovered?: string, focused?: string, pinned?: string }} */
const parts = {};

/** Bars in links are of other models, and take no part. */
const MARKS = "[data-part]:not(a *)";

/** The page, or each figure in someone else's. @type {WeakSet<HTMLElement>} */
const scopes = new WeakSet();

/** @param {HTMLElement} [figure] The one that has been redrawn. */
export function relight(figure = root) {
  const scope = scopes.has(figure) ? figure : root;
  const lit = parts.hovered ?? parts.pinned ?? parts.focused;
  for (const mark of all("[data-lit]", scope)) {
    mark.toggleAttribute("data-lit", mark.dataset.part === lit);
  }
  const marks = lit ? all(`[data-part="${CSS.escape(lit)}"]${MARKS}`, scope) : [];
  for (const mark of marks) mark.toggleAttribute("data-lit", true);
  scope.toggleAttribute("data-lighting", marks.length > 0);
}

/** @param {Event} event */
const partAt = (event) => closest(event, MARKS)?.dataset.part;

/** @param {HTMLElement} [scope] */
export function listenForHighlights(scope = root) {
  scopes.add(scope);
  /** @param {typeof parts} change */
  const light = (change) => {
    Object.assign(parts, change);
    relight(scope);
  };
  scope.addEventListener("pointerover", (event) => {
    if (event.pointerType !== "touch") light({ hovered: partAt(event) });
  });
  scope.addEventListener("pointerleave", () => light({ hovered: undefined }));
  scope.addEventListener("pointerup", (event) => {
    const part = event.pointerType === "touch" ? partAt(event) : undefined;
    light({ pinned: part === parts.pinned ? undefined : part });
  });
  scope.addEventListener("focusin", (event) => {
    // A click or tap moves focus too, but that should not keep the part lit afterwards.
    if (closest(event, ":focus-visible")) light({ focused: partAt(event), hovered: undefined });
  });
  scope.addEventListener("focusout", () => light({ focused: undefined }));
}
