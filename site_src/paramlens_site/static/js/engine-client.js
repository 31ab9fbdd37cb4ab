// One figure's use of the engine. The figures on a page share one, and so do unsandboxed embeds.
/** @import { Reply, Request } from "./types" */
import { Engine } from "./engine.js";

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
