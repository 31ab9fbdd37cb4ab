"""Keep a built copy of a site up to date."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote as url_quote

from ..cache import package_files
from ..errors import BuildError, Progress
from ..folder.files import files_under, is_markdown
from ..folder.own_presets import config_file
from ..folder.posts import page_of
from ..folder.site import SETTINGS_FILE, SOURCE_FOLDERS
from ..folder.table import toml_table
from ..folder.text import read_text


class Outcome(NamedTuple):
    version: str
    """Differs for each build, even of another run, so that an open page knows to reload."""
    mistake: str
    changed: Sequence[str] = ()
    """The addresses of the posts that were saved since the last good build."""


class Rebuilder:
    def __init__(self, folder: Path | None, out: Path, address: str, progress: Progress) -> None:
        self._folder, self._address, self._progress = folder, address, progress
        # In a process of its own, a build also takes up changes to Paramlens itself.
        self._command = [sys.executable, "-P", "-m", "paramlens", "build", "--drafts"]
        self._command += ["--out", str(out), "--base-url", address]
        self._command += ["--", str(folder)] if folder else []
        self._seen: dict[Path, tuple[int, ...]] | None = None
        self._saved: set[Path] = set()
        self.outcome = Outcome("", "")

    def refresh(self) -> bool:
        """Build, if anything has changed. One that fails leaves the last good output in place."""
        stamps = self._stamps()
        if stamps == self._seen:
            return False
        if self._seen is not None:
            self._saved |= {file for file in stamps if stamps[file] != self._seen.get(file)}
        self._seen = stamps
        environment = {**os.environ, "PYTHONIOENCODING": "utf-8"}
        with subprocess.Popen(
            self._command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=environment,
        ) as build:
            try:
                last = self._relay(build)
            except KeyboardInterrupt:
                build.terminate()
                build.wait()
                raise
        mistake = (
            (last.removeprefix("paramlens: ") or "The build stopped.") if build.returncode else ""
        )
        changed = []
        if not mistake:
            changed, self._saved = self._addresses(self._saved & stamps.keys()), set()
        self.outcome = Outcome(str(time.time_ns()), mistake, changed)
        return True

    def _addresses(self, files: set[Path]) -> list[str]:
        return [
            self._address + url_quote(page_of(file, self._folder))
            for file in sorted(filter(is_markdown, files))
            if self._folder and file.is_relative_to(self._folder / "posts")
        ]

    def _relay(self, build: "subprocess.Popen[str]") -> str:
        """Pass on its steps and warnings. Returns the last of its other lines."""
        last = ""
        for line in map(str.rstrip, build.stdout or ()):
            if line.startswith("· "):
                self._progress(line.removeprefix("· "))
            else:
                last = line
        return last

    def _stamps(self) -> dict[Path, tuple[int, ...]]:
        stamps: dict[Path, tuple[int, ...]] = {}
        for file in _sources(self._folder) if self._folder else package_files().values():
            with suppress(OSError, ValueError):  # It may be missing, or in the middle of a save.
                status = file.stat()
                stamps[file] = (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
        return stamps


def _sources(folder: Path) -> Iterator[Path]:
    settings = folder / SETTINGS_FILE
    yield settings
    for name in SOURCE_FOLDERS:
        yield from files_under(folder / name)
    with suppress(BuildError, OSError):  # The build says what is wrong.
        presets = toml_table(read_text(settings), settings).table("presets")
        for table in map(presets.table, presets.data):
            if "config" in table.data:
                yield config_file(table)
