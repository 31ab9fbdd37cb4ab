"""Which way of counting gives a number that the reader saw. Option: `number`."""

from ...model.model import Model
from ...numerals import exact
from ...render.controls import option_attributes, text_field
from ...render.markup import Markup, el, join, opening_chip
from ...render.options import Options
from ...render.words import as_html, describe
from ...sources.links import to_link
from . import words
from .matching import Verdict, explain, well_known
from .others import others_that_fit
from .working import Explanation


def controls(model: Model, options: Options) -> Markup:
    return text_field(options, "number", "The number that you saw", "137M or 163,009,536")


def body(model: Model, options: Options) -> Markup:
    number = options.text("number")
    return el(
        "div.explain",
        el("p.note", f"Or try one of these. Each is a count of {describe(model)}."),
        el("div.offers", (_offer(options, text, way) for text, way in well_known(model).items())),
        el("div.answer", number and _answer(model, explain(model, number)), aria_live="polite"),
    )


def _offer(options: Options, number: str, way: Explanation) -> Markup:
    label = (el("b", number), " ", el("span", way.title))
    action, pressed = option_attributes(options, "number", number), number == options.text("number")
    return el("button", label, type="button", **action, aria_pressed=pressed)


def _answer(model: Model, verdict: Verdict) -> Markup:
    headline, detail = map(as_html, words.finding(model, verdict))
    others = [
        el(
            "details",
            el("summary", el("span", way.title), " ", el("b", words.amount(verdict, way))),
            _arithmetic(way),
            data_key=way.key,
        )
        for way in verdict.shown[1:]
    ]
    offers = [
        opening_chip(to_link(other), f"{other.title}, {count}")
        for other, count in others_that_fit(model, verdict)
    ]
    return join(
        el("p.takeaway", headline),
        detail and el("p", detail),
        offers and (el("p", "It does fit these models:"), el("p.chips", offers)),
        map(_arithmetic, verdict.shown[:1]),
        others and (el("h3", "These fit too"), others),
    )


def _arithmetic(way: Explanation) -> Markup:
    rows = (
        el("tr", el("th", label, " ", el("small", working), scope="row"), el("td", amount))
        for label, working, amount in words.column(way)
    )
    flag = way.inference and (" ", el("span.inferred", "Inference"))
    total = el("tr", el("th", way.title, flag, scope="row"), el("td", exact(way.value)))
    table = el("table", el("tbody", rows), el("tfoot", total))
    return join(table, el("p.note", words.credit(way)))
