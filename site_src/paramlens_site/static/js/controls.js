// Turns what happens to the controls into edits of the session.
import { parse } from "./address.js";
import { all, closest } from "./dom.js";
import { sliderValue, switchValue } from "./fields.js";
import { showFigure, showSection } from "./figure.js";
import * as session from "./session.js";
import { togglePart } from "./table.js";

/** The input in the middle of one gesture, and its text so far. @type {{ input: Element, text: string } | undefined} */
let gesture;

export function listenToControls() {
  addEventListener("input", (event) => {
    const input = /** @type {HTMLInputElement | null} */ (closest(event, "[data-field] [name]"));
    if (input) onInput(input, event);
  });
  addEventListener("change", (event) => {
    gesture = undefined;
    session.commit();
    if (closest(event, "[type=range]")) session.release(event.target);
  });
  addEventListener("focusout", (event) => session.release(event.target));
  addEventListener("popstate", () => {
    gesture = undefined;
  });
  addEventListener("click", onClick);

  // The reader is about to need the engine, so give it a head start.
  addEventListener("focusin", (event) => {
    if (closest(event, ".field")) session.warmUp();
  });
  addEventListener("pointerdown", (event) => {
    // A finger that lands here may only be scrolling past.
    if (event.pointerType !== "touch" && closest(event, ".field")) session.warmUp();
  });
  for (const name of ["click", "keyup"]) addEventListener(name, session.recount);
}

/** @param {HTMLInputElement} input @param {Event} event */
function onInput(input, event) {
  const { name, type, value } = input;
  const before = gesture?.input === input ? gesture.text : undefined;
  gesture = { input, text: value };
  if (type === "radio") {
    session.open(new Map([["model", value], ...switchesToKeep()]));
  } else if (type === "range") {
    const text = sliderValue(input);
    if (text) session.set(name, text, { input, continues: before !== undefined });
  } else if (type === "text") {
    // Text that grows or shrinks by a character is one step; replacing it starts another.
    const keystroke = event instanceof InputEvent && (event.data?.length ?? 0) <= 1;
    const continues =
      keystroke && before !== undefined && Math.abs(value.length - before.length) <= 1;
    session.set(name, value, { input, continues, keystroke });
  } else {
    session.set(name, type === "checkbox" ? switchValue(input) : value);
  }
}

/** From one size to another the switches stay; another model's are its own. @returns {[string, string][]} */
function switchesToKeep() {
  const inputs = /** @type {HTMLInputElement[]} */ (all(".controls input"));
  const from = session.wantedPreset();
  if (from !== "" && !inputs.some(({ value }) => value === from)) return [];
  return inputs.filter(({ type }) => type === "checkbox").map((i) => [i.name, switchValue(i)]);
}

/** A link that names no model keeps the one on screen. @param {import("./types").Params} link */
function follow(link) {
  showSection(link.get("view"));
  link.delete("view");
  if ([...link.keys()].some((key) => !key.includes("."))) session.open(link);
  else session.chooseAll(link);
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = closest(event, "button,a[data-opens],[data-set],tr.part");
  if (!target) return;
  const { set, dismiss, retry } = target.dataset;
  if (target.matches("a")) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    follow(parse(target.getAttribute("href") ?? ""));
    if (target.closest(".gallery")) showFigure();
  } else if (set !== undefined) {
    // An alert's button is about to disappear, so focus goes back to the field that it corrects.
    const field = target.closest(".alert")?.closest("[data-field]");
    field?.querySelector("input")?.focus({ preventScroll: true });
    session.set(set, target.getAttribute("value") ?? "");
  } else if (dismiss !== undefined) {
    session.dismissProblems();
  } else if (retry !== undefined) {
    session.retry();
  } else if (target.closest("tr.part")) {
    togglePart(target.closest("tbody")?.dataset.part);
    session.addTensors();
  }
}
