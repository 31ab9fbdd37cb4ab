// A live figure, in the visualiser, an embed or an article: what the reader wants, what is on
// screen, and the way from one to the other.
/** @import { Params, Problem, Resources, Saved, Store, View } from "./types" */
import { Display } from "./display.js";
import { own } from "./dom.js";
import { EngineClient } from "./engine.js";
import { Form } from "./form.js";
import { format, isOption, modelOf, parse, startOf, withOptions } from "./link.js";
import { listenForOptions } from "./panel.js";
import { Panels } from "./panels.js";

/** Half-typed text is usually wrong, so its refusal waits for a pause. */
const TYPING_PAUSE_MS = 600;

/**
 * @typedef {object} Cause Why the figure is being redrawn.
 * @property {string} [key] The setting that changed, unless a whole state was opened.
 * @property {boolean} [fromStore] The store already holds this state, so it is not written back.
 * @property {boolean} [keystroke] More of the value may be on its way.
 */

export class Figure {
  /** The model on screen, as a link. Empty while there is none. */
  link = "";
  /** The rest of the state: the views' options, and how the figure is presented. @type {Params} */
  options = new Map();
  /** @type {(view: View) => void} */
  onDraw = () => {};
  /** Called once Python is running for this figure. */
  onReady = () => {};

  /** Raw text, refused values included: a later edit may make them valid. @type {Params} */
  #wanted = new Map();
  /** The settings in it that came from a slider. @type {Set<string>} */
  #slid = new Set();
  /** @type {View | undefined} */
  #view;
  /** What was shown when this step began. A refused value goes back to it. @type {View | undefined} */
  #lastValid;
  /** The newest edit, until its outcome is on screen. @type {Cause | undefined} */
  #pending;
  /** @type {(() => void) | undefined} */
  #delayedRefusal;
  /** The option that is being typed in this step. @type {string | undefined} */
  #typedOption;
  /** One step is one entry in the history: a click, a drag, or the typing of a value. */
  #step = 0;
  /** Updates are numbered, so that a late reply never replaces a newer one. */
  #asked = 0;
  #drawn = 0;
  #timer = 0;
  /** @type {Panels | undefined} */
  #panels;
  #root;
  #store;
  #resources;
  #form;

  /** @param {HTMLElement} root @param {Store} store @param {Resources} resources */
  constructor(root, store, resources) {
    this.#root = root;
    this.#store = store;
    this.#resources = resources;
    this.display = new Display(root, () => this.#addTensors());
    this.#form = new Form(root, this);
    this.engine = new EngineClient(resources.payloads, (state, cause) => {
      root.dataset.engine = state;
      this.#form.drawEngineFailure(state === "failed" ? cause : null, !this.#isInArticle);
      if (state === "failed" && this.#pending) this.#markUncountable();
      if (state !== "ready") return;
      // Panels that are out of sight do not start the engine, so they have waited for this.
      this.panels.refresh();
      this.onReady();
    });
    for (const panel of own("[data-panel]", root)) {
      listenForOptions(panel, (key, value, typed) => this.#choose(key, value, typed));
    }
    for (const name of ["click", "keyup"]) root.addEventListener(name, () => this.#recountSaved());
  }

  get #isInArticle() {
    return "live" in this.#root.dataset;
  }

  /** Take up the store's state, and follow it. */
  start() {
    this.#store.connect(this);
  }

  /** Made on first use, so that an untouched figure keeps the panel that the build drew. */
  get panels() {
    if (!this.#panels) {
      this.display.keepOneLayout();
      this.#panels = new Panels(this.engine, this.#root, this.options, this.#resources);
      if (this.link) this.#panels.show(this.link);
    }
    return this.#panels;
  }

  /** Grows whenever the model is changed or replaced. */
  get edits() {
    return this.#asked;
  }

  /** Whether an edit has yet to reach the screen. */
  get isPending() {
    return Boolean(this.#pending);
  }

  /** The model that has been asked for, which may not be on screen yet. */
  get wanted() {
    return new Map(this.#wanted);
  }

  /** Take the state that the markup already shows. @param {Params} link */
  adopt(link) {
    this.#takeOptions(link);
    this.#wanted = modelOf(link);
    this.link = format(this.#wanted);
  }

  /**
   * Go to a whole model. Options stay, unless they were about another model or the state comes
   * from the store.
   * @param {Params} link @param {Cause} [cause]
   * @param {Promise<Saved | undefined>} [saved] What to show in place of counting, if it is sound.
   */
  async open(link, cause = {}, saved) {
    this.#beginStep();
    if (cause.fromStore) this.options.clear();
    else if (startOf(link) !== startOf(this.#wanted)) this.#dropModelOptions();
    this.#takeOptions(link);
    this.#wanted = modelOf(link);
    this.#slid.clear();
    this.#form.endGesture();
    this.#form.reveal(this.#wanted.keys());
    if (cause.fromStore && this.engine.state !== "ready" && !this.#prerendered()) this.#clear();
    if (!saved) return this.#update(cause);
    const ticket = ++this.#asked;
    const { view, panels } = (await saved) ?? {};
    if (ticket < this.#asked) return;
    if (!view) return this.#update(cause);
    this.#conclude(view, view, [], cause);
    this.panels.show(view.link, panels);
    this.display.mark("saved");
  }

  /** Follow a link inside the figure. One that names no model keeps this one. @param {Params} link */
  follow(link) {
    if (modelOf(link).size) return this.open(link);
    if (!link.size) return;
    this.#beginStep();
    this.#takeOptions(link);
    this.#showOptions();
  }

  /**
   * Change one setting.
   * @param {string} key @param {string} text
   * @param {{ by?: "slider" | "typing", continues?: boolean, keystroke?: boolean }} [how]
   */
  set(key, text, { by, continues = false, keystroke = false } = {}) {
    if (!continues) this.#beginStep();
    // With no engine, what could not be counted is dropped, so that the switches keep working.
    if (this.engine.state === "failed" && !by) this.#wanted = parse(this.link);
    if (by === "slider") this.#slid.add(key);
    else this.#slid.delete(key);
    // Last, because where two settings conflict Python blames the later one.
    this.#wanted.delete(key);
    this.#wanted.set(key, text);
    this.#update({ key, keystroke });
  }

  /** The typed value is complete, so a refusal need not wait. */
  commit() {
    if (this.#pending) this.#pending.keystroke = false;
    this.#delayedRefusal?.();
  }

  dismissProblems() {
    this.open(parse(this.link));
  }

  /** Undo the step that is under way, such as the typing of a value. */
  undoStep() {
    this.open(parse(this.#lastValid?.link ?? this.link));
  }

  /** Start the engine, with a count that nobody sees: the first loads the family, and is slow. */
  async warmUp() {
    if (this.engine.state !== "idle") return;
    // The stops come first: they are a fiftieth of its size, and answer meanwhile.
    await this.#resources.load(this.#wanted, "slider");
    if (this.engine.state === "idle" && !this.#resources.hasEveryStop) this.#count();
  }

  retry() {
    this.engine.start();
    if (this.#pending) this.#update(this.#pending);
    else this.panels.refresh();
  }

  /**
   * Change a panel's option or, if its control has one of the model's keys, the model.
   * @param {string} key @param {string} value @param {boolean} typed
   */
  #choose(key, value, typed) {
    if (!isOption(key)) return value === this.#wanted.get(key) ? undefined : this.set(key, value);
    if (value === (this.options.get(key) ?? "")) return;
    if (!typed || key !== this.#typedOption) this.#step++;
    this.#typedOption = typed ? key : undefined;
    this.#takeOptions(new Map([[key, value]]));
    this.#showOptions();
  }

  /** An empty value removes its option. @param {Params} link */
  #takeOptions(link) {
    for (const [key, value] of link) {
      if (value && isOption(key)) this.options.set(key, value);
      else this.options.delete(key);
    }
  }

  #dropModelOptions() {
    for (const { dataset } of own("[data-model-options]", this.#root)) {
      for (const key of dataset.modelOptions?.split(" ") ?? []) {
        this.options.delete(`${dataset.panel}.${key}`);
      }
    }
  }

  #showOptions() {
    this.#record();
    if (!this.#recountSaved()) this.panels.refresh();
  }

  #record() {
    this.#store.record(withOptions(this.link || format(this.#wanted), this.options), this.#step);
  }

  /** A saved figure is only its author's word, so the first touch has Python count it. */
  #recountSaved() {
    const isSaved = this.#root.dataset.figure === "saved";
    if (isSaved) this.#update({ fromStore: true });
    return isSaved;
  }

  #beginStep() {
    this.commit();
    this.#step++;
    this.#typedOption = undefined;
    this.#lastValid = this.#view ?? this.#lastValid;
  }

  #prerendered() {
    return this.#resources.stops.view(this.#wanted);
  }

  /** Leave no other model's numbers on screen while a link is being counted. */
  #clear() {
    this.#view = undefined;
    this.link = "";
    this.display.clear();
    this.panels.show(undefined);
    this.#form.drawUncounted(this.#wanted);
  }

  /** @param {Cause} cause */
  async #update(cause) {
    const ticket = ++this.#asked;
    clearTimeout(this.#timer);
    this.#delayedRefusal = undefined;
    this.#pending = cause;
    let view = this.#prerendered();
    const isNumber = this.#form.isNumber(cause.key);
    const loading =
      !view &&
      this.engine.state !== "ready" &&
      this.#resources.load(this.#wanted, isNumber ? "slider" : undefined);
    if (loading) {
      await loading;
      if (ticket < this.#asked) return;
      view = this.#prerendered();
    }
    // A stop can only say what a number's change added to the model that it was drawn from.
    const lacksEffect = isNumber && view?.since !== this.#lastValid?.link;
    if (view && !(lacksEffect && this.engine.state === "ready")) {
      this.#accept(lacksEffect ? { ...view, flips: {} } : view, cause);
      return isNumber ? this.warmUp() : undefined;
    }
    // An article's figure has little to show without the engine, so each touch tries again.
    if (this.#isInArticle) this.engine.start();
    if (this.engine.state === "failed") this.#markUncountable();
    else this.#askPython(ticket, cause);
  }

  /** @param {string} [changed] */
  #count(changed) {
    return this.engine.ask({
      kind: "view",
      wanted: [...this.#wanted],
      good: [...parse(this.#lastValid?.link ?? this.link)],
      slid: [...this.#slid],
      changed: changed ? [changed] : [],
      extras: this.display.showsTensors ? ["tensors"] : [],
    });
  }

  /** @param {number} ticket @param {Cause} cause */
  async #askPython(ticket, cause) {
    if (this.engine.state !== "ready") {
      this.#form.drawProblems([]);
      const text = "Starting Python to count this model…";
      this.display.mark(this.link ? "waiting" : "blank", { text, key: cause.key });
    }
    const { view, problems = [], notice } = (await this.#count(cause.key)) ?? {};
    if (!view || ticket < this.#drawn) return;
    if (ticket < this.#asked) {
      // Overtaken, but newer than the screen: a slow device still sees a drag as it happens.
      if (!problems.length && this.link) this.#draw(view, ticket);
    } else if (!problems.length) {
      this.#accept(view, cause, notice);
    } else {
      this.#delayedRefusal = () => this.#refuse(view, problems, cause);
      this.#timer = window.setTimeout(this.#delayedRefusal, cause.keystroke ? TYPING_PAUSE_MS : 0);
    }
  }

  /** @param {View} view @param {Cause} cause @param {string} [notice] */
  #accept(view, cause, notice) {
    this.#wanted = parse(view.link);
    this.#slid.clear();
    this.#conclude(view, view, [], cause);
    this.display.mark("current", {
      text: notice,
      flip: view.flips[cause.key ?? ""],
      key: cause.key,
    });
  }

  /** @param {View} rest The valid part. @param {Problem[]} problems @param {Cause} cause */
  #refuse(rest, problems, cause) {
    this.#conclude(cause.key ? rest : (this.#lastValid ?? rest), rest, problems, cause);
    this.#form.reveal(problems.map(({ key }) => key));
    // A link's fault may be in a field that is far down the page, so it is said by the figure too.
    const distant = cause.fromStore && problems.find(({ key }) => rest.fields[key]?.stops);
    const text = distant ? distant.message : "";
    this.display.mark("stale", { text, flip: rest.flips[cause.key ?? ""] });
  }

  /** @param {View} view @param {View} fields @param {Problem[]} problems @param {Cause} cause */
  #conclude(view, fields, problems, cause) {
    clearTimeout(this.#timer);
    this.#pending = this.#delayedRefusal = undefined;
    const refused = new Map(problems.map(({ key }) => [key, this.#wanted.get(key) ?? ""]));
    const moved = view.link !== this.link;
    this.#draw(view, this.#asked);
    this.#form.draw(fields, refused);
    this.#form.drawProblems(problems);
    if (!cause.fromStore && (moved || !problems.length)) this.#record();
    this.#addTensors();
  }

  /** @param {View} view @param {number} ticket */
  #draw(view, ticket) {
    this.#drawn = ticket;
    this.#view = view;
    this.link = view.link;
    this.display.draw(view);
    this.panels.show(view.link);
    this.onDraw(view);
  }

  /** Fetch the tensors' rows, if the table shows them and the view on screen lacks them. */
  async #addTensors() {
    const view = this.#view;
    if (!view || view.tensors || !this.display.showsTensors) return;
    const model = parse(view.link);
    if (this.engine.state !== "ready") await this.#resources.load(model, "slider");
    view.tensors =
      this.#resources.stops.view(model)?.tensors ??
      (await this.engine.ask({ kind: "extras", wanted: [...model], extras: ["tensors"] }))?.tensors;
    if (view === this.#view) this.display.draw(view);
  }

  #markUncountable() {
    if (!this.link && this.#lastValid) {
      this.#draw(this.#lastValid, this.#asked);
      this.#form.redraw();
    }
    const text = "These settings cannot be counted without the engine.";
    this.display.mark(this.link ? "stale" : "blank", { text });
  }
}
