import { followAddress, parse } from "./address.js";
import { listenToControls } from "./controls.js";
import { all, root } from "./dom.js";
import { drawFields } from "./fields.js";
import { showSection } from "./figure.js";
import { listenToGallery } from "./gallery.js";
import { listenForHighlights } from "./highlight.js";
import { listenForConfigs } from "./own-config.js";
import { listenForOptions } from "./panel.js";
import { prerendered } from "./prepared.js";
import { choose, open, warmUp } from "./session.js";
import { listenForTakeaways } from "./takeaway.js";

// The sliders need stops even if the address leads to a state that only Python can draw.
const initial = prerendered(new Map());
if (initial) drawFields(initial, new Map(), undefined);

listenToControls();
listenForHighlights();
listenForTakeaways(document);
for (const panel of all("[data-panel]")) listenForOptions(panel, choose);
followAddress((link) => open(parse(link), { fromAddress: true }));
showSection(parse(location.hash).get("view"));

all("[data-gallery]").forEach(listenToGallery);
all("[data-own]").forEach(listenForConfigs);

const [total] = all("[data-total]");
const [dock] = all("[data-dock]");
if (total && dock) {
  new IntersectionObserver((entries) => {
    dock.hidden = (entries.at(-1)?.boundingClientRect.bottom ?? 0) > 0;
  }).observe(total);
}

// Someone who scrolls past an embed should not pay for a runtime.
if (root.dataset.page === "visualiser") warmUp();
