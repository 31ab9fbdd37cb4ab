// Finding presets by what people type, best first.
/** @import { Preset } from "./types" */

/** Words in a Hub name or a phrase that say nothing about the tensors. */
const FILLER = new Set(["of", "hf", "it", "chat", "instruct", "model", "models"]);

/** Words and numbers, however they are joined: "Qwen3-0.6B" is qwen, 3 and 0.6b. @param {string} text */
const termsOf = (text) =>
  text
    .toLowerCase()
    .replaceAll("×", "x")
    .match(/\d+(\.\d+)*([kmbt](?![a-z]))?|\p{L}+/gu) ?? /** @type {string[]} */ ([]);

/** @param {string} text */
const spelling = (text) => termsOf(text).join("");

/** Whether this is the preset's very name or title. @param {Preset} preset @param {string} query */
export const isCalled = ({ name, title }, query) =>
  [name, title].some((text) => spelling(text) && spelling(text) === spelling(query));

/** @param {Preset[]} presets Ties keep this order. @param {string} query */
export function search(presets, query) {
  // In a Hub name, what stands before the slash is an account, which may be anyone's.
  for (const text of new Set([query, query.replace(/.*\//, "")])) {
    // A number that is cut short, as 17 is of 175B, counts only if nothing else matches.
    for (const isLoose of [false, true]) {
      const scored = presets.map((preset) => ({ preset, points: score(preset, text, isLoose) }));
      const found = scored.filter(({ points }) => points).sort((a, b) => b.points - a.points);
      if (found.length) return found.map(({ preset }) => preset);
    }
  }
  return [];
}

/** 0 unless every term of the query matches. @param {Preset} preset @param {string} query @param {boolean} isLoose */
function score(preset, query, isLoose) {
  if (isCalled(preset, query)) return Number.MAX_SAFE_INTEGER;
  const { name, title, keywords, credit } = preset;
  const humps = title.replace(/([a-z])([A-Z])/g, "$1 $2");
  const own = termsOf(`${title} ${name} ${humps}`);
  const others = termsOf(keywords);
  const joined = spelling(title);
  const points = termsOf(query)
    .filter((term) => !FILLER.has(term))
    .map((term) => {
      const isWord = !/^\d/.test(term);
      /** @param {string} word */
      const begins = (word) =>
        word.startsWith(term) && (isWord || isLoose || !/\d/.test(word.charAt(term.length)));
      if (own.includes(term)) return 4;
      if (own.some(begins) || (isWord && joined.startsWith(term))) return 2;
      return Number(isWord ? others.some(begins) : credit.endsWith(` ${term}`));
    });
  if (!points.length || points.includes(0)) return 0;
  return points.reduce((a, b) => a + b) + Number(joined.startsWith(spelling(query)));
}
