// What a figure shows: Python's markup in its slots, the table of parts, and the status line.
/** @import { View } from "./types" */
import { all, closest, make, own, patch } from "./dom.js";
import { relight } from "./highlight.js";

/** How the figure on screen stands to what was asked for, and the badge that says so. */
const BADGES = {
  current: "",
  blank: "",
  waiting: "Counting…",
  stale: "Last valid figure",
  saved: "Author’s saved figure",
};

export class Display {
  /** @type {View | undefined} */
  #view;
  /** Only an open part's tensors are in the table, which keeps a drag quick. @type {Set<string | undefined>} */
  #openParts = new Set();
  #effect = make("p", { class: "effect", "aria-hidden": "true" });
  #root;
  #slots;
  #table;

  /** @param {HTMLElement} root @param {() => void} onToggle Called when a part opens or closes. */
  constructor(root, onToggle) {
    this.#root = root;
    this.#slots = own("[data-slot]", root);
    this.#table = own("[data-table]", root)[0];
    this.#table?.addEventListener("click", (event) => {
      if (closest(event, "var:is([data-factor],[data-term])")) return;
      const part = closest(event, "tr.part")?.closest("tbody")?.dataset.part;
      if (!part) return;
      if (!this.#openParts.delete(part)) this.#openParts.add(part);
      this.redraw();
      onToggle();
    });
  }

  get showsTensors() {
    return this.#openParts.size > 0;
  }

  /** @param {View} view */
  draw(view) {
    this.#view = view;
    for (const slot of this.#slots) {
      // While the dock is hidden, it costs a drag nothing.
      if (slot.closest("[data-dock][hidden]")) continue;
      patch(slot, view.slots[slot.dataset.slot ?? ""] ?? "");
    }
    this.#drawTable(view);
    this.#setTotal(view.total);
    relight(this.#root);
  }

  redraw() {
    if (this.#view) this.draw(this.#view);
  }

  clear() {
    this.#view = undefined;
    for (const slot of [...this.#slots, this.#table]) slot?.replaceChildren();
    this.#setTotal("");
  }

  /**
   * @param {keyof typeof BADGES} standing
   * @param {{ text?: string, flip?: string, key?: string }} [status] Plain text, or the HTML of the
   * effect of the setting `key`.
   */
  mark(standing, { text = "", flip, key } = {}) {
    this.#drawEffect(key, standing === "waiting" ? "Starting Python to count this…" : flip);
    this.#root.dataset.figure = standing;
    for (const badge of own("[data-badge]", this.#root)) {
      badge.textContent = BADGES[standing];
      badge.toggleAttribute("disabled", standing !== "stale");
    }
    for (const line of own("[data-status],[data-brief-status]", this.#root)) {
      // An article's line has no room for a switch's effect.
      if (flip && "status" in line.dataset) line.innerHTML = flip;
      else line.textContent = text;
    }
  }

  /** Beside the control too, which may be far from the status line. @param {string} [key] @param {string} [html] */
  #drawEffect(key, html) {
    const field = html && key && this.#root.querySelector(`.workbench [data-field="${key}"]`);
    if (!field) return this.#effect.remove();
    if (this.#effect.parentNode !== field) field.append(this.#effect);
    patch(this.#effect, html);
  }

  /** The build cannot know a figure's width, so it may have drawn a panel for both. */
  keepOneLayout() {
    for (const panel of own(".when-wide,.when-narrow", this.#root)) {
      if (getComputedStyle(panel).display === "none") panel.remove();
      else panel.classList.remove("when-wide", "when-narrow");
    }
  }

  /** @param {View} view */
  #drawTable({ slots, tensors }) {
    if (!this.#table) return;
    const rows = (/** @type {string} */ _, /** @type {string} */ part) =>
      (this.#openParts.has(part) && tensors?.[part]) || "";
    patch(this.#table, slots.table?.replace(/<!--(\w+)-->/g, rows) ?? "");
    for (const part of all("tbody", this.#table)) {
      const open = String(this.#openParts.has(part.dataset.part));
      part.querySelector("button")?.setAttribute("aria-expanded", open);
    }
  }

  /** @param {string} digits */
  #setTotal(digits) {
    for (const slot of this.#slots) if ("total" in slot.dataset) slot.dataset.total = digits;
  }
}
