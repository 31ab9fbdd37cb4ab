"""SVG as PNG, with no browser."""

from functools import cache, partial
from importlib.metadata import version
from importlib.resources import files

import resvg_py

from .cache import cached_bytes

RASTERISER = ("resvg_py", "fontpkg-inter")


def png_of(svg: str, scale: float = 2) -> bytes:
    """In one packaged font, so that every machine gives the same bytes."""
    fonts = str(files("fontpkg_inter") / "files")
    return resvg_py.svg_to_bytes(svg, zoom=scale, skip_system_fonts=True, font_dirs=[fonts])


def cached_png(svg: str) -> bytes:
    """At its own size. Kept by its SVG, so that new code redraws only what looks different."""
    return cached_bytes(partial(png_of, svg, 1), "png", _versions(), svg)


@cache
def _versions() -> str:
    return " ".join(map(version, RASTERISER))
