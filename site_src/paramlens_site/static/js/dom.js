export const root = document.documentElement;

/** @param {string} selector @param {ParentNode} [within] @returns {HTMLElement[]} */
export const all = (selector, within = document) =>
  /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** The root of the figure that an element belongs to. @param {Element} element */
export const ownerOf = (element) => element.closest("[data-live]") ?? root;

/** A figure's elements, without those of the figures inside it. @param {string} selector @param {HTMLElement} figure */
export const own = (selector, figure) =>
  all(selector, figure).filter((element) => ownerOf(element) === figure);

/** Not one that asks for a new tab or window. @param {MouseEvent} event */
export const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey);

/** @param {Event} event @param {string} selector @returns {HTMLElement | null} */
export const closest = ({ target }, selector) =>
  target instanceof Element ? target.closest(selector) : null;

/** @param {string} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * Built from text nodes, since a message may quote whatever was typed or linked.
 * @param {string} kind @param {string} message @param {HTMLElement[]} [buttons]
 */
export function makeAlert(kind, message, buttons = []) {
  const alert = document.createElement("p");
  alert.className = `alert ${kind}`;
  alert.setAttribute("role", "alert");
  alert.append(message, ...buttons.flatMap((button) => [" ", button]));
  return alert;
}

/** @param {string} label @param {Record<string, string>} data @param {string} [value] */
export function makeButton(label, data, value = "") {
  const button = document.createElement("button");
  Object.assign(button, { type: "button", className: "link", textContent: label, value });
  Object.assign(button.dataset, data);
  return button;
}

/** Attributes that record what the reader did, which new markup must not undo. */
const READER_STATE = new Set(["aria-expanded", "data-lit", "data-sized", "data-touched", "open"]);

/** @type {WeakMap<Element, string>} */
const lastPatch = new WeakMap();

/**
 * Make `target` hold `html`, keeping the elements that it can, so that focus and open rows
 * survive and the bar glides. Only for markup from Python, which escapes what it writes.
 * @param {Element} target @param {string} html
 */
export function patch(target, html) {
  if (lastPatch.get(target) === html && target.hasChildNodes()) return;
  lastPatch.set(target, html);
  const template = document.createElement("template");
  template.innerHTML = html;
  patchChildren(target, template.content);
}

/** @param {Node} target @param {Node} source */
function patchChildren(target, source) {
  let old = target.firstChild;
  let next = source.firstChild;
  // In a drag only numbers change, so the two lists usually pair off to the end.
  while (old && next && identity(old) === identity(next)) {
    patchNode(old, next);
    old = old.nextSibling;
    next = next.nextSibling;
  }
  if (!old && !next) return;
  const incoming = [];
  for (; next; next = next.nextSibling) incoming.push(next);
  const kept = new Set(incoming.map(identity));
  const removeOld = () => {
    const after = old?.nextSibling ?? null;
    old?.remove();
    old = after;
  };
  for (const node of incoming) {
    while (old && !kept.has(identity(old))) removeOld();
    if (old && identity(old) === identity(node)) {
      patchNode(old, node);
      old = old.nextSibling;
    } else {
      target.insertBefore(node, old);
    }
  }
  while (old) removeOld();
}

/** @param {Node} old @param {Node} node */
function patchNode(old, node) {
  if (old.isEqualNode(node)) return;
  if (!(old instanceof Element && node instanceof Element)) {
    old.nodeValue = node.nodeValue;
    return;
  }
  if (old.hasAttributes() || node.hasAttributes()) patchAttributes(old, node);
  // The page puts its own controls there: see panel.js.
  if (!node.hasAttribute("data-settings")) patchChildren(old, node);
}

/** @param {Element} old @param {Element} node */
function patchAttributes(old, node) {
  for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    const value = node.getAttribute(name);
    if (READER_STATE.has(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

/** @param {Node} node */
const identity = (node) =>
  node instanceof Element
    ? `${node.nodeName} ${node.getAttribute("data-part")} ${node.getAttribute("data-key")}`
    : node.nodeName;
