// Reading and writing links. paramlens/sources/links.py does the same, and a test compares the two.
/** @import { Params } from "./types" */

/** Whether a key says how the model is shown, and not which model it is. @param {string} key */
export const isOption = (key) => /^(view|theme|controls|saved)$|^[a-z]+\.\w/.test(key);

/**
 * A setting's leading plus sign is kept, and its repeated values are joined with ampersands, so
 * that Python can refuse them.
 * @param {string} link @returns {Params}
 */
export function parse(link) {
  /** @type {Params} */
  const params = new Map();
  const query = link.replace(/^#/, "").replace(/(^|&)(\w+)=\+/g, "$1$2=%2B");
  for (const [key, value] of new URLSearchParams(`&${query}`)) {
    const earlier = params.get(key);
    params.set(key, earlier && earlier !== value && !isOption(key) ? `${earlier}&${value}` : value);
  }
  return params;
}

/** Punctuation that a fragment may hold stays readable. @param {Iterable<[string, string]>} params */
export const format = (params) =>
  String(new URLSearchParams([...params]))
    .replaceAll("+", "%20")
    .replaceAll("*", "%2A")
    .replace(/%(2C|2F|3A|3B|3D|7E|40)/g, (code) => decodeURIComponent(code));

/** @param {string} link @param {Iterable<[string, string]>} options */
export const withOptions = (link, options) => [link, format(options)].filter(Boolean).join("&");

/** @param {Params} params */
export const modelOf = (params) => new Map([...params].filter(([key]) => !isOption(key)));

/** What a model starts from, without its settings. @param {Params} params */
export const startOf = (params) =>
  params.get("checkpoint") ?? params.get("config") ?? params.get("model");

/** A model's link as one of several in an option: see paramlens/sources/pins.py. @param {Params} params */
export const toPin = (params) =>
  [...params]
    .map(([key, text]) => `${key}=${text.replace(/[%,:]/g, encodeURIComponent)}`)
    .join(":")
    .replace(/^model=/, "");

/** @param {Params} params @param {string} view */
export const optionsOf = (params, view) =>
  [...params].filter(([key]) => key.startsWith(`${view}.`));
