// The script for any page with figures in it. It loads nothing more until one is touched.
import { all } from "./dom.js";
import { listenForHighlights } from "./highlight.js";
import { startFigure } from "./live.js";
import { addressesOf } from "./payloads.js";
import { listenForTakeaways } from "./takeaway.js";

const script = /** @type {HTMLScriptElement} */ (document.currentScript);
const payloads = addressesOf(payloadPaths, new URL("..", script.src).href);

for (const host of all("figure.paramlens > div")) {
  // Older browsers, and pages that are put in place by a script, leave the template as it is.
  const template = host.querySelector("template");
  if (template && !host.shadowRoot) host.attachShadow({ mode: "open" }).append(template.content);
  for (const element of all("[data-live]:not([data-alive])", host.shadowRoot ?? host)) {
    startFigure(element, payloads);
    listenForHighlights(element);
    listenForTakeaways(element);
  }
}
