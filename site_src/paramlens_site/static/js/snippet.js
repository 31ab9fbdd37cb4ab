// Where the site is, for links and for the snippets that Python writes.

/** ANY_SITE in paramlens/hosts/page/snippet.py. */
export const ANY_SITE = "https://you.example/paramlens/";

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

/** @param {string} snippet @param {string} site From `siteAddress`, so it holds no quote. */
export const placed = (snippet, site) =>
  snippet.split(`src="${ANY_SITE}`).join(`src="${site.replaceAll("&", "&amp;")}`);
