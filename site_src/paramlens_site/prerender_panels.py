"""Each preset's picture and sweep, so that an embed of one needs no engine."""

import json
from itertools import product
from pathlib import Path

from paramlens.architecture.model import Model
from paramlens.architecture.settings import MAIN_SWITCHES
from paramlens.page.panels import Options, draw_panel
from paramlens.page.share import PRERENDERED_PANELS
from paramlens.sources.links import to_link
from paramlens.sources.presets import entries, preset

from .cache import cached_folder, fingerprint
from .errors import Progress
from .runtime.archives import zip_bytes
from .runtime.core_modules import core_files


def panel_scripts(progress: Progress) -> dict[str, str]:
    """By `PANEL/PRESET`. static/js/prepared.js loads one when its panel is wanted."""

    def draw(folder: Path) -> None:
        progress("Drawing each model's picture and sweep")
        scripts = {
            f"{panel}/{name}": _script(panel, preset(name))
            for panel, name in product(PRERENDERED_PANELS, entries())
        }
        (folder / "scripts.json").write_text(json.dumps(scripts))

    inputs = (zip_bytes(core_files()), json.dumps(entries()).encode(), Path(__file__).read_bytes())
    folder = cached_folder(f"panels-{fingerprint(*inputs)}", draw)
    scripts: dict[str, str] = json.loads((folder / "scripts.json").read_bytes())
    return scripts


def _script(panel: str, start: Model) -> str:
    keys = [key for key in MAIN_SWITCHES if key in start.blueprint.settings]
    drawn = {}
    for states in product((0, 1), repeat=len(keys)):
        model = start.replace(dict(zip(keys, states, strict=True)))
        wide, narrow = (draw_panel(model, Options(panel, {}, n)) for n in (False, True))
        drawn[f"{panel} {to_link(model)}"] = [wide] if wide == narrow else [wide, narrow]
    return f"Object.assign(self.paramlensPanels||={{}},{json.dumps(drawn, separators=(',', ':'))})"
