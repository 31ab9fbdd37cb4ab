"""The styles keep to base.css's scales, so that a new view looks like the others."""

import re

from paramlens.features.registry import FEATURES
from paramlens_site.bundle import STATIC, stylesheets

SPACES = {0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4}


def declarations(properties):
    found = [
        (f"{path.parent.name}/{path.name}", value)
        for path in (*(STATIC / "css").rglob("*.css"), *stylesheets(*FEATURES))
        for value in re.findall(rf"^ +(?:{properties}): ([^;]+);", path.read_text("utf-8"), re.M)
    ]
    assert found
    return found


def fixed_rems(value):
    """A fluid size may pass through anything."""
    return {
        float(n) for n in re.findall(r"([\d.]+)rem", re.sub(r"(clamp|calc|max)\(.*", "", value))
    }


def test_spaces_are_on_the_scale():
    spaces = declarations(r"(?:margin|padding|gap|row-gap|column-gap)[a-z-]*")
    assert [(file, value) for file, value in spaces if fixed_rems(value) - SPACES] == []


def test_type_is_the_body_size_or_a_named_one():
    sizes = [(file, value.split("/")[0]) for file, value in declarations("font|font-size")]
    assert [(file, size) for file, size in sizes if fixed_rems(size) - {1}] == []


def test_colours_are_named():
    colours = declarations("color|background[a-z-]*|border[a-z-]*|fill|stroke|box-shadow")
    # Black at any opacity is a shade or a blank, not a colour.
    literal = re.compile(r"#(?!000\w\b)\w+|(rgb|hsl)a?\(")
    assert [(file, value) for file, value in colours if literal.search(value)] == []
