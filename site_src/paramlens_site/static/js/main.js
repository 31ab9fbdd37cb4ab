import { followAddress, parse } from "./address.js";
import { listenToControls } from "./controls.js";
import { all } from "./dom.js";
import { isEmbed, reportHeight } from "./embed.js";
import { drawFields } from "./fields.js";
import { followWithDock } from "./figure.js";
import { listenToGallery } from "./gallery.js";
import { listenForHighlights } from "./highlight.js";
import { bringAlive } from "./live.js";
import { listenForConfigs } from "./own-config.js";
import { listenForOptions } from "./panel.js";
import { payloadAddresses, prerendered, styles } from "./prepared.js";
import { choose, open, warmUp } from "./session.js";
import { listenForSharing } from "./share.js";
import { keepReadersPlace } from "./steady.js";
import { listenForTakeaways } from "./takeaway.js";

// Straight after our other styles, so that a site's own still come last.
const laterStyles = Object.assign(document.createElement("style"), { textContent: styles });
document.querySelector("head > style")?.after(laterStyles);

// The sliders need stops even if the address leads to a state that only Python can draw.
const initial = prerendered(new Map());
if (initial) drawFields(initial, new Map(), undefined);

listenToControls();
listenForHighlights();
listenForTakeaways(document);
for (const panel of all("[data-panel]")) listenForOptions(panel, choose);
if (!isEmbed) keepReadersPlace();
followAddress((link) => open(parse(link), { fromAddress: true }));

for (const figure of all("[data-live]")) bringAlive(figure, payloadAddresses);
document.querySelectorAll("dialog").forEach(listenForSharing);

all("[data-gallery]").forEach(listenToGallery);
all("[data-own]").forEach(listenForConfigs);

followWithDock();

// Someone who scrolls past an embed should not pay for a runtime.
if (isEmbed) reportHeight();
else warmUp();
