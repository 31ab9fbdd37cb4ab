"""The element helper, and findings."""

import ast
import re
from pathlib import Path
from xml.etree import ElementTree

import paramlens
from paramlens.render.markup import breakable, el, join
from paramlens.render.words import Finding, Mention

AWKWARD = """<b a="1">&amp; 'x'</b>"""


def test_text_and_attributes_stay_text():
    parsed = ElementTree.fromstring(el("p", el("i", AWKWARD), AWKWARD, title=AWKWARD))
    (child,) = parsed
    assert parsed.get("title") == child.text == child.tail == AWKWARD


def test_markup_in_an_attribute_is_escaped():
    assert el("p", title=el("i.a")) == '<p title="&lt;i class=&quot;a&quot;&gt;&lt;/i&gt;"></p>'


def test_a_filled_hole_escapes_text_and_keeps_markup():
    template = el("p", "{text}{inner}{0:,}", title="{text}")
    filled = template.fill(1000, text=AWKWARD, inner=el("i", "{text}"))
    assert filled == el("p", AWKWARD, el("i", "{text}"), "1,000", title=AWKWARD)


def test_children_are_flattened_and_zero_is_kept():
    assert el("p.a.b", 0, None, False, ["x", (c for c in "<y")]) == '<p class="a b">0x&lt;y</p>'
    assert join("a", None, ["", "b"], separator="&") == "a&amp;b"
    assert breakable("a.<b>", ".") == "a.<wbr>&lt;b&gt;"


def test_attributes_and_empty_elements():
    field = el("input", class_="a", data_at=0, hidden=True, open=False, id=None, aria_busy=False)
    assert field == '<input class="a" data-at="0" hidden aria-busy="false">'
    assert (el("rect", x=1.5), el("div")) == ('<rect x="1.5"/>', "<div></div>")


def test_a_finding_as_text_and_html():
    finding = Finding([Mention("Norms", "rest"), " hold <1%."], "No more.")
    assert str(finding) == "Norms hold <1%. No more."
    mention = '<span class="mention" data-part="rest">Norms</span>'
    assert finding.html() == f"{mention} hold &lt;1%. No more."
    assert str(Finding("Alone.")) == Finding("Alone.").html() == "Alone."


def hand_written_markup(source):
    """The lines that spell a tag in a string, escape by hand, or declare a string to be markup."""
    tag = re.compile(r"</[a-z{]|<!--|/>|(?<!\?P)<(\{\}|[a-z][a-z1-6]*)(>| [\w-]+=| \{\})")
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    patterns = {
        pattern
        for node in nodes
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("re.")
        for pattern in node.args[:1]
    }
    lines = set()
    for node in nodes:
        match node:
            case ast.JoinedStr(values):
                found = tag.search(
                    "".join(v.value if isinstance(v, ast.Constant) else "{}" for v in values)
                )
            case ast.Constant(str(text)):
                found = node not in docstrings and node not in patterns and tag.search(text)
            case ast.Call(ast.Name("Markup" | "escape"), args):
                found = args
            case _:
                found = False
        if found:
            lines.add(node.lineno)
    return sorted(lines)


def test_hand_written_markup_is_recognised():
    for source in ('x = f"<p>{a}"', 'x = f"<{tag} {b}>"', 'x = "</ul>"', "Markup(a)", "escape(a)"):
        assert hand_written_markup(source) == [1]
    assert not hand_written_markup('x = el("p", "a < b", Markup(), f"<{n}%")')
    assert not hand_written_markup('re.findall("<li>", a)')
    assert hand_written_markup('re.sub("a", "<li>", a)') == [1]


def test_only_the_element_helper_writes_tags():
    core = Path(paramlens.__file__).parent
    offenders = {
        name: lines
        for path in core.rglob("*.py")
        if (name := path.relative_to(core).as_posix()) != "render/markup.py"
        and (lines := hand_written_markup(path.read_text(encoding="utf-8")))
    }
    assert not offenders
