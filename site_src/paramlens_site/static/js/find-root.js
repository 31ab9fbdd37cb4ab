// The 404 page of a site with no base address: its root is the nearest folder that holds this.
const LANDMARK = "embed.html";

async function findRoot() {
  const folders = location.pathname.split("/").slice(0, -1);
  const roots = folders.map((_, depth) => `${folders.slice(0, depth + 1).join("/")}/`).reverse();
  for (const root of roots) {
    const address = location.protocol === "file:" ? "" : location.origin + root;
    if (!address || (await fetch(address + LANDMARK, { method: "HEAD" })).ok) return address;
  }
}

findRoot().then((root) => {
  if (root === undefined) return;
  for (const link of document.querySelectorAll("a[href^='/']")) {
    link.setAttribute("href", root + link.getAttribute("href")?.slice(1));
  }
});

export {};
