// The script of the page that `paramlens embed` writes.
import { all, root } from "./dom.js";
import { listenForHighlights } from "./highlight.js";
import { startFigure } from "./live.js";
import { addressesOf } from "./payloads.js";
import { listenForTakeaways } from "./takeaway.js";

for (const element of all("[data-live]")) {
  const tellEngine = () => root.setAttribute("data-engine", element.dataset.engine ?? "idle");
  new MutationObserver(tellEngine).observe(element, { attributeFilter: ["data-engine"] });
  startFigure(element, addressesOf(payloadPaths, location.href));
  listenForHighlights(element);
  listenForTakeaways(element);
}
