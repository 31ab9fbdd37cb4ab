"""A whole link: the model, the view of it with that view's options, and how it is presented."""

from collections.abc import Mapping
from typing import NamedTuple

from ...errors import ModelError, Problem, closest, quote
from ...features.registry import VIEWS
from ...model.model import Model
from ...model.settings import MAIN_SWITCHES, SETTINGS
from ...render.options import Options
from ...sources.links import Params, from_params, is_option, to_params

THEMES = ("auto", "light", "dark", "page")
"""The last is light, unless resize.js finds that the page around the frame is dark."""
MAIN_FIELDS = (
    *("vocab", "context", "width", "layers", "decoder_layers", "heads", "ffn"),
    *("experts", "experts_per_token", "expert_ffn", "state"),
)
"""Shown where the model has them. Its other settings are under "More settings"."""
CONTROL_GROUPS = {
    "sizes": ("sizes",),
    "switches": MAIN_SWITCHES,
    "sliders": MAIN_FIELDS,
    "options": ("options",),
    "none": (),
}
"""What `controls` may name, besides single settings. "options" are the view's own controls."""
USUAL_CONTROLS = {view: feature.controls for view, feature in VIEWS.items()}
OF_MANY_MODELS = [view for view, feature in VIEWS.items() if feature.of_many_models]


class Link(NamedTuple):
    model: Model
    view: str
    theme: str
    controls: str
    """As written; empty for the view's usual ones."""
    view_options: Mapping[str, str]

    @classmethod
    def of(cls, params: Params) -> "Link":
        view = _one_of("view", params.get("view") or "bar", tuple(VIEWS))
        theme = _one_of("theme", params.get("theme") or "auto", THEMES)
        controls = [
            _one_of("controls", word, (*CONTROL_GROUPS, *SETTINGS))
            for word in params.get("controls", "").replace(",", " ").split()
        ]
        own = {k: text for k, text in params.items() if not (is_option(k) or "." in k)}
        options = {k: text for k, text in params.items() if k.startswith(f"{view}.") and text}
        return cls(from_params(own), view, theme, ",".join(controls), options)

    def options(self, narrow: bool = False) -> Options:
        return Options.of(self.view, self.view_options, narrow)

    def shown_controls(self) -> list[str]:
        words = (self.controls or USUAL_CONTROLS[self.view]).split(",")
        return list(dict.fromkeys(key for w in words for key in CONTROL_GROUPS.get(w, (w,))))

    def subject(self) -> dict[str, str]:
        """The parameters that decide what is drawn."""
        view = {} if self.view == "bar" else {"view": self.view}
        return {**to_params(self.model), **view, **self.view_options}

    def presentation(self) -> dict[str, str]:
        theme = {} if self.theme == "auto" else {"theme": self.theme}
        return theme | ({"controls": self.controls} if self.controls else {})


def control_names(key: str) -> str:
    """The words in `controls` that show this setting."""
    return " ".join([key, *(name for name, keys in CONTROL_GROUPS.items() if key in keys)])


def _one_of(key: str, word: str, among: tuple[str, ...]) -> str:
    if word in among:
        return word
    meant = closest(word, among)
    advice = f"Did you mean {quote(meant)}?" if meant else f"It takes {', '.join(among[:12])}."
    raise ModelError(Problem(key, f"{key} cannot be {quote(word)}. {advice}"))
