// The script of learn.html.
import { all } from "./dom.js";
import { listenForHighlights } from "./highlight.js";
import { keepOffline } from "./keep-offline.js";
import { format, parse } from "./link.js";
import { startFigure, withStorage } from "./live.js";
import { addressesOf } from "./payloads.js";
import "./steps.js";
import { listenForTakeaways } from "./takeaway.js";

const STATE_KEY = `paramlens state ${location.pathname}`;

const payloads = addressesOf(payloadPaths, location.href);

for (const element of all("[data-live]")) {
  startFigure(element, payloads).onReady = keepOffline;
}
for (const step of all(".lesson-step")) listenForHighlights(step);
listenForTakeaways(document);
leadBack();
addEventListener("hashchange", leadBack);

/** The menu returns to the state that the visualiser put in the address, which steps then need. */
function leadBack() {
  let state = location.hash.includes("=") ? location.hash : "";
  withStorage((storage) => {
    if (state) {
      storage.setItem(STATE_KEY, state);
      history.replaceState(null, "", location.pathname + location.search);
    }
    state = storage.getItem(STATE_KEY) ?? "";
  });
  if (!state) return;
  for (const anchor of all("[data-returns]")) {
    const link = parse(state);
    link.delete("view");
    if (anchor.dataset.returns) link.set("view", anchor.dataset.returns);
    anchor.setAttribute("href", `${anchor.getAttribute("href")?.split("#")[0]}#${format(link)}`);
  }
}
