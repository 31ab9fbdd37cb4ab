"""Figures in a notebook: no script, no network, and the notebook's own light or dark theme."""

from collections.abc import Callable

from .markup import Child, Markup, el
from .svg import THEMES, Drawing, Theme, framed

_IN_THE_DARK = ("[data-jp-theme-light=false]", ".vscode-dark", "[theme=dark]")
"""How JupyterLab, VS Code and Colab say so."""


def _colours(theme: Theme) -> dict[str, str]:
    return {**dict(zip(Theme._fields[:-1], theme[:-1], strict=True)), **theme.parts}


# The light colours stand in where an untrusted notebook's style sheet has been removed.
_VARIABLES = {key: f"var(--pl-{key},{light})" for key, light in _colours(THEMES["light"]).items()}
THEME = Theme._make([*(_VARIABLES[key] for key in Theme._fields[:-1]), _VARIABLES])
_DARK = ";".join(f"--pl-{key}:{colour}" for key, colour in _colours(THEMES["dark"]).items())
_STYLE = (
    f"{','.join(f'{selector} .paramlens' for selector in _IN_THE_DARK)}{{{_DARK}}}"
    ".paramlens svg{display:block;width:100%;height:auto}"
    ".paramlens summary{cursor:pointer}"
    ".paramlens .inset{margin:0 4%;padding:.6em 0}"
    ".paramlens pre{overflow-x:auto}"
    ".paramlens .inset svg{margin:0 -4.35%;width:108.7%;max-width:none}"
)


def notebook_frame(*children: Child) -> Markup:
    style = f"max-width:800px;background:{THEME.paper};color:{THEME.ink};padding:.2em 0 1em"
    return el("div.paramlens", el("style", _STYLE), children, style=style)


def image(drawing: Callable[[Theme], Drawing]) -> Markup:
    return framed(drawing(THEME), THEME)
