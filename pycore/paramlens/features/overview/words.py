"""What the gallery shows about one measure, computed from its two ends."""

from ...numerals import in_words, percent
from ...render.words import Mention, Sentence
from .overview import End, Measure, ends, gallery, median


def takeaway(measure: Measure, by: str) -> Sentence:
    dots = gallery(measure, by)
    first, last = ends(dots, by)
    if by == "date":
        early, late = f"released before {first.edge}", f"from {last.edge} on"
    else:
        early, late = f"under {in_words(first.edge)} parameters", f"over {in_words(last.edge)}"
    subject = Mention(measure.subject.capitalize(), measure.part)
    having = [dot for dot in dots if dot.held]
    # Where many models have none, a median says little; how many have any says more.
    if having and any(3 * _having(end) < 2 * len(end.dots) for end in (first, last)):
        return [
            subject,
            f" are in {_having(first) or 'none'} of the {len(first.dots)} models {early}, "
            f"and in {_having(last) or 'none'} of the {len(last.dots)} {late}. "
            f"Where there are any, they hold a median {percent(*median(having))}.",
        ]
    return [
        subject,
        f" hold a median {percent(*median(first.dots))} in the {len(first.dots)} models {early}, "
        f"and {percent(*median(last.dots))} in the {len(last.dots)} {late}.",
    ]


def _having(end: End) -> int:
    return sum(dot.held > 0 for dot in end.dots)
