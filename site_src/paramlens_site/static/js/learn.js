// The script of learn.html. Each stop of a step's control was drawn by the build.
/** @import { Prerendered } from "./types" */
import { all } from "./dom.js";
import { listenForHighlights } from "./highlight.js";
import { keepOffline } from "./keep-offline.js";
import { format, withOptions } from "./link.js";
import { startFigure } from "./live.js";
import { addressesOf } from "./payloads.js";
import "./steps.js";
import { listenForTakeaways } from "./takeaway.js";

const { links, views, panels } = lessonStops;

/** @type {Prerendered} */
const prerendered = {
  view: (params) => views[links[format([...params].sort(([a], [b]) => (a < b ? -1 : 1)))] ?? ""],
  load: () => undefined,
  panel: async () => undefined,
  panelWith: (name, link, options) => panels[`${name} ${withOptions(link, options)}`],
};
const payloads = addressesOf(payloadPaths, location.href);

for (const element of all("[data-live]")) {
  startFigure(element, { payloads, prerendered }).onReady = keepOffline;
}
for (const step of all(".lesson-step")) listenForHighlights(step);
listenForTakeaways(document);
