// The iframe snippet: where it points, and how tall it has to be.
/** @import { Share } from "./types" */

const SANDBOX = "allow-scripts allow-popups allow-popups-to-escape-sandbox allow-downloads";
/** An embed is tallest at an end of its range, or where embed.css or a panel changes layout. */
const WIDTHS = [320, 576, 636, 640, 800];
/** For the widths between those, and for readers' fonts, which may need another line. */
const SPARE_PX = 40;
const UNMEASURED_PX = 760;
/** A frame's first height may be from before its panel took the layout for its width. */
const SETTLING_MS = 300;
const PATIENCE_MS = 15_000;

/** Only a web address will do, so a local path is never handed out. @param {string} typed */
export function siteAddress(typed) {
  const text = typed.trim();
  const ask = "Say where the site will be hosted, such as https://you.github.io/paramlens/";
  const isBare = /^[\w-]+(\.[\w-]+)+(:\d+)?(\/|$)/.test(text);
  if (!isBare && !/^https?:\/\/[^/\\]/i.test(text)) return { site: "", advice: ask };
  try {
    const { origin, pathname, hostname } = new URL(isBare ? `https://${text}` : text);
    const isLocal = /^(localhost|127\.[\d.]+|\[::1])$/.test(hostname);
    return {
      site: origin + pathname.replace(/\/[^/]*\.html$/, "").replace(/\/?$/, "/"),
      advice: isLocal
        ? "This address works only on this machine. Change it before you publish."
        : "",
    };
  } catch {
    return { site: "", advice: ask };
  }
}

/** @param {string} src @param {string} title */
function frame(src, title) {
  const element = document.createElement("iframe");
  element.setAttribute("src", src);
  element.title = title;
  element.setAttribute("sandbox", SANDBOX);
  return element;
}

/** @param {string} site @param {Pick<Share, "embed" | "title">} share @param {number} height */
export function snippet(site, { embed, title }, height) {
  const element = frame(`${site}embed.html#${embed}`, title);
  const attributes = { width: "100%", height, style: "border:0", loading: "lazy" };
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element.outerHTML;
}

/** @param {string} site */
export function resizeScript(site) {
  const script = document.createElement("script");
  return Object.assign(script, { src: `${site}resize.js`, defer: true }).outerHTML;
}

/**
 * Show the embed in `place`, and find one height that fits it at every width.
 * @param {HTMLElement} place @param {string | undefined} src None if there is no embed beside this page.
 * @returns {Promise<number>}
 */
export async function measureEmbed(place, src) {
  if (!src) return UNMEASURED_PX;
  const preview = frame(src, "A preview of the embed");
  const probes = WIDTHS.map((width) =>
    Object.assign(frame(src, ""), { width, className: "probe" }),
  );
  for (const probe of probes) probe.setAttribute("inert", "");
  /** @type {Map<HTMLIFrameElement, number>} */
  const heights = new Map();
  const listening = new AbortController();
  place.replaceChildren(preview);
  place.closest("dialog")?.append(...probes);
  await new Promise((resolve) => {
    let settling = 0;
    /** @param {MessageEvent} event */
    const hear = ({ source, data }) => {
      const probe = probes.find(({ contentWindow }) => contentWindow === source);
      if (!probe) return;
      heights.set(probe, Number(data.paramlensHeight));
      clearTimeout(settling);
      if (heights.size === probes.length) settling = window.setTimeout(resolve, SETTLING_MS);
    };
    addEventListener("message", hear, { signal: listening.signal });
    setTimeout(resolve, PATIENCE_MS);
  });
  listening.abort();
  for (const probe of probes) probe.remove();
  const least = heights.size < probes.length ? UNMEASURED_PX : 0;
  const height = Math.max(...heights.values(), least) + SPARE_PX;
  preview.height = String(height);
  return height;
}
