"""The parts' colours as CSS."""

from jinja2 import Environment, PackageLoader

from paramlens.render.palette import PALETTE


def palette_css() -> str:
    template = Environment(loader=PackageLoader(__package__)).get_template("palette.css.jinja")
    return template.render(palette=PALETTE)
