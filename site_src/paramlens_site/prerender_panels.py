"""Each preset's prerendered panels, so that an embed of one needs no engine."""

import json
import re
from functools import cache, partial
from itertools import product
from pathlib import Path

from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.hosts.page.share import PRERENDERED_PANELS
from paramlens.sources.links import from_params, to_link
from paramlens.sources.presets import entries

from .cache import cached_bytes, fingerprint
from .errors import Progress
from .prerender import spellings
from .runtime.core_modules import source_files


def panel_scripts(progress: Progress) -> dict[str, str]:
    """One for each panel of each state, by the name that static/js/prepared.js asks for."""
    message = f"Drawing each model's {' and '.join(PRERENDERED_PANELS)}"
    announce_once = cache(partial(progress, message))

    def draw(name: str) -> bytes:
        announce_once()
        return _scripts(name)

    # Not the generator's other files: these take seconds to draw, and only the core changes them.
    code = fingerprint(*source_files().values(), Path(__file__).read_bytes())
    scripts: dict[str, str] = {}
    for name, entry in entries().items():
        drawn = cached_bytes(partial(draw, name), "panels", code, json.dumps([name, entry]))
        scripts |= json.loads(drawn)
    return scripts


def _scripts(name: str) -> bytes:
    models = {to_link(model): model for model in map(from_params, spellings(name))}
    scripts = {}
    for panel, (link, model) in product(PRERENDERED_PANELS, models.items()):
        wide, narrow = (draw_panel(model, Options(panel, {}, n)) for n in (False, True))
        drawn = {f"{panel} {link}": [wide] if wide == narrow else [wide, narrow]}
        scripts[f"{panel}/{re.sub('[&=]', '-', link)}"] = (
            f"Object.assign(self.paramlensPanels||={{}},{json.dumps(drawn, separators=(',', ':'))})"
        )
    return json.dumps(scripts).encode()
