// One attempt to count something of the reader's: its progress, and how it ends.
/** @import { Files } from "./fetching.js" */
/** @import { Fetched, Problem, Reply } from "./types" */
import { makeAlert, makeButton } from "./dom.js";
import { encode, readSlice, request } from "./fetching.js";
import { figure } from "./page.js";

const { engine } = figure;

/** Most files open sooner than this, and then no progress flashes by. */
const QUIET_MS = 250;

/** @type {Opening | undefined} */
let latest;

export class Opening {
  #controller = new AbortController();
  #editsAtStart = figure.edits;
  #doing = document.createElement("span");
  #received = document.createElement("span");
  #bytes = 0;
  #timer;
  #result;
  #onOpen;

  /**
   * It takes the place of any other.
   * @param {HTMLElement} result Where it reports. @param {(link: string) => void} onOpen
   */
  constructor(result, onOpen) {
    if (latest) latest.#end();
    latest = this;
    this.#result = result;
    this.#onOpen = onOpen;
    this.#doing.setAttribute("role", "status");
    this.#doing.textContent = engine.state === "ready" ? "Reading…" : "Starting Python to read it…";
    this.#timer = window.setTimeout(() => {
      const cancel = button("Cancel", () => this.#end(line("Cancelled.")));
      this.#show(line(document.createElement("progress"), this.#doing, this.#received, cancel));
    }, QUIET_MS);
  }

  /** @param {Blob} blob */
  async config(blob) {
    const base64 = await encode(blob).catch(() => this.refuse("That file could not be read."));
    if (base64 !== undefined) this.#conclude(await engine.ask({ kind: "config", base64 }));
  }

  /** @param {{ hub: string } | { names: string[] }} what @param {Files} [files] */
  async checkpoint(what, files = new Map()) {
    const { signal } = this.#controller;
    const ticket = Math.random();
    /** @param {number} more */
    const onBytes = (more) => {
      this.#bytes += more;
      this.#received.textContent = this.#bytes < 1e5 ? "" : `${(this.#bytes / 1e6).toFixed(1)} MB`;
    };
    if (signal.aborted) return;
    // A Hub model is mostly waiting, which leaves the engine free.
    if ("names" in what) figure.panels.giveWayTo(signal);
    let reply = await engine.ask({ kind: "open", ticket, ...what });
    while (reply?.step && !signal.aborted) {
      const { doing, slices = [], gets = [] } = reply.step;
      this.#doing.textContent = `${doing}…`;
      const answers = await Promise.all([
        ...slices.map((slice) => readSlice(files, slice)),
        ...gets.map((get) => request(get, signal, onBytes)),
      ]);
      reply = await this.#deliver(ticket, answers);
    }
    this.#conclude(reply);
  }

  /** @param {number} ticket @param {Fetched[]} fetched */
  async #deliver(ticket, fetched) {
    const bodies = new Blob(fetched.flatMap(({ body }) => body ?? []));
    const answers = fetched.map(({ body, ...rest }) => ({ ...rest, length: body?.size ?? 0 }));
    const attached = await bodies
      .arrayBuffer()
      .catch(() => this.refuse("The browser ran out of room for these headers."));
    if (!attached || this.#controller.signal.aborted) return null;
    return engine.ask({ kind: "open", ticket, answers, attached });
  }

  /** @param {string} message @param {Problem["fixes"]} [fixes] @returns {undefined} */
  refuse(message, fixes = []) {
    const offers = fixes.map(({ key, text, label }) => this.#offer(label, `${key}=${text}`));
    offers.push(button("Dismiss", () => this.#result.replaceChildren()));
    this.#end(makeAlert("config", `${message} The figure has not changed.`, offers));
  }

  /** @param {Reply | null} reply */
  #conclude(reply) {
    if (this.#controller.signal.aborted) return;
    if (reply?.problems) {
      const { problems } = reply;
      this.refuse(problems.map(({ message }) => message).join(" "), offered(problems));
    } else if (!reply?.link) {
      this.refuse("This cannot be read without the Python engine, which is not running.");
    } else if (figure.edits === this.#editsAtStart) {
      this.#end();
      this.#onOpen(reply.link);
    } else {
      // The reader has gone on to something else, which a late answer must not replace.
      this.#end();
      this.#result.append(line("It has been read.", this.#offer("Show it", reply.link)));
    }
  }

  /** @param {string} label @param {string} link */
  #offer(label, link) {
    return button(label, () => {
      this.#result.replaceChildren();
      this.#onOpen(link);
    });
  }

  /** @param {HTMLElement} [outcome] */
  #end(outcome) {
    if (outcome && this.#controller.signal.aborted) return;
    this.#controller.abort();
    clearTimeout(this.#timer);
    if (this.#result.contains(document.activeElement)) this.#result.focus({ preventScroll: true });
    if (outcome) this.#show(outcome);
    else this.#result.replaceChildren();
  }

  /** @param {HTMLElement} element */
  #show(element) {
    this.#result.replaceChildren(element);
  }
}

/** A config's settings cannot be corrected from here. @param {Problem[]} problems */
const offered = (problems) => problems.flatMap((p) => p.fixes.filter(({ key }) => key === "model"));

/** @param {(Node | string)[]} parts */
function line(...parts) {
  const element = Object.assign(document.createElement("p"), { className: "opening" });
  element.append(...parts);
  return element;
}

/** @param {string} label @param {() => void} onclick */
const button = (label, onclick) => Object.assign(makeButton(label, {}), { onclick });
