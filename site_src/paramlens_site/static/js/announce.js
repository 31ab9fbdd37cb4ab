// Tells a screen reader the new total, once a drag or a run of keys has come to rest.
import { all } from "./dom.js";

const PAUSE_MS = 700;

const words = () =>
  all(".figure .total [data-slot]")
    .map((slot) => slot.textContent)
    .join(" ");

const region = Object.assign(document.createElement("p"), { className: "spoken" });
region.setAttribute("aria-live", "polite");
document.querySelector("main")?.append(region);
let said = words();
let timer = 0;

export function announceTotal() {
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    if (words().trim() && words() !== said) region.textContent = said = words();
  }, PAUSE_MS);
}
