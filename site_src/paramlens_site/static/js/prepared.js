// What the build left in the page and beside it: the stops, and the engine's payloads.
/** @import { Resources } from "./types" */
import { format } from "./link.js";
import { addressesOf, restOfPage, runScript } from "./payloads.js";
import { Stops } from "./stops.js";

/** Stops that take longer than this to arrive are not waited for, and the engine is asked. */
const PATIENCE_MS = 2000;

export const { assets, styles } = prepared;

const stops = new Stops(prepared.stops);
/** @type {Map<string, Promise<unknown>>} */
const fetched = new Map();
/** @type {Promise<unknown>[]} */
const unpacking = [];

/** @param {string} address Empty for those that this page holds. */
function fetchStops(address) {
  const unpackAll = () => {
    unpacking.push(...(self.paramlensStops?.splice(0) ?? []).map((packed) => stops.add(packed)));
    return Promise.all(unpacking);
  };
  if (!fetched.has(address)) {
    const arrived = address ? runScript(address) : Promise.resolve();
    const done = arrived.then(unpackAll, () => fetched.delete(address));
    fetched.set(address, Promise.race([done, new Promise((end) => setTimeout(end, PATIENCE_MS))]));
  }
  return fetched.get(address);
}

/** @type {Resources["load"]} */
function load(params, purpose, options = []) {
  const { gallery, sliders } = assets;
  const name = params.get("model") ?? "";
  const isSwitched = [...params.keys()].every((key) => gallery?.keys.includes(key));
  if (purpose === "slider" && sliders.names.includes(name)) return fetchStops(sliders.path);
  if (!gallery || !isSwitched || options.length) return;
  if (purpose && purpose !== "slider") {
    const whole = `${purpose}/${name}`;
    const state = format(params).replace(/[&=]/g, "-");
    const file = gallery.apart.includes(whole) ? `${whole}/${state}` : whole;
    const isDrawn = gallery.names.includes(name) || sliders.names.includes(name);
    if (isDrawn && gallery.panels.includes(purpose))
      return fetchStops(`${gallery.folder}/${file}.js`);
  } else if (gallery.names.includes(name)) {
    return fetchStops(`${gallery.folder}/${gallery.subfolder}${name}.js`);
  }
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
  stops,
  load,
};
