// The page's side of Python: starting its worker, and queueing requests for it.
/** @import { FromWorker, Reply, Request, ToWorker } from "./types" */
import { loadPayload } from "./payloads.js";
import { unpack } from "./unpack.js";

/** How long Python may take to start once it has arrived, or to answer. */
const PATIENCE_MS = 60_000;
/** A script's download reports no progress, so a stalled one is only known by its length. */
const DOWNLOAD_MS = 120_000;
/** A worker that dies says nothing. A live one acknowledges a request at once. */
const ACKNOWLEDGE_MS = 5000;
const SILENT = "it stopped answering";

/** @typedef {{ request: Request, resolve: (reply: Reply | null) => void }} Job */

/** Python in a worker. It works on one request at a time, and of each sort the newest waits. */
export class Engine {
  /** @type {"idle" | "loading" | "ready" | "failed"} */
  state = "idle";
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Job | undefined} */
  #running;
  /** @type {Map<string, Job>} */
  #waiting = new Map();
  #attempt = 0;
  #watchdog = 0;
  /** Whether the frame that it ran in has been taken away. */
  gone = false;
  /** @type {((state: Engine["state"], cause: string) => void)[]} */
  #watchers = [];
  #cause = "";
  #supplying = false;
  /** After a start that failed, the HTTP cache may hold the damaged file. */
  #distrustsCache = false;
  #addresses;

  /** @param {Record<string, string>} addresses @param {string} key Engines with one key are alike. */
  constructor(addresses, key) {
    this.#addresses = addresses;
    this.key = key;
    addEventListener("pagehide", ({ persisted }) => {
      if (persisted) return;
      this.gone = true;
      this.#stop("idle");
    });
  }

  /** @param {(state: Engine["state"], cause: string) => void} watcher */
  watch(watcher) {
    this.#watchers.push(watcher);
    if (this.state !== "idle") watcher(this.state, this.#cause);
  }

  async start() {
    if (this.state === "loading" || this.state === "ready") return;
    const attempt = ++this.#attempt;
    this.#enter("loading");
    this.#allow(DOWNLOAD_MS, "its download stalled");
    try {
      if (typeof WebAssembly !== "object") throw new Error("WebAssembly is turned off");
      const worker = this.#load("worker").then((packed) => this.#spawn(packed, attempt));
      /** @param {"wasm" | "library"} payload */
      const forward = async (payload) => {
        const [target, packed] = await Promise.all([worker, this.#load(payload)]);
        target?.postMessage(/** @satisfies {ToWorker} */ ({ payload, packed }));
      };
      await Promise.all([forward("wasm"), forward("library")]);
      if (attempt === this.#attempt && this.#isStarting()) this.#allow(PATIENCE_MS, SILENT);
    } catch (error) {
      if (attempt === this.#attempt) this.#fail(error instanceof Error ? error.message : "");
    }
  }

  /**
   * @param {Request} request
   * @param {string} sort A request takes the place of a waiting one of its sort.
   * @returns {Promise<Reply | null>} null if another request took its place, or the engine failed.
   */
  ask(request, sort) {
    if (this.state === "failed") return Promise.resolve(null);
    return new Promise((resolve) => {
      this.#waiting.get(sort)?.resolve(null);
      this.#waiting.set(sort, { request, resolve });
      this.start();
      this.#next();
    });
  }

  /** @param {string} payload */
  #load(payload) {
    return loadPayload(payload, this.#addresses[payload], this.#distrustsCache);
  }

  #isStarting() {
    return this.state === "loading";
  }

  /** @param {string} packed @param {number} attempt */
  async #spawn(packed, attempt) {
    const headers = { "Content-Type": "text/javascript" };
    const source = await new Response(unpack(packed), { headers }).blob().catch(() => {
      throw new Error("its script is damaged");
    });
    if (attempt !== this.#attempt) return;
    this.#worker = new Worker(URL.createObjectURL(source));
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => this.#fail(event.message || "its worker was blocked");
    return this.#worker;
  }

  /** @param {FromWorker} message */
  #receive(message) {
    if ("failure" in message) return this.#fail(message.failure);
    if ("working" in message) return this.#allow(PATIENCE_MS, SILENT);
    clearTimeout(this.#watchdog);
    if ("needs" in message) return this.#supply(message.needs);
    if ("ready" in message) this.#enter("ready");
    else this.#running?.resolve(JSON.parse(message.reply));
    this.#supplying = false;
    this.#running = undefined;
    this.#next();
  }

  /** @param {string} payload */
  async #supply(payload) {
    const worker = this.#worker;
    this.#supplying = true;
    this.#allow(DOWNLOAD_MS, "its download stalled");
    try {
      worker?.postMessage({ payload, packed: await this.#load(payload) });
      if (worker === this.#worker) this.#allow(PATIENCE_MS, SILENT);
    } catch (error) {
      if (worker === this.#worker) this.#fail(error instanceof Error ? error.message : "");
    }
  }

  #next() {
    const sorts = [...this.#waiting.keys()];
    const sort = sorts.find((name) => name.startsWith("view")) ?? sorts[0];
    if (this.state !== "ready" || this.#running || sort === undefined) return;
    this.#running = this.#waiting.get(sort);
    this.#waiting.delete(sort);
    const { attached, ...request } = { attached: undefined, ...this.#running?.request };
    const message = { request: JSON.stringify(request), attached };
    this.#worker?.postMessage(message, attached ? [attached] : []);
    this.#allow(ACKNOWLEDGE_MS, "its worker stopped");
  }

  /** @param {number} milliseconds For the next word from the worker. @param {string} cause */
  #allow(milliseconds, cause) {
    clearTimeout(this.#watchdog);
    // In two halves: after a sleep one timer is overdue, though the worker has had no time.
    /** @param {() => void} then */
    const wait = (then) => {
      this.#watchdog = window.setTimeout(then, milliseconds / 2);
    };
    wait(() => wait(() => this.#fail(cause)));
  }

  /** @param {string} cause */
  #fail(cause) {
    this.#cause = cause;
    this.#distrustsCache = this.#isStarting() || this.#supplying;
    this.#supplying = false;
    this.#stop("failed");
  }

  /** @param {Engine["state"]} state */
  #stop(state) {
    this.#attempt++;
    clearTimeout(this.#watchdog);
    this.#worker?.terminate();
    this.#running?.resolve(null);
    for (const job of this.#waiting.values()) job.resolve(null);
    this.#waiting.clear();
    this.#worker = this.#running = undefined;
    this.#enter(state);
  }

  /** @param {Engine["state"]} state */
  #enter(state) {
    this.state = state;
    for (const watcher of this.#watchers) watcher(state, this.#cause);
  }
}

/** One figure's use of the engine. The figures on a page share one, and so do unsandboxed embeds. */
export class EngineClient {
  /** Idle until this figure asks for something, whatever the others have done. @type {Engine["state"]} */
  state = "idle";
  /** @type {Engine | undefined} */
  #engine;
  #name = String(Math.random());
  #addresses;
  #onChange;

  /**
   * @param {Record<string, string>} addresses Of the payloads; none if they are in the page.
   * @param {(state: Engine["state"], cause: string) => void} onChange
   */
  constructor(addresses, onChange) {
    this.#addresses = addresses;
    this.#onChange = onChange;
  }

  start() {
    this.#connect().start();
  }

  /**
   * @param {Request} request
   * @param {string} [sort] A request takes the place of a waiting one of its sort.
   * @returns {Promise<Reply | null>} null if another request took its place, or the engine failed.
   */
  async ask(request, sort = request.kind) {
    const engine = this.#connect();
    const reply = await engine.ask(request, `${sort} ${this.#name}`);
    return !reply && engine.gone ? this.ask(request, sort) : reply;
  }

  #connect() {
    if (this.#engine && !this.#engine.gone) return this.#engine;
    const key = JSON.stringify(this.#addresses);
    const engine = nearbyEngines().find((other) => !other.gone && other.key === key);
    this.#engine = engine ?? new Engine(this.#addresses, key);
    if (!engine) self.paramlensEngine = this.#engine;
    this.#engine.watch((state, cause) => {
      this.state = state;
      this.#onChange(state, cause);
    });
    return this.#engine;
  }
}

function nearbyEngines() {
  const siblings = Array.from({ length: parent.length }, (_, index) => parent[index]);
  return [window, ...siblings].flatMap((frame) => {
    try {
      return /** @type {typeof globalThis | undefined} */ (frame)?.paramlensEngine ?? [];
    } catch {
      return []; // It is another origin's.
    }
  });
}
