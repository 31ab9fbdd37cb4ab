"""Each view against axe-core in both themes, and for reflow."""

import pytest

from scripts.npm_tools import npm_file
from scripts.views import VIEWS, WHOLE_PAGE

QUICK = ("embed", "model-page")
each_view = pytest.mark.parametrize(
    "view",
    [pytest.param(WHOLE_PAGE, id="whole-page")]
    + [
        pytest.param(view, id=name, marks=() if name in QUICK else pytest.mark.full)
        for name, view in VIEWS.items()
    ],
)
FAULTS = """async ([part, only]) => {
  const rules = { "target-size": { enabled: true } };
  const options = { resultTypes: ["violations"], preload: false, ...(only ?? { rules }) };
  const { violations } = await axe.run(part === "body" ? document : part, options);
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html.slice(0, 120)}: ${node.failureSummary}`));
}"""
CUT_OFF = """(part) => {
  const { clientWidth, scrollWidth } = document.documentElement;
  const within = (e) => [...e.querySelectorAll("*")]
    .flatMap((inner) => (inner.shadowRoot ? [inner, ...within(inner.shadowRoot)] : [inner]));
  const outside = within(part).filter((e) => {
    const { left, right, width } = e.getBoundingClientRect();
    const mayScroll = e.closest("svg, .probe, pre[tabindex] > code");
    return width && (left < -1 || right > clientWidth + 1) && !mayScroll;
  });
  const scrolls = [document.documentElement, part].some((e) => e.scrollWidth > clientWidth);
  const names = outside.map((e) => e.outerHTML.slice(0, 120));
  return scrolls ? [`${scrollWidth} px wide`, ...names] : names;
}"""


def faults(page, view, only=None):
    if not page.evaluate("'axe' in window"):
        page.evaluate(npm_file("axe-core/axe.min.js").read_text("utf-8") + ";0")
    return page.evaluate(FAULTS, [view.part, only])


@each_view
def test_axe_finds_nothing_and_the_view_reflows(page, sample_site, view):
    part = view.open(page, sample_site)
    found = {}
    for width in (1280, 320):
        page.set_viewport_size({"width": width, "height": 720})
        view.settle(page)
        page.emulate_media(color_scheme="light")
        found[f"{width} light"] = faults(page, view) + part.evaluate(CUT_OFF)
        page.emulate_media(color_scheme="dark")
        # Only colours differ, and the other rules take seconds.
        colours = {"runOnly": ["color-contrast", "link-in-text-block"]}
        found[f"{width} dark"] = faults(page, view, colours)

    page.set_viewport_size({"width": 640, "height": 360})
    view.settle(page)
    found["zoomed to 200%"] = part.evaluate(CUT_OFF)
    page.set_viewport_size({"width": 1280, "height": 720})
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    view.settle(page)
    found["text at 200%"] = part.evaluate(CUT_OFF)
    report = [f"{state}: {fault}" for state, each in found.items() for fault in each]
    assert not report, "\n".join(report)


def test_the_checks_can_fail(page, sample_site):
    view = VIEWS["not-found"]
    part = view.open(page, sample_site)
    page.locator("main").evaluate(
        """(main) => { main.innerHTML += '<p style="color:#ccc;width:2000px">Pale<input></p>' }"""
    )
    assert {fault.split(":")[0] for fault in faults(page, view)} == {"color-contrast", "label"}
    assert part.evaluate(CUT_OFF)
