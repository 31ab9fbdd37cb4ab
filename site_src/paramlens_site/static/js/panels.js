// Keeps a figure's panels in step with the model on screen, without slowing a drag.
/** @import { EngineClient } from "./engine.js" */
/** @import { Panel, Params, Resources } from "./types" */
import { own } from "./dom.js";
import { isEmbed } from "./embed.js";
import { relight } from "./highlight.js";
import { optionsOf, parse } from "./link.js";
import { isNarrow, paint, setBody } from "./panel.js";

/** A panel is not needed as soon as the figure, so it gives way to further input. */
const NEAR_PAUSE_MS = 80;
/** Those that are out of sight wait for longer, but are then there to be found or printed. */
const FAR_PAUSE_MS = 1500;

/** @typedef {{ element: HTMLElement, name: string, near: boolean, narrow: boolean, drawn?: string }} Slot */

export class Panels {
  /** @type {Slot[]} */
  #slots;
  /** The model on screen; none while a link is still being read. @type {string | undefined} */
  #link;
  /** The embed's one panel as its author saved it, wide and then narrow. @type {Panel[] | undefined} */
  #saved;
  /** @type {AbortSignal | undefined} */
  #work;
  #timer = 0;
  #round = 0;
  #engine;
  #root;
  #options;
  #resources;
  #conditional;

  /**
   * @param {EngineClient} engine @param {HTMLElement} root The figure's.
   * @param {Params} options The figure's, as they change. @param {Resources} resources
   */
  constructor(engine, root, options, resources) {
    this.#engine = engine;
    this.#root = root;
    this.#options = options;
    this.#resources = resources;
    this.#conditional = own("[data-needs]", root);
    this.#slots = own("[data-panel]", root).map((element) => ({
      element,
      name: element.dataset.panel ?? "",
      near: false,
      narrow: false,
    }));
    const nearness = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) this.#slot(target).near = isIntersecting;
        this.refresh();
      },
      { rootMargin: "300px" },
    );
    const sizes = new ResizeObserver((entries) => {
      if (entries.some(({ target }) => this.#slot(target).narrow !== isNarrow(target)))
        this.refresh();
    });
    for (const { element } of this.#slots) {
      nearness.observe(element);
      sizes.observe(element);
    }
  }

  /** @param {string | undefined} link @param {Panel[]} [saved] */
  show(link, saved) {
    this.#link = link;
    this.#saved = saved;
    // Such a section describes what was opened, so any other setting in the link is a change from it.
    const keys = String([...parse(link ?? "").keys()].filter((key) => key !== "title"));
    for (const element of this.#conditional) element.hidden = keys !== element.dataset.needs;
    for (const slot of link === undefined ? this.#slots : []) {
      setBody(slot.element, "");
      slot.drawn = undefined;
    }
    this.refresh(NEAR_PAUSE_MS);
  }

  /** Leave the engine to other work until it ends. @param {AbortSignal} work */
  giveWayTo(work) {
    this.#work = work;
    this.refresh();
    work.addEventListener("abort", () => this.refresh(NEAR_PAUSE_MS));
  }

  refresh(pause = 0) {
    const round = ++this.#round;
    clearTimeout(this.#timer);
    if (this.#work?.aborted === false) return;
    this.#timer = window.setTimeout(async () => {
      for (const slot of this.#slots) slot.narrow = isNarrow(slot.element);
      for (const slot of this.#slots) slot.element.ariaBusy = String(this.#isStale(slot));
      // An embed draws its one panel unseen, so that its height is known before it is reached.
      await this.#drawAll(round, (slot) => slot.near || isEmbed);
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
      const { element } = slot;
      const panel = await this.#fetch(slot, this.#link);
      if (!panel || state !== this.#state(slot)) continue;
      paint(element, panel);
      slot.drawn = state;
      element.ariaBusy = "false";
      relight(this.#root);
    }
  }

  /** @param {Slot} slot @param {string} link */
  async #fetch({ name, narrow }, link) {
    const options = optionsOf(this.#options, name);
    const { stops, load } = this.#resources;
    const held = () => this.#saved ?? stops.panel(name, link, options);
    if (!held() && this.#engine.state !== "ready") await load(parse(link), name, options);
    const ready = held();
    if (ready?.length) return ready.at(narrow ? -1 : 0);
    const request = { name, wanted: [...parse(link)], options, narrow };
    return (await this.#engine.ask({ kind: "panel", ...request }, name))?.panel;
  }

  /** @param {Slot} slot */
  #state({ name, narrow }) {
    return JSON.stringify([
      this.#link,
      optionsOf(this.#options, name),
      narrow,
      Boolean(this.#saved),
    ]);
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
