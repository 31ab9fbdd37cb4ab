// The states that the build drew, which a figure can show with no engine. See stops.py.
/** @import { Drawn, Params } from "./types" */
import { format, parse } from "./link.js";
import { unpack } from "./unpack.js";

/** @param {Iterable<[string, string]>} params */
const keyOf = (params) => format([...params].sort(([a], [b]) => (a < b ? -1 : 1)));

export class Stops {
  /** @type {Drawn[]} */
  #held;

  /** @param {Drawn[]} held */
  constructor(...held) {
    this.#held = held;
  }

  /**
   * They take the place of earlier ones. Damaged ones are left out, for the engine to draw.
   * @param {string} packed
   */
  async add(packed) {
    try {
      this.#held.unshift(await new Response(unpack(packed)).json());
    } catch {}
  }

  /** @param {Params} model */
  view(model) {
    const key = keyOf(model);
    for (const { links, views } of this.#held) {
      if (Object.hasOwn(links, key)) return views[links[key] ?? 0];
    }
  }

  /** Wide, then narrow. @param {string} name @param {string} link @param {[string, string][]} options */
  panel(name, link, options) {
    const key = keyOf([...parse(link), ...options, ["view", name]]);
    return this.#held.find(({ panels }) => panels[key])?.panels[key];
  }
}
