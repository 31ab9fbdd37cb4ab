"""What a command answers: its JSON, and the same for people."""

from collections.abc import Callable
from typing import Any

from .markup import el
from .svg import Drawing, Theme
from .text import PIPED_WIDTH, Screen


class Report(dict[str, Any]):
    """The command's JSON fields, as keys and as attributes. It prints as the command does."""

    def __init__(
        self,
        fields: dict[str, Any],
        text: Callable[[Screen], str],
        drawing: Callable[[Theme], Drawing] | None = None,
    ) -> None:
        super().__init__(fields)
        self.text, self._drawing = text, drawing

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401 - JSON
        if name not in self:
            raise AttributeError(f"This report has no {name}. It has {', '.join(self)}.")
        return self[name]

    def as_dict(self) -> dict[str, Any]:
        return dict(self)

    def __repr__(self) -> str:
        return self.text(Screen(colour=False, width=PIPED_WIDTH))

    def _repr_html_(self) -> str:
        from .notebook import image, notebook_frame

        text = el("pre", repr(self), style="color:inherit;background:none;white-space:pre")
        if not self._drawing:
            return notebook_frame(el("div.inset", text))
        return notebook_frame(
            image(self._drawing), el("details.inset", el("summary", "Figures"), text)
        )
