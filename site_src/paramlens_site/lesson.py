"""The lesson: pages/lesson.md cut into steps."""

import html
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from markdown import Markdown

from paramlens.features.registry import VIEWS
from paramlens.hosts.page.link import Link
from paramlens.hosts.page.snippet import ANY_SITE, frame_height, snippet
from paramlens.sources.links import format_link

from .bundle import bundle, stylesheets
from .figures.blocks import read_block
from .figures.extension import FigureExtension
from .figures.fences import find_blocks
from .page import Page, render_page
from .prose import EXTENSIONS
from .templating import Templates

SOURCE = Path(__file__).parent / "pages/lesson.md"
PAGE = Page(
    "learn.html",
    "Build GPT-2 from nothing",
    "Where a language model’s parameters live: a ten-minute lesson that counts every one of them.",
)
STEP = re.compile(r'<h2 id="([\w-]+)">(.*?)</h2>(.*?)(<figure .*?</figure>)\s*', re.DOTALL)


class Step(NamedTuple):
    name: str
    heading: str
    prose: str
    figure: str
    """These three are HTML."""
    link: Link

    @property
    def title(self) -> str:
        return html.unescape(re.sub("<[^>]*>", "", self.heading))

    @property
    def embed(self) -> str:
        return format_link(self.link.subject() | self.link.presentation() | {"theme": "page"})

    @property
    def snippet(self) -> str:
        return snippet(ANY_SITE, f"embed.html#{self.embed}", self.title, frame_height(self.link))


class Lesson(NamedTuple):
    title: str
    introduction: str
    steps: list[Step]

    @property
    def figure_styles(self) -> str:
        features = (VIEWS[name] for name in dict.fromkeys(step.link.view for step in self.steps))
        return " ".join("".join(path.read_text("utf-8") for path in stylesheets(*features)).split())

    def leading_to(self, visualiser: str) -> "Lesson":
        """With figures that open in another page, and not in the one that holds them."""
        onward = re.compile(r'<a href="(#[^"]*)" data-opens>')
        steps = [
            step._replace(figure=onward.sub(rf'<a href="{visualiser}\1">', step.figure))
            for step in self.steps
        ]
        return self._replace(steps=steps)


def read_lesson() -> Lesson:
    """A step is a heading, its prose and one figure."""
    text = SOURCE.read_text(encoding="utf-8")
    figures = FigureExtension(isolated=False)
    body = Markdown(extensions=[*EXTENSIONS, figures], output_format="html").convert(text)
    body = body.replace(">Open in Paramlens<", ">Open in Explore<")
    links = [read_block(f, SOURCE.parent, False).link for f in find_blocks(text.split("\n"))]
    steps = [
        Step(name, heading, prose, figure, link)
        for (name, heading, prose, figure), link in zip(STEP.findall(body), links, strict=True)
    ]
    return Lesson(PAGE.title, body.partition("<h2")[0], steps)


def lesson_page(
    lesson: Lesson,
    templates: Templates,
    packages: Path,
    payloads: Mapping[str, str],
    visualiser: str,
) -> dict[str, str]:
    names = f"const payloadPaths={json.dumps(payloads)};"
    return render_page(
        templates,
        "learn.html",
        PAGE,
        lesson=lesson.leading_to(visualiser),
        styles=bundle(packages, "css/learn.css") + lesson.figure_styles,
        script=f"{{{names}{bundle(packages, 'js/learn.js')}}}",
    )
