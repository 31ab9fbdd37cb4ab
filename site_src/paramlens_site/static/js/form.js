// A figure's controls, as paramlens/render/controls.py writes them: it shows their values and
// problems, and turns what the reader does into edits.
/** @import { Figure } from "./figure.js" */
/** @import { Field, Params, Problem, View } from "./types" */
import { all, closest, makeAlert, makeButton, own, ownerOf, patch } from "./dom.js";
import { startOf } from "./link.js";

let alertsMade = 0;

export class Form {
  /** The input in the middle of one gesture, and its text so far. @type {{ input: Element, text: string } | undefined} */
  #gesture;
  /** The input that is being typed in or dragged, which drawing leaves alone. @type {Element | undefined} */
  #busy;
  /** @type {[View, Params] | undefined} */
  #drawn;
  #problems = "[]";
  #root;
  #figure;
  #fields;

  /** @param {HTMLElement} root @param {Figure} figure */
  constructor(root, figure) {
    this.#root = root;
    this.#figure = figure;
    this.#fields = own("[data-field]", root).map((element) => ({
      element,
      key: element.dataset.field ?? "",
      inputs: /** @type {HTMLInputElement[]} */ (all("input,select", element)),
      follow: element.querySelector(".follow"),
      readout: element.querySelector("[data-readout]"),
    }));

    /** @param {string} name @param {(event: Event) => void} listener */
    const on = (name, listener) =>
      root.addEventListener(name, (event) => {
        if (event.target instanceof Element && ownerOf(event.target) === root) listener(event);
      });
    for (const name of ["input", "click"]) on(name, (event) => this.#markTouched(event));
    on("input", (event) => this.#onInput(event));
    on("click", (event) => this.#onClick(event));
    on("change", (event) => {
      this.#gesture = undefined;
      figure.commit();
      if (closest(event, "[type=range]")) this.#release(event.target);
    });
    on("keydown", (event) => {
      const input = closest(event, "[data-field] [type=text]");
      if (!input || /** @type {KeyboardEvent} */ (event).key !== "Escape") return;
      if (input === this.#busy) figure.undoStep();
      else if (input.hasAttribute("aria-invalid")) figure.dismissProblems();
    });
    on("focusout", (event) => this.#release(event.target));
    // The reader is about to need the engine, unless it is a finger that is only scrolling past.
    for (const name of ["focusin", "pointerdown"]) {
      on(name, (event) => {
        const isTouch = event instanceof PointerEvent && event.pointerType === "touch";
        if (!isTouch && closest(event, ".field")) figure.warmUp();
      });
    }
  }

  /** @param {string} [key] */
  isNumber(key) {
    return this.#fields.some((f) => f.key === key && f.inputs.some((i) => i.type === "range"));
  }

  endGesture() {
    this.#gesture = this.#busy = undefined;
  }

  /** @param {View} view @param {Params} refused Text to leave in its field, to be corrected. */
  draw(view, refused) {
    this.#drawn = [view, refused];
    for (const { element, key, inputs, follow, readout } of this.#fields) {
      if (key === "model") {
        drawSizes(element, inputs, view);
        continue;
      }
      const field = view.fields[key];
      element.toggleAttribute("hidden", !field);
      if (!field) continue;
      for (const input of inputs) {
        if (input.type === "range") drawSlider(input, field, input === this.#busy);
        else if (input.type === "checkbox") input.checked = field.text === "1";
        else if (input.type !== "text") input.value = field.text;
        else if (input !== this.#busy) input.value = refused.get(key) ?? field.text;
      }
      if (follow) drawFollow(follow, field);
      if (readout) readout.textContent = field.text;
    }
  }

  redraw() {
    if (this.#drawn) this.draw(...this.#drawn);
  }

  /** Before Python has read a link, the fields hold what it says and nothing else. @param {Params} params */
  drawUncounted(params) {
    for (const { key, inputs } of this.#fields) {
      const text = params.get(key);
      for (const input of inputs) {
        if (input.type === "radio") input.checked = false;
        else if (input.type === "text") input.value = text ?? "";
        else if (input.type === "checkbox" && text) input.checked = text !== "0";
      }
    }
  }

  /** Open "More settings" if one of these is in it. @param {Iterable<string>} keys */
  reveal(keys) {
    const wanted = new Set(keys);
    for (const { element, key } of this.#fields) {
      if (wanted.has(key)) element.closest("details")?.setAttribute("open", "");
    }
  }

  /** Each problem beside its field, or above the figure if it has none. @param {Problem[]} problems */
  drawProblems(problems) {
    // Drawing the same ones again would repeat them to a screen reader, and swallow a click.
    const signature = JSON.stringify(problems);
    if (signature === this.#problems) return;
    this.#problems = signature;

    for (const old of own(".alert.problem", this.#root)) old.remove();
    for (const input of own("[aria-invalid]", this.#root)) {
      input.removeAttribute("aria-invalid");
      input.removeAttribute("aria-describedby");
    }
    for (const { key, message, fixes } of problems) {
      const field = this.#fields.find((other) => other.key === key && !other.element.hidden);
      const buttons = fixes.map((fix) => makeButton(fix.label, { set: fix.key }, fix.text));
      if (!buttons.length) buttons.push(makeButton("Dismiss", { dismiss: "" }));
      const alert = makeAlert("problem", message, buttons);
      alert.id = `problem-${alertsMade++}`;
      (field?.element ?? own("[data-alerts]", this.#root)[0])?.append(alert);
      field?.inputs[0]?.setAttribute("aria-invalid", "true");
      field?.inputs[0]?.setAttribute("aria-describedby", alert.id);
    }
  }

  /** @param {string | null} cause null takes the message away. @param {boolean} sizesWork */
  drawEngineFailure(cause, sizesWork) {
    for (const old of own(".alert.failure", this.#root)) old.remove();
    if (cause === null) return;
    const message =
      `The Python engine is not running (${cause}), so custom settings cannot be counted. ` +
      `Your settings are kept${sizesWork ? ", and the GPT-2 sizes still work" : ""}.`;
    const retry = makeButton("Try again", { retry: "" });
    own("[data-alerts]", this.#root)[0]?.append(makeAlert("failure", message, [retry]));
  }

  /** Its styles show progress there, if the figure has to wait. @param {Event} event */
  #markTouched(event) {
    const control = closest(event, "[data-field],label.option,button[data-option]");
    if (control?.hasAttribute("data-touched")) return;
    for (const old of own("[data-touched]", this.#root)) old.removeAttribute("data-touched");
    control?.setAttribute("data-touched", "");
  }

  /** The input that was being typed in or dragged can be tidied now. @param {EventTarget | null} input */
  #release(input) {
    if (input !== this.#busy) return;
    this.#busy = undefined;
    if (!this.#figure.isPending) this.redraw();
  }

  /** @param {Event} event */
  #onInput(event) {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const field = this.#fields.find(({ inputs }) => inputs.includes(input));
    if (!field) return;
    const { type, value } = input;
    const before = this.#gesture?.input === input ? this.#gesture.text : undefined;
    this.#gesture = { input, text: value };
    this.#busy = type === "range" || type === "text" ? input : undefined;
    if (type === "radio" && !keepsSettings(field.element)) {
      this.#figure.open(new Map([["model", value], ...this.#switchesToKeep()]));
    } else if (type === "range") {
      const stop = input.dataset.stops?.split(" ")[input.valueAsNumber];
      const continues = before !== undefined;
      // At once, since the figure may have to wait for Python.
      for (const box of field.inputs) if (stop && box.type === "text") box.value = stop;
      if (stop && field.readout) field.readout.textContent = stop;
      if (stop) this.#figure.set(field.key, stop, { by: "slider", continues });
    } else if (type === "text") {
      // Text that grows or shrinks by a character is one step; replacing it starts another.
      const keystroke = event instanceof InputEvent && (event.data?.length ?? 0) <= 1;
      const continues =
        keystroke && before !== undefined && Math.abs(value.length - before.length) <= 1;
      this.#figure.set(field.key, value, { by: "typing", continues, keystroke });
    } else {
      this.#figure.set(field.key, type === "checkbox" ? switchValue(input) : value);
    }
  }

  /** From one size to another, the switches that the reader flipped stay. */
  #switchesToKeep() {
    const inputs = /** @type {HTMLInputElement[]} */ (own(".controls input", this.#root));
    const { wanted } = this.#figure;
    const from = startOf(wanted);
    if (from && !inputs.some(({ value }) => value === from)) return [];
    return [...wanted].filter(([key]) => key !== "model" && inputs.some((i) => i.name === key));
  }

  /** @param {Event} event */
  #onClick(event) {
    const target = closest(event, "[data-set],[data-dismiss],[data-retry]");
    if (!target) return;
    const { set, dismiss } = target.dataset;
    if (set !== undefined) {
      // An alert's button is about to disappear, so focus goes back to the field that it corrects.
      const field = target.closest(".alert")?.closest("[data-field]");
      field?.querySelector("input")?.focus({ preventScroll: true });
      this.#busy = undefined;
      this.#figure.set(set, target.getAttribute("value") ?? "");
    } else if (dismiss !== undefined) {
      this.#figure.dismissProblems();
    } else {
      this.#figure.retry();
    }
  }
}

/** @param {HTMLInputElement} checkbox */
const switchValue = (checkbox) => (checkbox.checked ? "1" : "0");

/** In an article, a size changes the preset under the author's settings. @param {Element} sizes */
const keepsSettings = (sizes) => sizes.hasAttribute("data-keeps-settings");

/** @param {Element} element @param {HTMLInputElement[]} radios @param {View} view */
function drawSizes(element, radios, { link, size, slots }) {
  if (element.hasAttribute("data-series") && slots.sizes !== undefined) {
    patch(element, slots.sizes);
    radios.splice(0, radios.length, .../** @type {HTMLInputElement[]} */ (all("input", element)));
  }
  const related = radios.find(({ value }) => `${link}&`.startsWith(`model=${value}&`));
  const chosen = keepsSettings(element) ? related?.value : size;
  for (const radio of radios) radio.checked = radio.value === chosen;
  element.toggleAttribute("data-unrelated", !related);
}

/** @param {HTMLInputElement} slider @param {Field} field @param {boolean} dragging */
function drawSlider(slider, { text, stops = "", at = 0 }, dragging) {
  // New stops in the middle of a drag would move the values under the thumb.
  if (!dragging && (stops !== slider.dataset.stops || at !== slider.valueAsNumber)) {
    slider.dataset.stops = stops;
    slider.max = String(stops.split(" ").length - 1);
    slider.valueAsNumber = at;
  }
  slider.setAttribute("aria-valuetext", text);
}

/** @param {Element} button @param {Field} field */
function drawFollow(button, { rule, follows = false }) {
  const label = `${follows ? "Follows" : "Set to"} ${rule}`;
  button.toggleAttribute("hidden", !rule);
  button.toggleAttribute("disabled", follows);
  if (button.textContent !== label) button.textContent = label;
}
