"""Read a picture back from its SVG, knowing nothing of how it was laid out."""

import re
from typing import NamedTuple
from xml.etree import ElementTree


class Box(NamedTuple):
    key: str
    x: float
    y: float
    width: float
    height: float
    ink: float
    """The area painted, which for a grid is less than its box."""
    kind: str
    """`mark`, `tied`, or `lit` for the experts that are painted again on top of their grid."""
    opacity: float


def svgs(html):
    """Each band's size and its boxes."""
    for source in re.findall(r"<svg.*?</svg>", html):
        svg = ElementTree.fromstring(source)
        size = re.search(r"aspect-ratio:([\d.]+)/([\d.]+)", svg.get("style"))
        ids = {element.get("id"): element for element in svg.iter()}
        yield float(size[1]), float(size[2]), list(_boxes(svg, ids, (1, 1, 0, 0)))


def _boxes(element, ids, outer):
    a, d, e, f = outer
    if matrix := re.search(r"matrix\((.*)\)", element.get("style", "")):
        wide, _, _, high, x, y = map(float, matrix[1].split(","))
        a, d, e, f = a * wide, d * high, e + a * x, f + d * y
    classes, key = element.get("class", ""), element.get("data-key", "")
    opacity = float(element.get("opacity", 1))
    if "picture-fill" in classes or "picture-tied" in classes:
        width, height = a * float(element.get("width")), d * float(element.get("height"))
        kind = "tied" if "tied" in classes else "mark"
        yield Box(key, e, f, width, height, width * height, kind, opacity)
    elif "picture-stroke" in classes:
        thick = float(element.get("stroke-width"))
        dash, space = map(float, element.get("stroke-dasharray").split())
        lines = [[*map(int, m)] for m in re.findall(r"M(\d+) (\d+)h(\d+)", element.get("d"))]
        dashes = sum(round(length / (dash + space)) for _, _, length in lines)
        right = max(x + length for x, _, length in lines) - space
        bottom = max(y for _, y, _ in lines) + thick
        kind = "lit" if "picture-lit" in classes else "mark"
        ink = dashes * a * dash * d * thick
        yield Box(key, e, f - d * thick / 2, a * right, d * bottom, ink, kind, opacity)
    children = [ids[element.get("href")[1:]]] if element.tag == "use" else element
    for child in children:
        yield from _boxes(child, ids, (a, d, e, f))


def overlaps(boxes, slack=0.25):
    """Pairs that share more than rounding can explain."""
    active = []
    for box in sorted((b for b in boxes if min(b.width, b.height) > slack), key=lambda b: b.x):
        active = [other for other in active if other.x + other.width > box.x + slack]
        for other in active:
            if min(box.y + box.height, other.y + other.height) - max(box.y, other.y) > slack:
                yield other, box
        active.append(box)
