// Keeps the page's panels in step with the model on screen, without slowing a drag.
/** @import { Engine } from "./engine.js" */
import { parse } from "./address.js";
import { all } from "./dom.js";
import { relight } from "./highlight.js";
import { optionsOf } from "./options.js";
import { isNarrow, paint } from "./panel.js";

/** A panel is not needed as soon as the figure, so it gives way to further input. */
const NEAR_PAUSE_MS = 80;
/** Those that are out of sight wait for longer, but are then there to be found or printed. */
const FAR_PAUSE_MS = 1500;

/** @typedef {{ element: HTMLElement, name: string, near: boolean, narrow: boolean, drawn?: string }} Slot */

export class Panels {
  /** @type {Slot[]} */
  #slots = all("[data-panel]").map((element) => ({
    element,
    name: element.dataset.panel ?? "",
    near: false,
    narrow: false,
  }));
  /** The model on screen; none while a link is still being read. @type {string | undefined} */
  #link;
  #timer = 0;
  #round = 0;
  #engine;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
    const nearness = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) this.#slot(target).near = isIntersecting;
        this.refresh();
      },
      { rootMargin: "300px" },
    );
    const sizes = new ResizeObserver((entries) => {
      const turned = entries.filter(({ target }) => this.#slot(target).narrow !== isNarrow(target));
      for (const { target } of turned) this.#slot(target).narrow = isNarrow(target);
      if (turned.length) this.refresh();
    });
    for (const { element } of this.#slots) {
      nearness.observe(element);
      sizes.observe(element);
    }
  }

  /** @param {string | undefined} link */
  show(link) {
    this.#link = link;
    for (const { element } of this.#slots) {
      const section = element.closest("[data-needs]");
      const needs = section?.getAttribute("data-needs") ?? "";
      section?.toggleAttribute("hidden", !parse(link ?? "").has(needs));
      if (link === undefined) element.lastElementChild?.replaceChildren();
    }
    if (link === undefined) for (const slot of this.#slots) slot.drawn = undefined;
    this.refresh(NEAR_PAUSE_MS);
  }

  refresh(pause = 0) {
    const round = ++this.#round;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(async () => {
      for (const slot of this.#slots) slot.element.ariaBusy = String(this.#isStale(slot));
      await this.#drawAll(round, (slot) => slot.near);
      if (round !== this.#round || this.#engine.state === "idle") return;
      this.#timer = window.setTimeout(() => this.#drawAll(round, () => true), FAR_PAUSE_MS);
    }, pause);
  }

  /** @param {number} round @param {(slot: Slot) => boolean} isDue */
  async #drawAll(round, isDue) {
    for (const slot of this.#slots) {
      if (round !== this.#round || this.#link === undefined) return;
      if (!isDue(slot) || !this.#isStale(slot) || slot.element.closest("[hidden]")) continue;
      const state = this.#state(slot);
      const { name, narrow, element } = slot;
      const request = { name, wanted: [...parse(this.#link)], options: optionsOf(name), narrow };
      const { panel } = (await this.#engine.ask({ kind: "panel", ...request }, name)) ?? {};
      if (!panel || state !== this.#state(slot)) continue;
      paint(element, panel);
      slot.drawn = state;
      element.ariaBusy = "false";
      relight();
    }
  }

  /** @param {Slot} slot */
  #state({ name, narrow }) {
    return JSON.stringify([this.#link, optionsOf(name), narrow]);
  }

  /** @param {Slot} slot */
  #isStale(slot) {
    return slot.drawn !== this.#state(slot);
  }

  /** @param {Element} element */
  #slot(element) {
    return /** @type {Slot} */ (this.#slots.find((slot) => slot.element === element));
  }
}
