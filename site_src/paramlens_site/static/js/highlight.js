// Everything with the same data-part lights up together: on hover, on focus, or pinned by a tap.
// So does a factor of the arithmetic, with its settings and its edges in the picture.
import { listenForDefinitions } from "./definitions.js";
import { all, closest, root } from "./dom.js";

/** @type {{ hovered?: string, focused?: string, pinned?: string }} */
const parts = {};
/** The same, as selectors of all that goes with a factor or a setting. @type {typeof parts} */
const factors = {};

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

  const sized = factors.hovered ?? factors.pinned ?? factors.focused;
  for (const mark of all(sized ? `[data-sized],${sized}` : "[data-sized]", scope)) {
    mark.toggleAttribute("data-sized", Boolean(sized && mark.matches(sized)));
  }
}

/** @param {Event} event */
function factorAt(event) {
  const setting = closest(event, ".workbench .field")?.dataset.field;
  if (setting) return `[data-factor~="${setting}"]`;
  const key = closest(event, "var[data-factor]")?.dataset.factor;
  const fields = key?.split(" ").map((word) => `.field[data-field="${CSS.escape(word)}"]`);
  return key && `[data-factor="${CSS.escape(key)}"],${fields}`;
}

/** @param {Event} event */
const partAt = (event) => closest(event, MARKS)?.dataset.part;

/** @param {HTMLElement} [scope] */
export function listenForHighlights(scope = root) {
  scopes.add(scope);
  listenForDefinitions(scope);
  /** @param {typeof parts} change @param {typeof parts} [ofFactors] */
  const light = (change, ofFactors = change) => {
    Object.assign(parts, change);
    Object.assign(factors, ofFactors);
    relight(scope);
  };
  scope.addEventListener("pointerover", (event) => {
    if (event.pointerType !== "touch")
      light({ hovered: partAt(event) }, { hovered: factorAt(event) });
  });
  scope.addEventListener("pointerleave", () => light({ hovered: undefined }));
  scope.addEventListener("pointerup", (event) => {
    const part = event.pointerType === "touch" ? partAt(event) : undefined;
    // A click pins a factor too, since its edge in the picture may be a scroll away.
    const factor = closest(event, "var") ? factorAt(event) : undefined;
    light(
      { pinned: part === parts.pinned ? undefined : part },
      { pinned: factor === factors.pinned ? undefined : factor },
    );
  });
  scope.addEventListener("focusin", (event) => {
    // A click or tap moves focus too, but that should not keep the part lit afterwards.
    if (!closest(event, ":focus-visible")) return;
    const others = { hovered: undefined, pinned: undefined };
    light({ focused: partAt(event), hovered: undefined }, { focused: factorAt(event), ...others });
  });
  scope.addEventListener("focusout", () => light({ focused: undefined }));
}
