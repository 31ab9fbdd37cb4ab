// The presets as cards, which are ordinary links to states.
/** @import { Catalogue, Preset } from "./types" */
import { make, makeAlert } from "./dom.js";
import { markCurrent } from "./page.js";
import { loadCatalogue } from "./prepared.js";

export const NO_CATALOGUE = "The list of presets did not arrive. Check your connection.";

/** A site's own, the featured ones, then the others from the newest. @param {Catalogue} catalogue */
export const inOrder = ({ models, order }) =>
  order.flatMap((name) => models.find((preset) => preset.name === name) ?? []);

/** @param {Preset} preset */
export function card({ name, title, size, strip, credit }) {
  const link = make("a", { href: `#model=${encodeURIComponent(name)}` });
  link.append(make("b", {}, title), " ", make("span", {}, size), " ");
  link.insertAdjacentHTML("beforeend", strip);
  link.append(" ", make("small", {}, credit));
  return link;
}

/** @param {HTMLElement} gallery */
export function listenToGallery(gallery) {
  const list = gallery.querySelector("ul");
  const toggle = gallery.querySelector("[data-show-all]");
  if (!list || !toggle) return;
  const showAll = toggle.textContent;
  let isExpanded = false;

  const draw = async () => {
    const catalogue = await loadCatalogue();
    if (!catalogue) return list.replaceChildren(make("li", {}, makeAlert("gallery", NO_CATALOGUE)));
    const links = inOrder(catalogue)
      .slice(0, isExpanded ? undefined : catalogue.featured)
      .map(card);
    for (const link of links) link.toggleAttribute("data-opens");
    list.replaceChildren(...links.map((link) => make("li", {}, link)));
    markCurrent();
  };
  // It has a size only while its tab is open.
  new ResizeObserver(() => gallery.offsetHeight && !list.firstChild && draw()).observe(gallery);
  toggle.addEventListener("click", async () => {
    isExpanded = !isExpanded;
    toggle.textContent = isExpanded ? "Show fewer" : showAll;
    toggle.setAttribute("aria-expanded", String(isExpanded));
    await draw();
    if (!isExpanded) gallery.scrollIntoView({ block: "nearest" });
  });
}
