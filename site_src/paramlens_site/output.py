"""Write a site into a folder without harming anything there that a build did not make."""

import json
import signal
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import BuildError
from .file_names import on_disk
from .scratch import scratch_folder

MANIFEST = ".paramlens-files.json"
Content = str | bytes
Files = dict[str, Content]


def write_site(out: Path, files: Mapping[str, Content], manifest: str = MANIFEST) -> None:
    """Write every file aside, then rename each in order: a full disk leaves the old site whole."""
    if out.exists() and not out.is_dir():
        raise BuildError(f"{out} is a file. Choose a folder with --out.")
    before = _written_before(out, manifest)
    for name in sorted(files.keys() - before):
        _refuse_to_overwrite(out, name, before)
    for name in before & files.keys():
        if on_disk(out, name).is_dir():
            raise _in_the_way(on_disk(out, name))
    out.mkdir(parents=True, exist_ok=True)
    with scratch_folder(out, ".paramlens-draft-") as scratch:
        drafts = _write_drafts(out, scratch, files)
        both, final = scratch / "both", scratch / "final"
        both.write_text(json.dumps(sorted(before | files.keys())))
        final.write_text(json.dumps(sorted(files)))
        with _uninterrupted():
            # First a manifest that covers both builds, so that a killed one can be run again.
            both.replace(out / manifest)
            for name in before - files.keys():
                _remove(out, name)
            for name, draft in drafts.items():
                on_disk(out, name).parent.mkdir(parents=True, exist_ok=True)
                draft.replace(on_disk(out, name))
            final.replace(out / manifest)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A request to stop waits, so that the site is the old one or the new one."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _write_drafts(out: Path, scratch: Path, files: Mapping[str, Content]) -> dict[str, Path]:
    """Of what has changed, so that whatever uploads the site can skip the rest by its date."""
    drafts = {}
    for name, content in files.items():
        raw = content.encode() if isinstance(content, str) else content
        if not (on_disk(out, name).is_file() and on_disk(out, name).read_bytes() == raw):
            drafts[name] = on_disk(scratch / "site", name)
            drafts[name].parent.mkdir(parents=True, exist_ok=True)
            drafts[name].write_bytes(raw)
    return drafts


def _remove(out: Path, name: str) -> None:
    with suppress(OSError):  # A folder goes only once it is empty.
        on_disk(out, name).unlink()
        for folder in on_disk(Path(), name).parents[:-1]:
            (out / folder).rmdir()


def _refuse_to_overwrite(out: Path, name: str, ours: set[str]) -> None:
    path = on_disk(out, name)
    if path.is_dir():
        held = {file for file in path.rglob("*") if not file.is_dir()}
        if not held or held - {on_disk(out, own) for own in ours}:
            raise _in_the_way(path)
    elif path.exists() and path.stat().st_size:
        raise _in_the_way(path)
    for folder in Path(name).parents[:-1]:
        above = on_disk(out, folder.as_posix())
        if above.is_file() and folder.as_posix() not in ours:
            raise _in_the_way(above)


def _in_the_way(path: Path) -> BuildError:
    return BuildError(
        f"{path} is not from an earlier build, and would be overwritten. "
        "Move it, or choose another folder with --out."
    )


def _written_before(out: Path, manifest: str) -> set[str]:
    try:
        names, root = json.loads((out / manifest).read_bytes()), out.resolve()
        return {name for name in names if on_disk(out, name).resolve().is_relative_to(root)}
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return set()
