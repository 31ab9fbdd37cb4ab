"""Every view that a visitor can meet, and a site that has them all: to photograph and to test."""

import json
import struct
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.sync_api import Locator, Page

from paramlens.sources.links import to_link
from paramlens.sources.locate import load
from paramlens_site.build import build_site
from paramlens_site.new_site import PLACES, STARTER

SETTLE = """async (selector) => {
  const part = document.querySelector(selector), deadline = Date.now() + 90_000;
  const isBusy = () => /blank|waiting/.test(document.documentElement.dataset.figure)
    || [part, ...part.querySelectorAll("*")]
      .some((e) => e.matches("[aria-busy=true], .opening, .gallery ul:empty, [data-choices]:empty")
        && e.clientWidth);
  // A change of size takes a frame or two to be noticed.
  for (let calm = 0; calm < 3; calm = isBusy() ? 0 : calm + 1) {
    if (Date.now() > deadline) throw new Error(`${selector} was never drawn`);
    if (isBusy() && selector !== "body") part.scrollIntoView();
    await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume, 50)));
  }
}"""
POST_ENDING = """
## The other figures

> A quotation, with `code` in it.

| Model | Parameters |
| --- | --- |
| GPT-2 | `paramlens: gpt2 \\| total` |
""" + "".join(
    f"\n```paramlens\nmodel: gpt2\nview: {view}\n```\n"
    for view in ("picture", "sweep", "compare", "overview", "design", "costs", "export", "explain")
)


class View(NamedTuple):
    address: str
    part: str = "body"
    """What to look at."""
    clicks: tuple[str, ...] = ()
    typed: str = ""
    """Then put into whatever has the focus."""

    def open(self, page: Page, site: str) -> Locator:
        page.goto(site + self.address)
        for selector in self.clicks:
            self.settle(page)
            page.locator(selector).first.click()
        if self.typed:
            page.keyboard.insert_text(self.typed)
        self.settle(page)
        return page.locator(self.part).first

    def settle(self, page: Page) -> None:
        """Wait until Python has drawn what there is to look at, at the window's present size."""
        page.evaluate(SETTLE, self.part)


def build_sample_site(out: Path) -> None:
    """The starter site, with every kind of figure in its post."""
    values = {"title": '"Paramlens"', "base_url": '""', "day": "2025-04-01", "month": "2025-04"}
    with TemporaryDirectory() as folder:
        for source, place in PLACES.items():
            text = Template((STARTER / source).read_text("utf-8")).safe_substitute(values)
            path = Path(folder, place)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + POST_ENDING * (source == "post.md"), "utf-8")
        build_site(out, folder=Path(folder))


def _checkpoint_link() -> str:
    """A file with no config, a buffer and a tensor of unknown use."""
    shapes = {
        "model.embed_tokens.weight": [512, 64],
        "model.layers.0.self_attn.q_proj.weight": [64, 64],
        "model.layers.0.self_attn.rotary_emb.inv_freq": [32],
        "model.layers.0.mlp.up_proj.weight": [256, 64],
        "odd": [8, 64],
    }
    header, end = {}, 0
    for name, shape in shapes.items():
        start, end = end, end + 2 * shape[0] * (shape[1:] or [1])[0]
        header[name] = {"dtype": "F16", "shape": shape, "data_offsets": [start, end]}
    text = json.dumps(header).encode()
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.safetensors")
        path.write_bytes(struct.pack("<Q", len(text)) + text + bytes(end))
        return to_link(load(path))


def _section(name: str, link: str = "", *clicks: str) -> View:
    return View(f"index.html#{link}{'&' * bool(link)}view={name}", f"[data-section={name}]", clicks)


PICKER = ".dock [data-picks]"
WHOLE_PAGE = View("index.html")
"""All of Explore."""
VIEWS = {
    "first": View("index.html", ".figure"),
    "first-experts": View("index.html#model=gpt-oss-20b", ".figure"),
    "first-hybrid": View("index.html#model=qwen3.5-0.8b&tied=0", ".figure"),
    "first-refused": View("index.html#model=gpt2-xl&width=770&colour=red", ".figure"),
    "compare-place": View("index.html#view=compare"),
    "plan-place": View("index.html#view=design"),
    "settings": _section("settings"),
    "settings-open": _section("settings", "model=mixtral-8x7b", ".more summary", ".parts button"),
    "checkpoint": _section("checkpoint", _checkpoint_link()),
    "picture": _section("picture"),
    "picture-close": _section("picture", "model=gpt2&picture.focus=layers/9/ffn.down.bias"),
    "models": _section("models"),
    "overview": _section("overview"),
    "compare": _section("compare"),
    "compare-pinned": _section("compare", "model=gpt2&compare.models=llama-3-8b,mixtral-8x7b"),
    "sweep": _section("sweep"),
    "sweep-width": _section("sweep", "model=llama-3-8b&sweep.key=width"),
    "design": _section("design"),
    "design-refused": _section("design", "model=gpt2&design.budget=lots"),
    "design-nothing-fits": _section("design", "model=gpt2&design.budget=1k"),
    "costs": _section("costs", "model=llama-3-8b"),
    "costs-lora": _section("costs", "model=llama-3-8b&lora=16"),
    "export": _section("export"),
    "export-refused": _section("export", "model=mixtral-8x7b&export.format=nanogpt"),
    "explain": _section("explain", "model=gpt2&explain.number=117M"),
    "own-refused": View("index.html", ".picker", (PICKER,), "{}"),
    "picker": View("index.html", ".picker", (PICKER,)),
    "picker-found": View("index.html", ".picker", (PICKER,), "llama 3"),
    "share": View("index.html", "dialog[aria-labelledby=share-heading]", ("[data-shares=bar]",)),
    "embed": View("embed.html", "[data-height]"),
    "embed-sweep": View("embed.html#model=gpt2&view=sweep", "[data-height]"),
    "lesson": View("learn.html"),
    "model-page": View("models/llama-3-8b.html"),
    "model-list": View("models/index.html"),
    "post": View("posts/small-models.html"),
    "posts": View("posts/index.html"),
    "not-found": View("404.html"),
}
