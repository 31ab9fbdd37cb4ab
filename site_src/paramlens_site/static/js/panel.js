// One panel's element: putting Python's markup in it, and hearing the controls in that markup.
/** @import { Panel } from "./types" */
import { all, closest, makeAlert, patch } from "./dom.js";

const NARROW_PX = 600;
/** Half-typed text is usually wrong, so an option waits for a pause. */
const TYPING_PAUSE_MS = 350;
/** A key has had its effect on a menu by then. */
const KEY_MS = 100;

/** @param {Element} element */
export const isNarrow = (element) => element.clientWidth < NARROW_PX;

/** With a problem, the last body stays. @param {HTMLElement} element @param {Panel} panel */
export function paint(element, { controls, body, problem }) {
  const [top, alerts] = element.children;
  if (!top || !alerts) return;
  const scope = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const hadFocus = element.contains(scope.activeElement);
  const wasAt = all("[data-focus]", element)[0]?.textContent;
  patch(top, controls);
  if (body !== undefined) setBody(element, body);
  if (alerts.textContent !== (problem ?? "")) {
    alerts.replaceChildren(...(problem ? [makeAlert("option", problem)] : []));
  }
  element.toggleAttribute("data-refused", Boolean(problem));
  syncInputs(element);
  const at = all("[data-focus]", element)[0];
  if (hadFocus && at?.textContent !== wasAt) at?.scrollIntoView({ block: "nearest" });
  // The control that was used may be gone, and a keyboard should not be sent back to the top.
  if (hadFocus && !element.contains(scope.activeElement)) {
    (all("[data-focus]", element)[0] ?? element).focus({ preventScroll: true });
  }
}

/**
 * The model's settings that belong to this tab stand where the body leaves a place for them, and
 * otherwise before the panel.
 * @param {HTMLElement} element @param {string} body
 */
export function setBody(element, body) {
  const fields = element.closest("[data-tab]")?.querySelector(".fields");
  if (element.lastElementChild) patch(element.lastElementChild, body);
  const place = element.querySelector("[data-settings]");
  if (!fields || fields.parentNode === (place ?? element.parentNode)) return;
  if (place) place.append(fields);
  else element.before(fields);
}

/** Patching changes attributes, which an input stops following once it has been used. @param {Element} element */
function syncInputs(element) {
  for (const input of all(":is(input,option):not(.fields *)", element)) {
    if (input instanceof HTMLOptionElement) input.selected = input.defaultSelected;
    else if (input instanceof HTMLInputElement) {
      input.checked = input.defaultChecked;
      if (!input.matches("[type=text]:focus")) input.value = input.defaultValue;
    }
  }
}

/**
 * @param {HTMLElement} element
 * @param {(key: string, value: string, typed: boolean) => void} setOption
 */
export function listenForOptions(element, setOption) {
  let timer = 0;
  /** Whether a key is moving through a closed menu, which reports every item that it passes. */
  let isBrowsing = false;
  let keyTimer = 0;
  /** @param {Event} event */
  const onInput = (event) => {
    const input = /** @type {HTMLInputElement | null} */ (closest(event, "[data-option]"));
    if (!input) return;
    const { option = "", prefix = "" } = input.dataset;
    const typed = input.type === "text";
    // Its styles can then follow a drag without waiting for Python.
    const follower = closest(event, "[data-follows-sliders]");
    follower?.style.setProperty(`--${option.split(".")[1]}`, input.value);
    if (prefix && (isBrowsing || !input.value)) return;
    const value = () => (input.type === "checkbox" ? String(Number(input.checked)) : input.value);
    const send = () => setOption(option, prefix + value(), typed);
    clearTimeout(timer);
    if (typed && event.type === "input") timer = window.setTimeout(send, TYPING_PAUSE_MS);
    else send();
  };
  element.addEventListener("input", onInput);
  element.addEventListener("change", onInput);
  element.addEventListener("click", (event) => {
    const { option, value } = closest(event, "[data-option][data-value]")?.dataset ?? {};
    if (option) setOption(option, value ?? "", false);
  });
  element.addEventListener("keydown", (event) => {
    const menu = closest(event, "select[data-prefix]");
    if (menu instanceof HTMLSelectElement && menu.dataset.prefix) {
      isBrowsing = event.key !== "Enter";
      clearTimeout(keyTimer);
      keyTimer = window.setTimeout(() => {
        isBrowsing = false;
      }, KEY_MS);
      if (isBrowsing || !menu.value) return;
      event.preventDefault();
      onInput(event);
    }
    if (!["Enter", " "].includes(event.key) || closest(event, "button,a,input,select")) return;
    if (!closest(event, "[data-option][data-value]")) return;
    event.preventDefault();
    event.target?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  });
}
