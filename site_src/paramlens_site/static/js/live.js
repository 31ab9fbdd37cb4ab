// A figure in an article. Python draws all of it, controls included, and again when it is touched.
/** @import { Params } from "./types" */
import { parse } from "./address.js";
import { closest, makeAlert, patch } from "./dom.js";
import { EngineClient } from "./engine-client.js";
import { isNarrow, listenForOptions, syncInputs } from "./panel.js";

/** @param {HTMLElement} figure @param {Record<string, string>} addresses The engine's payloads. */
export function bringAlive(figure, addresses) {
  const { live: authors = "", controls = "" } = figure.dataset;
  const [content, alerts] = figure.querySelectorAll(":scope > div");
  const status = figure.querySelector(".onward [role=status]");
  const reset = figure.querySelector("[data-reset]");
  const onward = /** @type {HTMLAnchorElement | null} */ (figure.querySelector(".onward a"));
  if (!content || !alerts || !status || !reset) return;
  let shown = authors;
  let wanted = parse(authors);
  let asked = 0;
  let failure = "";
  const engine = new EngineClient(addresses, (state, cause) => {
    failure = state === "failed" ? cause : "";
  });

  /** @param {Params} params */
  const show = async (params) => {
    const ticket = ++asked;
    wanted = params;
    engine.start();
    if (engine.state !== "ready") status.textContent = "Starting Python to count this…";
    figure.ariaBusy = "true";
    const pairs = [...params, /** @type {[string, string]} */ (["controls", controls])];
    const reply = await engine.ask({ kind: "live", wanted: pairs, narrow: isNarrow(figure) });
    const { html, link, problem } = reply?.live ?? {};
    if (html && link) {
      patch(content, html);
      shown = link;
    }
    if (ticket < asked) return;
    const message = failure
      ? `Python could not start (${failure}). Touch again to retry.`
      : problem;
    alerts.replaceChildren(...(message ? [makeAlert("figure", message)] : []));
    wanted = parse(shown);
    syncInputs(figure);
    status.textContent = "";
    figure.ariaBusy = "false";
    reset.toggleAttribute("hidden", shown === authors);
    if (onward) onward.hash = shown;
  };

  /** @param {string} key @param {string} text */
  const set = (key, text) => {
    const params = new Map(wanted);
    // Last, because where two settings conflict Python blames the later one.
    params.delete(key);
    show(text ? params.set(key, text) : params);
  };

  figure.setAttribute("data-alive", "");
  listenForOptions(figure, set);
  figure.addEventListener("input", (event) => {
    const input = /** @type {HTMLInputElement | null} */ (closest(event, "[data-setting]"));
    if (!input) return;
    const { setting = "", stops } = input.dataset;
    const value = input.type === "checkbox" ? String(Number(input.checked)) : input.value;
    set(setting, stops?.split(" ")[Number(value)] ?? value);
  });
  figure.addEventListener("click", (event) => {
    const target = closest(event, "[data-reset],[data-set],button[data-setting],a[data-opens]");
    if (!target || target === onward) return;
    event.preventDefault();
    event.stopPropagation();
    const key = target.dataset.set ?? target.dataset.setting;
    if (key) set(key, target.getAttribute("value") ?? "");
    else if (target === reset) show(parse(authors));
    else show(followed(parse(target.getAttribute("href") ?? ""), wanted));
  });
}

/** A link to a model keeps the view. @param {Params} link @param {Params} from */
function followed(link, from) {
  const isOfTheView = (/** @type {string} */ key) => key === "view" || key.includes(".");
  const kept = [...link.keys()].every(isOfTheView)
    ? from
    : [...from].filter(([k]) => isOfTheView(k));
  return new Map([...kept, ...[...link].filter(([key]) => key !== "view")]);
}
