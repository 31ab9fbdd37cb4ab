"""Jinja templates: a site's own first, then ours, which are also there as paramlens/NAME."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jinja2 import (
    BaseLoader,
    Environment,
    StrictUndefined,
    TemplateNotFound,
    TemplateSyntaxError,
)

from paramlens.errors import closest, quote

from .errors import BuildError, SiteError
from .folder.files import files_under
from .folder.text import read_text

BUILT_IN = Path(__file__).parent / "templates"


class Templates(BaseLoader):
    def __init__(self, site_folder: Path | None, **shared: Any) -> None:  # noqa: ANN401
        self._ours = _by_name(BUILT_IN)
        self._own = _by_name(site_folder / "templates") if site_folder else {}
        self._used: dict[str, Path] = {}
        self.environment = Environment(
            loader=self,
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        compact = {"separators": (",", ":"), "ensure_ascii": False}
        self.environment.policies["json.dumps_kwargs"] = compact
        self.environment.globals |= shared

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, None]:
        file = self._own.get(template) or self._ours.get(template.removeprefix("paramlens/"))
        if file is None:
            raise TemplateNotFound(template)
        if template in self._own:
            self._used[str(file)] = file
        return read_text(file), str(file), None

    def render(self, name: str, /, **values: Any) -> str:  # noqa: ANN401
        with self._blaming():
            return self.environment.get_template(name).render(values)

    def unused(self) -> Iterator[str]:
        """A warning for each of the site's templates that no page has read."""
        for name, file in self._own.items():
            if str(file) not in self._used:
                meant = closest(name, self._ours)
                yield f"No page uses {file}." + (f" Did you mean {meant}?" if meant else "")

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        """Jinja puts templates' lines in the traceback. The last of the site's own is at fault."""
        try:
            yield
        except BuildError:
            raise
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if frame.filename in self._used]
            if own:
                raise SiteError(
                    Path(own[-1].filename), own[-1].lineno or 1, _cause(error)
                ) from None
            if self._used:  # One of ours wants what the site's version of another leaves out.
                raise SiteError(list(self._used.values())[-1], 1, _cause(error)) from None
            raise


def _by_name(folder: Path) -> dict[str, Path]:
    return {file.relative_to(folder).as_posix(): file for file in files_under(folder)}


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return 'This template uses itself. To build on ours, write {% extends "paramlens/NAME" %}.'
    if isinstance(error, TemplateNotFound):
        return f"There is no template {quote(str(error.name))}."
    text = str(error.message if isinstance(error, TemplateSyntaxError) else error)
    return text[:1].upper() + text[1:].rstrip(".") + "."
