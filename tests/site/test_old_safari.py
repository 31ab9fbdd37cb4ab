"""Nothing that we ship uses a feature that Safari 16.4 lacks, going by MDN's data.

Syntax is esbuild's business, and the language's own methods are tsc's (`lib` in tsconfig.json).
"""

import json
import re
from functools import cache

import pytest

from paramlens.features.registry import FEATURES
from paramlens_site.bundle import STATIC, stylesheets
from scripts.npm_tools import npm_file

OLDEST = (16, 4)
HARMLESS_IF_MISSING = {
    "forced-color-adjust": "Safari has no forced colours",
    "cursor": "an iPhone has no pointer",
    "resize": "an iPhone has no handle to drag",
    "break-after: avoid": "a heading may end a printed page",
    "text-wrap": "the tagline breaks into uneven lines",
    "font-family: math": "it comes last, after the maths font that Apple ships",
    "autocapitalize": "a Mac does not capitalise",
    "blocking": "on a slow line, the first screen may shift as it arrives",
    "Uint8Array.fromBase64": "atob stands in",
    ".fromBase64": "atob stands in",
    ".getAsFileSystemHandle": "webkitGetAsEntry stands in",
}


@cache
def data():
    return json.loads(npm_file("@mdn/browser-compat-data/data.json").read_bytes())


def is_lacking(feature):
    """On the Mac or the iPhone. A prefix will do, as esbuild adds them."""
    support = feature.get("__compat", {}).get("support")
    return bool(support) and not all(_has(support[name]) for name in ("safari", "safari_ios"))


def _has(records):
    return any(
        isinstance(added := record["version_added"], str)
        and added != "preview"
        and tuple(map(int, added.lstrip("≤").split("."))) <= OLDEST
        and not record.keys() & {"flags", "alternative_name"}
        for record in (records if isinstance(records, list) else [records])
    )


def lacking_names(*groups):
    """The names that are lacking wherever they appear."""
    lacks = {}
    for group in groups:
        for name, feature in group.items():
            name = name.removesuffix("_static").removesuffix("_event")
            lacks[name] = lacks.get(name, True) and is_lacking(feature)
    return {name for name, lacking in lacks.items() if lacking}


def in_css(text):
    css, text = data()["css"], re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
    found = set()
    for name, value in re.findall(r"(?<=[{;])\s*([a-z-]+):([^;{}]+);", text):
        feature = css["properties"].get(name, {})
        words = set(re.findall(r"(?<![\w-])[a-z][a-z-]*", value)) & lacking_names(feature)
        if is_lacking(feature) or (words and name in HARMLESS_IF_MISSING):
            found.add(name)
        else:
            found |= {f"{name}: {word}" for word in words}
    types = css["types"]
    functions = lacking_names(types, types["color"], types["gradient"], types["basic-shape"])
    found |= set(re.findall(r"([a-z-]+)\(", text)) & functions
    found |= set(re.findall(r"\d([a-z]+)", text)) & lacking_names(types["length"])
    found |= set(re.findall(r":([a-z][a-z-]*)", text)) & lacking_names(css["selectors"])
    found |= set(re.findall(r"@([a-z-]+)", text)) & lacking_names(css["at-rules"])
    return found | set(re.findall(r"\(([a-z-]+):", text)) & lacking_names(css["at-rules"]["media"])


def in_javascript(text):
    """By name, so a method passes if Safari has one of that name on anything."""
    text = re.sub(r'/\*.*?\*/|"[^"\n]*"|//[^\n]*|\.{3}', " ", text, flags=re.DOTALL)
    api = data()["api"]
    objects = api | data()["javascript"]["builtins"]
    found = set(re.findall(r"(?<![\w.])(\w+)(?=[.(])", text))
    found &= lacking_names(objects)
    for owner, member in re.findall(r"\b([A-Z]\w+|document|navigator|window)\.(\w+)", text):
        feature = objects.get(owner[0].upper() + owner[1:], {})
        found |= {f"{owner}.{member}"} if member in lacking_names(feature) else set()
    # The members of what Safari has; others are caught where the object is made.
    members = lacking_names(*(feature for feature in objects.values() if not is_lacking(feature)))
    return found | {f".{name}" for name in set(re.findall(r"\.(\w+)", text)) & members}


def in_html(text):
    html = data()["html"]
    found = set()
    for tag, attributes in re.findall(r"<([a-z]\w*)([^<>]*)>", text):
        element = html["elements"].get(tag, {})
        names = set(re.findall(r"[a-z]+", re.sub(r'"[^"]*"|{.*?}|data-[\w-]+', "", attributes)))
        found |= {f"<{tag}>"} if is_lacking(element) else set()
        found |= names & lacking_names(element, html["global_attributes"])
    return found


def test_what_is_lacking_is_only_what_the_page_can_do_without():
    files = {
        in_css: [*STATIC.rglob("*.css"), *stylesheets(*FEATURES)],
        in_javascript: STATIC.rglob("*.*js"),
        in_html: STATIC.parent.glob("templates/*.html"),
    }
    found = {
        name: path.name
        for read, paths in files.items()
        for path in paths
        for name in read(path.read_text("utf-8"))
    }
    assert {name: path for name, path in found.items() if name not in HARMLESS_IF_MISSING} == {}
    assert found.keys() == HARMLESS_IF_MISSING.keys()


@pytest.mark.parametrize(
    ("read", "text", "expected"),
    [
        (in_css, "a { text-wrap: balance; }", "text-wrap"),
        (in_css, "a { color: light-dark(red, blue); }", "light-dark"),
        (in_css, "a:popover-open { top: 0; }", "popover-open"),
        (in_css, "@starting-style { a { top: 0; } }", "starting-style"),
        (in_javascript, "Object.groupBy(a, b)", "Object.groupBy"),
        (in_javascript, "URL.canParse(a)", "URL.canParse"),
        (in_javascript, "element.checkVisibility()", ".checkVisibility"),
        (in_javascript, "new CloseWatcher()", "CloseWatcher"),
        (in_html, "<div popover>", "popover"),
    ],
)
def test_a_newer_feature_is_caught(read, text, expected):
    assert expected in read(text)
