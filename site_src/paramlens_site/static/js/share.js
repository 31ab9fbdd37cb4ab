// The share dialog. Python gives the link's fragment and the image; this adds where the site is.
/** @import { Share } from "./types" */
import { all, closest, makeAlert, root } from "./dom.js";
import { optionsOf, parse } from "./link.js";
import { figure } from "./page.js";
import { assets } from "./prepared.js";
import { placed, siteAddress } from "./snippet.js";
import { showDialog } from "./stores.js";
import { pngOf, save } from "./takeaway.js";

const { engine, options } = figure;

/** Until Python has counted what the visitor asked for, another model is on screen, or none. */
function figureCounted() {
  return new Promise((resolve) => {
    const check = () => {
      if (/blank|waiting/.test(root.dataset.figure ?? "") && engine.state !== "failed") return;
      observer.disconnect();
      resolve(undefined);
    };
    const observer = new MutationObserver(check);
    observer.observe(root, { attributes: true });
    check();
  });
}

/** @param {HTMLDialogElement} dialog */
export function listenForSharing(dialog) {
  /** @param {string} name */
  const part = (name) => /** @type {HTMLInputElement} */ (all(`[data-share=${name}]`, dialog)[0]);
  /** @type {Share | undefined} */
  let share;
  let view = "bar";
  let asked = 0;
  const hosted = location.protocol.startsWith("http");
  part("site").value ||= hosted ? new URL(".", location.href).href : "";
  part("place").toggleAttribute("open", Boolean(siteAddress(part("site").value).advice));

  async function ask() {
    const ticket = ++asked;
    dialog.ariaBusy = "true";
    // What is on show is out of date, so the keyboard must not reach it either.
    part("result").inert = true;
    if (engine.state === "failed") figure.retry();
    await figureCounted();
    /** @type {[string, string][]} */
    const wanted = [...parse(figure.link), ...optionsOf(options, view), ["view", view]];
    wanted.push(["theme", part("theme").value], ["controls", part("controls").value]);
    if (part("title").value) wanted.push(["title", part("title").value]);
    const reply = await engine.ask({ kind: "share", wanted });
    if (ticket < asked) return;
    const problem = reply ? reply.share?.problem : "Sharing needs the Python engine, which failed.";
    part("alerts").replaceChildren(...(problem ? [makeAlert("share", problem)] : []));
    part("result").hidden = Boolean(problem);
    share = problem ? undefined : reply?.share;
    if (share) {
      const { svg, alt } = share;
      Object.assign(part("image"), { alt, src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
      part("alt").textContent = alt;
      // The page in one file has no embed beside it.
      if (assets.payloads) {
        const frame = placed(share.snippet, "").replace(/<script.*/, "");
        // From a disk, a sandboxed frame can load no script beside it.
        part("preview").innerHTML = hosted ? frame : frame.replace(/ sandbox="[^"]*"/, "");
      }
      drawAddresses();
    }
    dialog.ariaBusy = "false";
    part("result").inert = false;
  }

  function drawAddresses() {
    const { site, advice } = siteAddress(part("site").value);
    part("advice").textContent = advice;
    for (const element of all("[data-needs-site]", dialog)) element.hidden = !site;
    for (const element of all("[data-lacks-site]", dialog)) element.hidden = Boolean(site);
    const visualiser = site + (dialog.dataset.visualiser ?? "");
    // The page in one file has no index.html beside it.
    const page = assets.payloads || !hosted ? visualiser : location.href.replace(/[#?].*/, "");
    part("link").textContent = site && share ? `${page}#${share.link}` : "";
    part("snippet").textContent = site && share ? placed(share.snippet, site) : "";
  }

  addEventListener("click", (event) => {
    const opener = closest(event, "[data-shares]");
    if (!opener) return;
    view = opener.dataset.shares ?? "bar";
    part("theme").value = /^(light|dark)$/.exec(options.get("theme") ?? "")?.[0] ?? "page";
    part("title").value = "";
    share = undefined;
    drawAddresses();
    part("result").hidden = true;
    showDialog(dialog);
    ask();
  });
  dialog.addEventListener("input", ({ target }) => {
    if (target === part("site")) drawAddresses();
    else ask();
  });
  dialog.addEventListener("click", async (event) => {
    const format = closest(event, "[data-format]")?.dataset.format;
    if (event.target === dialog || closest(event, "[data-close]")) dialog.close();
    if (!format || !share) return;
    const svg = new Blob([share.svg], { type: "image/svg+xml" });
    save(format === "svg" ? svg : await pngOf(part("image").src), `${share.filename}.${format}`);
  });
  dialog.addEventListener("close", () => {
    asked++;
    part("preview").replaceChildren();
  });
}
