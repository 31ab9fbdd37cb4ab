"""How a build reports what it is doing, and why it stopped."""

import os
from collections.abc import Callable
from pathlib import Path

Progress = Callable[[str], None]


class BuildError(Exception):
    """The build cannot go on. The message is one line, and says what to do."""


class SiteError(BuildError):
    """A mistake in a site's folder, as editors read it: `file:line: cause`."""

    def __init__(self, file: Path, line: int, cause: str) -> None:
        name = os.fsencode(file).decode(errors="backslashreplace")
        message = f"{name}:{line}: {cause}"
        super().__init__("".join(c if c.isprintable() else " " for c in message))
        self.file, self.line, self.cause = file, line, cause
