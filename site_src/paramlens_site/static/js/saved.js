// The figure that an embed's author saved in its link, to show until the reader touches it.
/** @import { Field, Panel, Params, Saved } from "./types" */
import { format, modelOf, optionsOf } from "./link.js";
import { runScript } from "./payloads.js";
import { assets } from "./prepared.js";
import { unpack } from "./unpack.js";

/** SAVED_VERSION in paramlens/hosts/page/share.py. With any other, the engine draws the link. */
const VERSION = "1";
const LARGEST_BYTES = 1_000_000;

/** Attributes that hold only words. */
const WORDS = `title label placeholder value data-active data-part data-key data-option data-prefix
  data-picks data-takes data-heading data-blank
  data-term data-factor data-value data-set data-opens data-focus`.split(/\s+/);
/** Anyone can write a link, so its markup is cut down to what a figure is made of. */
const FIGURE_MARKUP = {
  ALLOWED_TAGS: `#text a b br button code dd details div dl dt em figcaption figure h3 h4 i input
    label li nav ol option optgroup p pre select small span strong summary table tbody td tfoot th
    thead tr u ul wbr circle clipPath defs g line path pattern polygon polyline rect svg text title
    tspan use`.split(/\s+/),
  ALLOWED_ATTR: `autocapitalize autocomplete checked class clip-path colspan cx cy d disabled dx dy
    enterkeyhint fill fill-opacity fill-rule font-size font-weight height hidden href id name opacity open
    patternTransform patternUnits points preserveAspectRatio r role rowspan rx scope selected
    spellcheck stroke stroke-dasharray stroke-width style tabindex text-anchor transform type
    vector-effect viewBox width x x1 x2 y y1 y2`
    .split(/\s+/)
    .concat(WORDS),
  ADD_URI_SAFE_ATTR: WORDS,
  ALLOW_DATA_ATTR: false,
  KEEP_CONTENT: false,
};

/** @type {Promise<void> | undefined} */
let sanitizer;

/**
 * @param {Params} link
 * @returns {Promise<Saved | undefined>} Nothing if it is damaged, or of something else, as it is
 *   once the link has been edited.
 */
export async function readSaved(link) {
  const [version, text = ""] = (link.get("saved") ?? "").split(".");
  if (version !== VERSION) return;
  const model = modelOf(link);
  const view = [...link].filter(([key]) => key === "view");
  const options = [...view, ...optionsOf(link, link.get("view") ?? "")].filter(([, text]) => text);
  try {
    sanitizer ??= loadSanitizer();
    const base64 = text.replaceAll("-", "+").replaceAll("_", "/");
    const saved = JSON.parse((await Promise.all([inflated(base64), sanitizer]))[0]);
    if (sorted(Object.entries(saved.of)) !== sorted([...model, ...options])) return;
    if (!/^\d{1,60}$/.test(saved.total)) return;
    return {
      view: {
        link: format(model),
        total: String(saved.total),
        size: String(saved.size),
        slots: mapValues(saved.slots, sanitize),
        fields: mapValues(saved.fields, field),
        flips: {},
      },
      panels: Array.from(saved.panels ?? [], panel),
    };
  } catch {
    return;
  }
}

/** Only a link with a saved figure pays for DOMPurify. */
async function loadSanitizer() {
  await runScript(assets.sanitizer ?? "");
  // Where it is not supported, it would hand markup back as it came.
  if (!DOMPurify.isSupported) throw new Error("DOMPurify is not supported");
  DOMPurify.addHook("uponSanitizeAttribute", (_, attribute) => {
    attribute.keepAttr &&= staysInTheFigure(attribute.attrName, attribute.attrValue);
  });
}

/**
 * DOMPurify stops scripts. This also stops links, downloads, and inputs that a figure has none of.
 * @param {string} name @param {string} value
 */
function staysInTheFigure(name, value) {
  if (WORDS.includes(name) || name.startsWith("aria-")) return true;
  if (name === "href") return value.startsWith("#");
  if (name === "type") return /^(button|text|radio)$/.test(value);
  if (name === "name") return value === "model";
  // An element's id becomes a global, and ours start so.
  if (name === "id" && value.startsWith("paramlens")) return false;
  return !/[\\"']|url\((?!#)/i.test(value);
}

/** @param {unknown} html */
const sanitize = (html) => DOMPurify.sanitize(String(html ?? ""), FIGURE_MARKUP);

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
  controls: sanitize(controls),
  // A picture that was saved before frames stretched it lacks what keeps its labels upright.
  body: sanitize(String(body ?? "").replace(/(<text [^<>]*px\))"/g, '$1 var(--upright,)"')),
});
