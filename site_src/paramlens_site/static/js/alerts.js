// Messages are built from text nodes, because they quote whatever was typed or linked.
/** @import { Problem } from "./types" */
import { all, makeAlert, makeButton } from "./dom.js";

const general = all("[data-alerts]")[0];
let shown = "[]";

/** Each problem beside its field, or above the figure if it has none. @param {Problem[]} problems */
export function drawProblems(problems) {
  // Drawing the same ones again would repeat them to a screen reader, and swallow a click.
  const signature = JSON.stringify(problems);
  if (signature === shown) return;
  shown = signature;

  for (const old of all(".alert.problem")) old.remove();
  for (const input of all("[aria-invalid]")) {
    input.removeAttribute("aria-invalid");
    input.removeAttribute("aria-describedby");
  }
  problems.forEach(({ key, message, fixes }, index) => {
    const field = all("[data-field]:not([hidden])").find(({ dataset }) => dataset.field === key);
    const buttons = fixes.map((fix) => makeButton(fix.label, { set: fix.key }, fix.text));
    if (!buttons.length) buttons.push(makeButton("Dismiss", { dismiss: "" }));
    const alert = makeAlert("problem", message, buttons);
    alert.id = `problem-${index}`;
    (field ?? general)?.append(alert);
    const input = field?.querySelector("input,select");
    input?.setAttribute("aria-invalid", "true");
    input?.setAttribute("aria-describedby", alert.id);
  });
}

/** @param {string | null} cause null takes the message away. */
export function drawEngineFailure(cause) {
  for (const old of all(".alert.failure")) old.remove();
  if (cause === null) return;
  const message =
    `The Python engine is not running (${cause}), so custom settings cannot be counted. ` +
    "Your settings are kept, and the GPT-2 sizes still work.";
  general?.append(makeAlert("failure", message, [makeButton("Try again", { retry: "" })]));
}
