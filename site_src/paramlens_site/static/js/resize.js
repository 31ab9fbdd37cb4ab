// For pages that hold embeds: makes each frame as tall as its figure, and tells the figure whether
// the page is light or dark. Optional.
const TALLEST_PX = 10_000;
const embeds = () =>
  [...document.querySelectorAll("iframe")].filter(
    ({ src, dataset }) => "paramlens" in dataset || /\/embed(\.html)?(#|\?|$)/.test(src),
  );

/** By the colour of the text, since a background may be any ancestor's, or a picture. */
function tellThemes() {
  for (const frame of embeds()) {
    // Mixing gives the colour in one notation, however the page wrote it.
    frame.style.caretColor = "color-mix(in srgb, currentcolor, currentcolor)";
    const [, green] = getComputedStyle(frame).caretColor.match(/[\d.]+/g) ?? [];
    const paramlensTheme = Number(green) > 0.55 ? "dark" : "light";
    frame.contentWindow?.postMessage({ paramlensTheme }, "*");
  }
}

addEventListener("message", ({ source, data }) => {
  const height = Number(data?.paramlensHeight);
  // By source and not by origin, which for a sandboxed frame is "null".
  const frame = height > 0 && embeds().find(({ contentWindow }) => contentWindow === source);
  if (!frame) return;
  const edges = frame.offsetHeight - frame.clientHeight;
  const isBoxed = getComputedStyle(frame).boxSizing === "border-box";
  frame.style.height = `${Math.min(height, TALLEST_PX) + (isBoxed ? edges : 0)}px`;
  tellThemes();
});

// A theme changes with the reader's system, a switch's mark on the page, or a new stylesheet.
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", tellThemes);
const marks = new MutationObserver(tellThemes);
for (const element of document.querySelectorAll("html,body")) {
  marks.observe(element, { attributes: true });
}
document.addEventListener("load", tellThemes, true);
addEventListener("transitionend", (event) => event.propertyName === "color" && tellThemes());

// Frames that loaded before this script did have already spoken.
tellThemes();
for (const frame of embeds()) frame.contentWindow?.postMessage("paramlensHeight", "*");
