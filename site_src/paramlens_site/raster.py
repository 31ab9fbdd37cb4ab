"""SVG as PNG, with no browser."""

from importlib.resources import files

import resvg_py


def png_of(svg: str, scale: float = 2) -> bytes:
    """In one packaged font, so that every machine gives the same bytes."""
    fonts = str(files("fontpkg_inter") / "files")
    return resvg_py.svg_to_bytes(svg, zoom=scale, skip_system_fonts=True, font_dirs=[fonts])
