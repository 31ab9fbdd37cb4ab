// Markup from a link is anyone's. This writes it out again with only what a figure is made of.

const ELEMENTS = new Set(
  `a b br button code dd details div dl dt em figcaption figure h3 h4 i input label li nav ol option
  optgroup p pre select small span strong summary table tbody td tfoot th thead tr u ul wbr circle
  clipPath defs g line path pattern polygon polyline rect svg text title tspan use`.split(/\s+/),
);
/** Attributes that hold only words. */
const WORDS =
  /^(aria-\w+|title|label|placeholder|value|data-(active|part|key|option|prefix|value|set|opens|focus))$/;
const OTHERS = new Set(
  `autocapitalize autocomplete class clip-path colspan cx cy d disabled dx dy enterkeyhint fill
  fill-opacity fill-rule font-size font-weight height hidden href id opacity open
  patternTransform patternUnits points preserveAspectRatio r role rowspan rx scope selected
  spellcheck stroke stroke-dasharray stroke-width style tabindex text-anchor transform type
  vector-effect viewBox width x x1 x2 y y1 y2`.split(/\s+/),
);

/** @param {unknown} html */
export function inertMarkup(html) {
  const template = document.createElement("template");
  template.innerHTML = String(html ?? "");
  return written(template.content);
}

/** @param {Node} parent @returns {string} */
function written(parent) {
  return Array.from(parent.childNodes, (node) => {
    if (node instanceof Text) return escaped(node.data);
    if (!(node instanceof Element && ELEMENTS.has(node.localName))) return "";
    const attributes = [...node.attributes].filter(isHarmless);
    const opening = attributes.map(({ name, value }) => ` ${name}="${escaped(value)}"`).join("");
    const closing = /^(br|wbr|input)$/.test(node.localName) ? "" : `</${node.localName}>`;
    return `<${node.localName}${opening}>${written(node)}${closing}`;
  }).join("");
}

/** Nothing runs, and nothing is fetched or linked to. @param {Attr} attribute */
function isHarmless({ name, value }) {
  if (WORDS.test(name)) return true;
  if (name === "href") return value.startsWith("#");
  if (name === "type") return value === "button" || value === "text";
  if (name === "id" && /^paramlens/.test(value)) return false;
  return OTHERS.has(name) && !/[\\"']|url\((?!#)/i.test(value);
}

/** @param {string} text */
const escaped = (text) => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
