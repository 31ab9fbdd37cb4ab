"""The lesson: pages/lesson.md cut into steps, with every stop of their controls drawn ahead."""

import html
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from markdown import Markdown

from paramlens.features.registry import VIEWS
from paramlens.features.tally.panel import choices
from paramlens.hosts.page.link import Link
from paramlens.hosts.page.panels import draw_panel
from paramlens.hosts.page.view import view
from paramlens.model.settings import SETTINGS
from paramlens.sources.links import format_link, from_params, to_link, to_params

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
        return format_link(self.link.subject() | self.link.presentation())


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
    data = json.dumps(prerendered_stops(lesson), separators=(",", ":"), ensure_ascii=False)
    names = f"const payloadPaths={json.dumps(payloads)},lessonStops={data};"
    return render_page(
        templates,
        "learn.html",
        PAGE,
        lesson=lesson.leading_to(visualiser),
        styles=bundle(packages, "css/learn.css") + lesson.figure_styles,
        script=f"{{{names}{bundle(packages, 'js/learn.js')}}}",
    )


def prerendered_stops(lesson: Lesson) -> dict[str, Any]:
    """`LessonStops` in static/js/types.d.ts."""
    links, views, panels = {}, {}, {}
    for link in (step.link for step in lesson.steps):
        changes = list(_changes(link))
        start = dict(to_params(link.model))
        models = [from_params(start | change) for change in changes]
        for model in models:
            name, params = to_link(model), dict(to_params(model))
            drawn = view(model)
            fields = {key: {"text": field["text"]} for key, field in drawn["fields"].items()}
            views[name] = drawn | {"slots": {}, "fields": fields}
            state = format_link(params | dict(link.view_options))
            panels[f"{link.view} {state}"] = draw_panel(model, link.options(), strict=True)
            # The page looks a state up as the last one's link, with the change that was made.
            for change, other in zip(changes, models, strict=True):
                links[format_link(dict(sorted((params | change).items())))] = to_link(other)
            links[format_link(dict(sorted(params.items())))] = name
    return {"links": links, "views": views, "panels": panels}


def _changes(link: Link) -> Iterator[dict[str, str]]:
    """Each stop of the step's control."""
    for key in link.shown_controls():
        if key in SETTINGS:
            yield from ({key: state} for state in "01")
    if link.view == "tally":
        options = link.options()
        yield from ({options.text("key"): value} for value in choices(link.model, options))
