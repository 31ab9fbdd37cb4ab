"""SVG as PNG, with no browser."""

import re
from functools import cache, partial
from importlib.metadata import version
from importlib.resources import files
from io import BytesIO
from pathlib import Path

import resvg_py
from PIL import Image, ImageColor

from .cache import cached_bytes

RASTERISER = ("resvg_py", "fontpkg-inter", "pillow")
GREY_TINTS, COLOUR_TINTS = 4, 3
"""Steps from the paper to a colour, for smooth edges. All the greys share the darkest one's."""
LEAST_CHROMA = 24


def png_of(svg: str, scale: float = 2) -> bytes:
    """In one packaged font, so that every machine gives the same bytes."""
    fonts = str(files("fontpkg_inter") / "files")
    return resvg_py.svg_to_bytes(svg, zoom=scale, skip_system_fonts=True, font_dirs=[fonts])


def cached_png(svg: str) -> bytes:
    """At its own size. Kept by its SVG, so that new code redraws only what looks different."""
    return cached_bytes(partial(_palette_png, svg), "png", _version(), svg)


def _palette_png(svg: str) -> bytes:
    """A third of the size. A palette chosen by frequency would lose a thin part's colour."""
    image = Image.open(BytesIO(png_of(svg, 1))).convert("RGB")
    paper = image.crop((0, 0, 1, 1)).tobytes()
    written = sorted(set(re.findall(r'"(#[0-9a-f]{6})"', svg)))
    colours = sorted(map(ImageColor.getrgb, written), key=sum)
    tints = [tuple(paper)]
    for colour in colours:
        is_grey = max(colour) - min(colour) < LEAST_CHROMA
        steps = COLOUR_TINTS if not is_grey else GREY_TINTS if colour == colours[0] else 1
        tints += [
            tuple(p + (c - p) * step // steps for p, c in zip(paper, colour, strict=True))
            for step in range(1, steps + 1)
        ]
    channels = bytes(channel for tint in dict.fromkeys(tints) for channel in tint)
    palette = Image.new("P", (1, 1))
    palette.putpalette(channels)
    png = BytesIO()
    image.quantize(palette=palette, dither=Image.Dither.NONE).save(png, "PNG", optimize=True)
    return png.getvalue()


@cache
def _version() -> str:
    return " ".join([*map(version, RASTERISER), Path(__file__).read_text("utf-8")])
