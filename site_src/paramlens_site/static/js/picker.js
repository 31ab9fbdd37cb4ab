// The model picker. What it chooses becomes the page's model, or goes into a panel's option.
/** @import { Catalogue, Preset } from "./types" */
import { all, closest, isPlainClick, make, makeButton } from "./dom.js";
import { card, inOrder, NO_CATALOGUE } from "./gallery.js";
import { parse, startOf, toPin } from "./link.js";
import { Opening } from "./opening.js";
import { isConfigText, isHubName, listenForConfigs } from "./own-config.js";
import { figure } from "./page.js";
import { loadCatalogue } from "./prepared.js";
import { isCalled, search } from "./search.js";
import { showDialog } from "./stores.js";

/** @param {HTMLDialogElement} dialog */
export function listenToPicker(dialog) {
  /** @param {string} selector */
  const part = (selector) => /** @type {HTMLInputElement} */ (dialog.querySelector(selector));
  const box = part("textarea");
  const choices = part("[data-choices]");
  const found = part("[data-found]");
  const result = part("[data-own-result]");
  const nameField = part("[name=title]");
  const usualHeading = part("h2").textContent;
  /** The data of the button that opened it: see paramlens/render/preset_menu.py. @type {DOMStringMap} */
  let purpose = {};
  /** @type {Catalogue | undefined} */
  let catalogue;
  let loading = Promise.resolve();

  const countText = listenForConfigs(dialog, () => {
    const wantedFor = purpose.takes === "presets" ? {} : purpose;
    placeResult();
    return new Opening(result, (link) => choose(link, wantedFor));
  });

  /** @param {string} link @param {DOMStringMap} [wantedFor] */
  function choose(link, { picks, prefix = "" } = purpose) {
    box.value = "";
    result.replaceChildren();
    dialog.close();
    if (picks) figure.follow(new Map([[picks, prefix + toPin(parse(link))]]));
    else figure.open(parse(link));
  }

  /** Progress and refusals show under the box or, once that is closed, under the dock. */
  function placeResult() {
    if (dialog.open) found.before(result);
    else all("[data-report]")[0]?.append(result);
  }

  /** @param {HTMLElement} opener @param {boolean} [onArrival] Back then returns to the last page. */
  function open(opener, onArrival) {
    purpose = { ...opener.dataset };
    part("h2").textContent = purpose.heading ?? usualHeading;
    for (const element of all("[data-any]", dialog)) element.hidden = purpose.takes === "presets";
    nameField.value = figure.wanted.get("title") ?? "";
    nameField.placeholder = all("[data-slot=label]")[0]?.textContent ?? "";
    if (onArrival) dialog.showModal();
    else showDialog(dialog);
    // A phone's keyboard would cover the list.
    if (matchMedia("(pointer: coarse)").matches) part("[data-close]").focus();
    else box.select();
    placeResult();
    draw();
    part(".picker-list").scrollTop = 0;
    loading = loadCatalogue().then((loaded) => {
      const isNew = loaded !== catalogue;
      catalogue = loaded;
      if (isNew) draw();
      if (!loaded) found.textContent = NO_CATALOGUE;
    });
  }

  function draw() {
    const query = box.value.trim();
    const isText = isConfigText(query);
    const fits = (/** @type {Preset} */ p) => p.isLanguage || purpose.takes !== "language";
    const ordered = catalogue ? inOrder(catalogue).filter(fits) : [];
    box.toggleAttribute("data-long", isText);
    box.enterKeyHint = isText ? "enter" : "go";
    part("form").hidden = Boolean(query || purpose.picks);
    part("[data-types]").textContent = catalogue?.types.join(", ") ?? "";
    found.textContent = "";
    if (!query) {
      const blank = purpose.blank ? [action(purpose.blank, "blank")] : [];
      const leading = ordered.slice(0, catalogue?.featured);
      const current = purpose.picks ? undefined : startOf(figure.wanted);
      const models = catalogue?.models.filter(fits) ?? [];
      choices.replaceChildren(...blank, ...seriesLists(models, leading, current));
      return;
    }
    const presets = isText ? [] : search(catalogue?.models.filter(fits) ?? [], query);
    const rows = presets.map(card);
    const isPreset = presets.some((preset) => isCalled(preset, query));
    if (purpose.takes !== "presets") {
      const hub = `Count ${query} from Hugging Face`;
      if (isText) rows.push(action("Count this text", "text"));
      else if (isHubName(query) && !isPreset) rows.unshift(action(hub, "text"));
      else if (!rows.length && /^\w[\w.-]+$/.test(query)) rows.push(action(hub, "guess"));
    }
    if (catalogue && !isText && !isHubName(query)) {
      const none = "No preset matches. Try its Hugging Face name, or its config.";
      found.textContent = presets.length ? `${presets.length} of ${ordered.length} presets` : none;
    }
    const items = rows.map((row) => make("li", {}, row));
    choices.replaceChildren(make("ul", { class: "picker-found" }, ...items));
    part(".picker-list").scrollTop = 0;
  }

  /** A comparison that holds this model takes its new name too. */
  function rename() {
    const model = parse(figure.link);
    const before = toPin(model);
    model.delete("title");
    if (nameField.value.trim()) model.set("title", nameField.value.trim());
    const pins = figure.options.get("compare.models")?.split(",");
    const renamed = pins?.map((pin) => (pin === before ? toPin(model) : pin));
    if (renamed) figure.options.set("compare.models", renamed.join(","));
    figure.set("title", nameField.value);
  }

  // The lesson's page has no picker of its own, and links to this one.
  const [inDock] = all(".dock [data-picks]");
  if (inDock && parse(location.hash).get("view") === "picker") {
    open(inDock, true);
    if (parent === window) history.replaceState(null, "", location.hash.replace(/&?view=\w+/, ""));
  }
  addEventListener("click", (event) => {
    const opener = closest(event, "[data-picks]");
    if (opener) open(opener);
  });
  dialog.addEventListener("close", () => {
    if (dialog.open) return;
    purpose = {};
    if (result.querySelector(".alert")) result.replaceChildren();
    placeResult();
  });
  dialog.addEventListener("submit", rename);
  dialog.addEventListener("click", (event) => {
    const link = closest(event, "a")?.getAttribute("href");
    const { action: kind } = closest(event, "[data-action]")?.dataset ?? {};
    if (event.target === dialog || closest(event, "[data-close]")) dialog.close();
    else if (kind === "blank") choose("");
    else if (kind) countText(box.value);
    else if (link && isPlainClick(event)) {
      event.preventDefault();
      choose(link);
    }
  });
  box.addEventListener("paste", (event) => {
    // A whole config takes the place of what is there.
    if (/[{\n]/.test(event.clipboardData?.getData("text").trim() ?? "")) box.select();
  });
  box.addEventListener("input", (event) => {
    const { inputType, data } = /** @type {InputEvent} */ (event);
    if (result.querySelector(".alert")) result.replaceChildren();
    draw();
    // Text that arrives all at once is whole; text that is typed waits for the button.
    const isWhole = /^insert(?!Line|Comp)/.test(inputType) && data?.length !== 1;
    if (isWhole && isConfigText(box.value) && purpose.takes !== "presets") countText(box.value);
  });
  dialog.addEventListener("keydown", async (event) => {
    const inBox = event.target === box;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && (inBox ? !isConfigText(box.value) : closest(event, "[data-choices]"))) {
      const stops = [box, ...all("a,button", choices)];
      event.preventDefault();
      stops[stops.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
    } else if (inBox && event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      // In a config it starts a new line.
      if (isConfigText(box.value) && !event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      await loading;
      // A mistyped search is not sent to the Hub unless the reader asks for that.
      if (box.value.trim()) all("a,[data-action=text]", choices)[0]?.click();
    }
  });
}

/** @param {string} label @param {string} kind */
const action = (label, kind) =>
  Object.assign(makeButton(label, { action: kind }), { className: "chip picker-action" });

/**
 * A row for each series, with a button for each size: the well known first, then from A to Z.
 * @param {Preset[]} presets @param {Preset[]} featured @param {string} [current]
 */
function seriesLists(presets, featured, current) {
  const seriesOf = (/** @type {Preset} */ { series, title }) => series || title;
  const leading = [...presets.filter(({ name }) => name === "gpt2"), ...featured];
  const first = new Set(leading.map(seriesOf));
  const rest = [...new Set(presets.map(seriesOf))].filter((series) => !first.has(series));
  rest.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));

  /** @param {string} series */
  function row(series) {
    const members = presets.filter((preset) => seriesOf(preset) === series);
    const sizes = members.map(({ name, title, button, size }) => {
      const href = `#model=${encodeURIComponent(name)}`;
      const state = {
        "aria-label": `${title}: ${button || size}`,
        "aria-current": `${name === current}`,
      };
      if (button && title.includes(button)) state["aria-label"] = title;
      return make("a", { class: "chip", href, ...state }, button || size);
    });
    const publisher = make("small", {}, members[0]?.publisher ?? "");
    const heading = make("p", {}, make("b", {}, series), " ", publisher);
    return make("li", {}, heading, make("p", { class: "chips" }, ...sizes));
  }
  /** @param {string} heading @param {string[]} names */
  const list = (heading, names) =>
    names.length
      ? [make("h3", {}, heading), make("ul", { class: "picker-series" }, ...names.map(row))]
      : [];
  return [...list("Start here", [...first]), ...list("More, from A to Z", rest)];
}
