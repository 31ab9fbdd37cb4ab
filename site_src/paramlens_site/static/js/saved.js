// The figure that an embed's author saved in its link, to show until the reader touches it.
/** @import { Field, Panel, Params, View } from "./types" */
import { inertMarkup } from "./inert-markup.js";
import { unpack } from "./unpack.js";

/** SAVED_VERSION in paramlens/page/share.py. With any other, the engine draws the link instead. */
const VERSION = "1";
const LARGEST_BYTES = 1_000_000;

/**
 * @param {string} packed
 * @param {Params} model @param {[string, string][]} view What the link says besides.
 * @returns {Promise<{ view: View, panels: Panel[] } | undefined>} Nothing if it is damaged, or of
 *   something else, as it is once the link has been edited.
 */
export async function readSaved(packed, model, view) {
  const [version, text = ""] = packed.split(".");
  if (version !== VERSION) return;
  try {
    const saved = JSON.parse(await inflated(text.replaceAll("-", "+").replaceAll("_", "/")));
    if (sorted(Object.entries(saved.of)) !== sorted([...model, ...view])) return;
    if (!/^\d{1,60}$/.test(saved.total)) return;
    return {
      view: {
        link: String(new URLSearchParams([...model])),
        total: String(saved.total),
        size: String(saved.size),
        slots: mapValues(saved.slots, inertMarkup),
        fields: mapValues(saved.fields, field),
        flips: {},
      },
      panels: Array.from(saved.panels ?? [], panel),
    };
  } catch {
    return;
  }
}

/** @param {string} base64 */
async function inflated(base64) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > LARGEST_BYTES) stream.error();
      else stream.enqueue(chunk);
    },
  });
  return new Response(unpack(base64, "deflate").pipeThrough(limit)).text();
}

/** @param {[string, string][]} pairs */
const sorted = (pairs) => JSON.stringify(pairs.sort());

/** @template T @param {object} record @param {(value: any) => T} change */
const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));

/** @param {Record<string, unknown>} raw @returns {Field} */
const field = ({ text, stops, at, rule, follows }) => ({
  text: String(text),
  stops: String(stops ?? ""),
  at: Number(at) | 0,
  rule: String(rule ?? ""),
  follows: Boolean(follows),
});

/** @param {Record<string, unknown>} raw @returns {Panel} */
const panel = ({ controls, body }) => ({
  controls: inertMarkup(controls),
  body: inertMarkup(body),
});
