// What the build left in the page and beside it: the prerendered states, and the engine's payloads.
/** @import { Panel, Params, Resources } from "./types" */
import { format, parse } from "./link.js";
import { addressesOf, restOfPage, runScript } from "./payloads.js";

export const { assets, states, styles } = prepared;

/** The view that the build drew for this state, if it is here. @param {Params} params */
function view(params) {
  const sorted = format([...params].sort(([a], [b]) => (a < b ? -1 : 1)));
  for (const { links, views } of [states, ...(self.paramlensStates ?? [])]) {
    const index = links[sorted];
    if (index !== undefined) return views[index];
  }
}

/**
 * Fetch a gallery model's states, which are a thousandth of the engine's size.
 * @param {Params} params @returns {Promise<unknown> | undefined} Nothing if no script has this one.
 */
function load(params) {
  const { gallery } = assets;
  const name = params.get("model") ?? "";
  if (!gallery?.names.includes(name)) return;
  if (![...params.keys()].every((key) => gallery.keys.includes(key))) return;
  return runScript(`${gallery.folder}/${gallery.subfolder}${name}.js`).catch(() => {});
}

/**
 * A preset's panel as the build drew it, if it did.
 * @param {string} name @param {string} link @returns {Promise<Panel[] | undefined>} Wide, then narrow.
 */
async function panel(name, link) {
  const { gallery } = assets;
  const params = parse(link);
  const key = `${name} ${link}`;
  const fits =
    gallery?.panels.includes(name) && [...params.keys()].every((k) => gallery.keys.includes(k));
  if (fits && !self.paramlensPanels?.[key]) {
    await runScript(`${gallery?.folder}/${name}/${link.replace(/[&=]/g, "-")}.js`).catch(() => {});
  }
  return self.paramlensPanels?.[key];
}

/** Every preset's card. Undefined if it does not arrive, and the next call tries again. */
export async function loadCatalogue() {
  if (!self.paramlensCatalogue) {
    await (assets.catalogue ? runScript(assets.catalogue).catch(() => {}) : restOfPage());
  }
  return self.paramlensCatalogue;
}

/** @type {Resources} */
export const resources = {
  payloads: addressesOf(assets.payloads ?? {}, location.href),
  prerendered: { view, load, panel },
};
