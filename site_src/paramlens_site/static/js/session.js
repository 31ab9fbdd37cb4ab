// What the visitor wants, what is on screen, and the way from one to the other.
/** @import { Params, Problem, View } from "./types" */
import { parse, record } from "./address.js";
import { drawEngineFailure, drawProblems } from "./alerts.js";
import { root } from "./dom.js";
import { arrange, isEmbed } from "./embed.js";
import { EngineClient } from "./engine-client.js";
import { drawFields, drawUnreadLink, reveal } from "./fields.js";
import { clearFigure, drawFigure, mark, showSection } from "./figure.js";
import { keepOffline } from "./offline.js";
import { options, optionsOf, setOption, takeOptions, withOptions } from "./options.js";
import { Panels } from "./panels.js";
import { loadPrerendered, payloadAddresses, prerendered } from "./prepared.js";
import { readSaved } from "./saved.js";
import { showsTensors } from "./table.js";

/** Half-typed text is usually wrong, so its refusal waits for a pause. */
const TYPING_PAUSE_MS = 600;

/**
 * @typedef {object} Cause
 * @property {string} [key] The setting that changed, unless a whole state was opened.
 * @property {boolean} [fromAddress] The address already says this, so leave it as it is.
 * @property {boolean} [keystroke] More of the value may be on its way.
 */

export const engine = new EngineClient(payloadAddresses, (state, cause) => {
  root.dataset.engine = state;
  drawEngineFailure(state === "failed" ? cause : null);
  if (state === "failed" && awaiting) markUncountable();
  if (state === "ready") keepOffline();
});

export const panels = new Panels(engine);

/** Raw text, refused values included: a later edit may make them valid. @type {Params} */
let wanted = new Map();
/** @type {Set<string>} */
const slid = new Set();
/** @type {View | undefined} */
let shown;
/** What was shown before this step began: a refused value goes back to that. @type {View | undefined} */
let settled;
/** The input that is being typed in or dragged. @type {Element | undefined} */
let busy;
/** The newest edit, until its outcome is on screen. @type {Cause | undefined} */
let awaiting;
/** @type {(() => void) | undefined} */
let heldRefusal;
/** The option that this step is typing. @type {string | undefined} */
let typedOption;
let redrawFields = () => {};
let step = 0;
let asked = 0;
let drawn = 0;
let timer = 0;

/** Go to a whole model. Only the address takes options away. @param {Params} link @param {Cause} [cause] */
export function open(link, cause = {}) {
  beginStep();
  if (cause.fromAddress) options.clear();
  const params = takeOptions(link);
  const saved = isEmbed && options.get("saved");
  options.delete("saved");
  if (cause.fromAddress) applyPresentation();
  wanted = params;
  busy = undefined;
  slid.clear();
  reveal(params.keys());
  if (cause.fromAddress && engine.state !== "ready" && !prerendered(params)) {
    shown = undefined;
    clearFigure();
    panels.show(undefined);
    drawUnreadLink(params);
  }
  if (saved) openSaved(saved, cause);
  else update(cause);
}

function applyPresentation() {
  root.dataset.theme = options.get("theme") ?? "auto";
  if (isEmbed) return arrange();
  // Here it only says where to start reading, which stops being true as the reader moves on.
  showSection(options.get("view"));
  options.delete("view");
}

/** @param {string} packed @param {Cause} cause */
async function openSaved(packed, cause) {
  const ticket = ++asked;
  const name = options.get("view") ?? "";
  const view = [...options].filter(([key]) => key === "view");
  const saved = await readSaved(packed, wanted, [...view, ...optionsOf(name)]);
  if (ticket < asked) return;
  if (!saved) return update(cause);
  conclude(saved.view, saved.view, [], cause);
  panels.show(saved.view.link, saved.panels);
  mark("saved");
}

/** A saved figure is only its author's word, so the first touch has Python count it. */
export function recount() {
  if (root.dataset.figure === "saved") update({ fromAddress: true });
}

export const shownLink = () => shown?.link ?? "";

/**
 * Change one setting.
 * @param {string} key @param {string} text
 * @param {{ input?: HTMLInputElement, continues?: boolean, keystroke?: boolean }} [how]
 */
export function set(key, text, { input, continues = false, keystroke = false } = {}) {
  if (!continues) beginStep();
  // With no engine, what could not be counted gives way, so that the switches keep working.
  if (engine.state === "failed" && !input) wanted = parse(shownLink());
  busy = input;
  if (input?.type === "range") slid.add(key);
  else slid.delete(key);
  // Last, because where two settings conflict Python blames the later one.
  wanted.delete(key);
  wanted.set(key, text);
  update({ key, keystroke });
}

/** Change a panel's option. @param {string} key @param {string} value @param {boolean} typed */
export function choose(key, value, typed) {
  if (value === (options.get(key) ?? "")) return;
  if (!typed || key !== typedOption) step++;
  typedOption = typed ? key : undefined;
  setOption(key, value);
  followOptions();
}

/** Several options, as one step. @param {Params} link */
export function chooseAll(link) {
  if (!link.size) return;
  beginStep();
  takeOptions(link);
  followOptions();
}

function followOptions() {
  if (shown) record(withOptions(shown.link), step);
  if (root.dataset.figure === "saved") recount();
  else panels.refresh();
}

/** The typed value is complete, so a refusal need not wait. */
export function commit() {
  if (awaiting) awaiting.keystroke = false;
  heldRefusal?.();
}

/** The input that was being typed in or dragged can be tidied now. @param {EventTarget | null} input */
export function release(input) {
  if (input !== busy) return;
  busy = undefined;
  if (!awaiting) redrawFields();
}

/** The preset that the wanted state starts from, unless that is a config. */
export const wantedPreset = () => (wanted.has("config") ? undefined : (wanted.get("model") ?? ""));

export const dismissProblems = () => open(parse(shownLink()));

/** Start the engine, with a count that nobody sees: the first loads the family, and is slow. */
export function warmUp() {
  if (engine.state !== "idle") return;
  engine.ask({
    kind: "view",
    wanted: [...wanted],
    good: [],
    slid: [],
    changed: [],
    extras: [],
  });
}

export function retry() {
  engine.start();
  if (awaiting) update(awaiting);
  else panels.refresh();
}

function beginStep() {
  commit();
  step++;
  typedOption = undefined;
  settled = shown ?? settled;
}

/** @param {Cause} cause */
async function update(cause) {
  const ticket = ++asked;
  clearTimeout(timer);
  heldRefusal = undefined;
  awaiting = cause;
  let ready = prerendered(wanted);
  const fetching = !ready && engine.state !== "ready" && loadPrerendered(wanted);
  if (fetching) {
    await fetching;
    if (ticket < asked) return;
    ready = prerendered(wanted);
  }
  if (ready) accept(ready, cause);
  else if (engine.state === "failed") markUncountable();
  else askPython(ticket, cause);
}

/** @param {number} ticket @param {Cause} cause */
async function askPython(ticket, cause) {
  if (engine.state !== "ready") {
    drawProblems([]);
    mark(shown ? "waiting" : "blank", { text: "Starting Python to count this model…" });
  }
  const reply = await engine.ask({
    kind: "view",
    wanted: [...wanted],
    good: [...parse(settled?.link ?? "")],
    slid: [...slid],
    changed: cause.key ? [cause.key] : [],
    extras: showsTensors() ? ["tensors"] : [],
  });
  const { view, problems = [] } = reply ?? {};
  if (!view || ticket < drawn) return;
  if (ticket < asked) {
    // Overtaken, but newer than the screen: a slow device still sees a drag as it happens.
    if (!problems.length && shown) draw(view, ticket);
  } else if (!problems.length) {
    accept(view, cause);
  } else {
    heldRefusal = () => refuse(view, problems, cause);
    timer = window.setTimeout(heldRefusal, cause.keystroke ? TYPING_PAUSE_MS : 0);
  }
}

/** @param {View} view @param {Cause} cause */
function accept(view, cause) {
  wanted = parse(view.link);
  slid.clear();
  conclude(view, view, [], cause);
  mark("current", { html: view.flips[cause.key ?? ""] });
}

/** @param {View} rest The valid part. @param {Problem[]} problems @param {Cause} cause */
function refuse(rest, problems, cause) {
  conclude(cause.key ? rest : (settled ?? rest), rest, problems, cause);
  reveal(problems.map(({ key }) => key));
  // A link's fault may be in a field that is far down the page, so it is said by the figure too.
  const distant = cause.fromAddress && problems.find(({ key }) => rest.fields[key]?.stops);
  mark("stale", { text: distant ? distant.message : "", html: rest.flips[cause.key ?? ""] });
}

/** @param {View} figure @param {View} form @param {Problem[]} problems @param {Cause} cause */
function conclude(figure, form, problems, cause) {
  clearTimeout(timer);
  awaiting = heldRefusal = undefined;
  const refused = new Map(problems.map(({ key }) => [key, wanted.get(key) ?? ""]));
  const moved = figure.link !== shown?.link;
  draw(figure, asked);
  redrawFields = () => drawFields(form, refused, busy);
  redrawFields();
  drawProblems(problems);
  if (!cause.fromAddress && (moved || !problems.length)) record(withOptions(figure.link), step);
  addTensors();
}

/** @param {View} view @param {number} ticket */
function draw(view, ticket) {
  drawn = ticket;
  shown = view;
  drawFigure(view);
  panels.show(view.link);
}

/** Fetch the tensors' rows, if the table shows them and the view on screen lacks them. */
export async function addTensors() {
  const view = shown;
  if (!view || view.tensors || !showsTensors()) return;
  const wanted = [...parse(view.link)];
  Object.assign(view, await engine.ask({ kind: "extras", wanted, extras: ["tensors"] }));
  if (view === shown) drawFigure(view);
}

function markUncountable() {
  if (!shown && settled) {
    draw(settled, asked);
    redrawFields();
  }
  mark(shown ? "stale" : "blank", { text: "These settings cannot be counted without the engine." });
}
