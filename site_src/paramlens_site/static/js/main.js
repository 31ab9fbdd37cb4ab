// The script of the visualiser and of the embed.
import { all } from "./dom.js";
import { isEmbed } from "./embed.js";
import { listenToGallery } from "./gallery.js";
import { listenForHighlights } from "./highlight.js";
import { startFigure } from "./live.js";
import { figure, startPage } from "./page.js";
import { listenToPicker } from "./picker.js";
import { resources, styles } from "./prepared.js";
import { listenForSharing } from "./share.js";
import { listenForTakeaways } from "./takeaway.js";

// Straight after our other styles, so that a site's own still come last.
const laterStyles = Object.assign(document.createElement("style"), { textContent: styles });
document.querySelector("head > style")?.after(laterStyles);

listenForHighlights();
listenForTakeaways(document);
startPage();
// A site's own template may have figures of its own.
for (const element of all("[data-live]")) startFigure(element, resources.payloads);
for (const dialog of document.querySelectorAll("dialog")) {
  if (dialog.matches("[data-picker]")) listenToPicker(dialog);
  else if (dialog.querySelector("[data-share]")) listenForSharing(dialog);
}
all("[data-gallery]").forEach(listenToGallery);

// Someone who scrolls past an embed should not pay for a runtime.
if (!isEmbed) figure.warmUp();
