"""Which way of counting gives a number that the reader saw. Option: `number`."""

from ...model.model import Model
from ...numerals import exact
from ...render.controls import sets, text_field
from ...render.markup import escape
from ...render.options import Options
from ...render.words import describe
from . import words
from .matching import Verdict, explain, well_known
from .working import Explanation


def controls(model: Model, options: Options) -> str:
    return text_field(options, "number", "The number that you saw", "137M or 163,009,536")


def body(model: Model, options: Options) -> str:
    number = options.text("number")
    offers = "".join(_offer(options, text, way) for text, way in well_known(model).items())
    lede = f"Or try one of these. Each is a count of {escape(describe(model))}."
    answer = _answer(model, explain(model, number)) if number else ""
    return (
        f'<div class="explain"><p class="note">{lede}</p><div class="offers">{offers}</div>'
        f'<div class="answer" aria-live="polite">{answer}</div></div>'
    )


def _offer(options: Options, number: str, way: Explanation) -> str:
    pressed = str(number == options.text("number")).lower()
    return (
        f'<button type="button" {sets(options, "number", number)} aria-pressed="{pressed}">'
        f"<b>{number}</b> <span>{escape(way.title)}</span></button>"
    )


def _answer(model: Model, verdict: Verdict) -> str:
    also = "".join(
        f'<details data-key="{way.key}"><summary><span>{escape(way.title)}</span> '
        f"<b>{words.amount(verdict, way)}</b></summary>{_arithmetic(way)}</details>"
        for way in verdict.shown[1:]
    )
    remark = words.remark(model, verdict)
    return (
        f'<p class="takeaway">{escape(words.headline(model, verdict))}</p>'
        + (f"<p>{escape(remark)}</p>" if remark else "")
        + "".join(map(_arithmetic, verdict.shown[:1]))
        + (f"<h3>These fit too</h3>{also}" if also else "")
    )


def _arithmetic(way: Explanation) -> str:
    rows = "".join(
        f'<tr><th scope="row">{escape(label)} <small>{working}</small></th><td>{amount}</td></tr>'
        for label, working, amount in words.column(way)
    )
    flag = ' <span class="inferred">Inference</span>' if way.inference else ""
    return (
        f'<table><tbody>{rows}</tbody><tfoot><tr><th scope="row">{escape(way.title)}{flag}</th>'
        f"<td>{exact(way.value)}</td></tr></tfoot></table>"
        f'<p class="note">{escape(words.credit(way))}</p>'
    )
