// The part of a link that is not the model: panels' options, and how the page presents itself.
/** @import { Params } from "./types" */

const PRESENTATION = new Set(["view", "theme", "controls", "saved"]);

/** @type {Params} */
export const options = new Map();

/** @param {string} key */
export const isOption = (key) => PRESENTATION.has(key) || /^[a-z]+\.\w/.test(key);

/** An empty value removes the option. @param {string} key @param {string} value */
export function setOption(key, value) {
  if (value) options.set(key, value);
  else options.delete(key);
}

/** Take up the options in a link. @param {Params} params @returns {Params} What is left: the model. */
export function takeOptions(params) {
  for (const [key, value] of params) if (isOption(key)) setOption(key, value);
  return new Map([...params].filter(([key]) => !isOption(key)));
}

/** @param {string} panel */
export const optionsOf = (panel) => [...options].filter(([key]) => key.startsWith(`${panel}.`));

/** @param {string} link @param {Iterable<[string, string]>} [added] */
export function withOptions(link, added = options) {
  // A fragment may hold these as they are, and links stay readable.
  const query = String(new URLSearchParams([...added])).replace(
    /%(2C|2F|3A|3B|3D|7E|40)/g,
    (code) => decodeURIComponent(code),
  );
  return query ? `${link}&${query}` : link;
}
