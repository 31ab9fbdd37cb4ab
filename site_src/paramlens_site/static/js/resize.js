// For pages that hold embeds: makes each frame as tall as its figure. Optional.
const TALLEST_PX = 10_000;
const embeds = () =>
  [...document.querySelectorAll("iframe")].filter(({ src }) =>
    /\/embed(\.html)?(#|\?|$)/.test(src),
  );

addEventListener("message", ({ source, data }) => {
  const height = Number(data?.paramlensHeight);
  // By source and not by origin, which for a sandboxed frame is "null".
  const frame = height > 0 && embeds().find(({ contentWindow }) => contentWindow === source);
  if (frame) frame.style.height = `${Math.min(height, TALLEST_PX)}px`;
});

// Frames that loaded before this script did have already spoken.
for (const frame of embeds()) frame.contentWindow?.postMessage("paramlensHeight", "*");
