"""Write a site into a folder without harming anything there that a build did not make."""

import json
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from .errors import BuildError

MANIFEST = ".paramlens-files.json"
Content = str | bytes
Files = dict[str, Content]


def write_site(out: Path, files: Mapping[str, Content]) -> None:
    """Write every file aside, then rename each in order: a full disk leaves the old site whole."""
    if out.exists() and not out.is_dir():
        raise BuildError(f"{out} is a file. Choose a folder with --out.")
    before = _written_before(out)
    for name in sorted(files.keys() - before):
        _refuse_to_overwrite(out, name, before)
    for name in before & files.keys():
        if (out / name).is_dir():
            raise _in_the_way(out / name)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out, prefix=".paramlens-draft-") as scratch:
        drafts = _write_drafts(out, Path(scratch), files)
        both, final = Path(scratch, "both"), Path(scratch, "final")
        both.write_text(json.dumps(sorted(before | files.keys())))
        final.write_text(json.dumps(sorted(files)))
        # First a manifest that covers both builds, so that an interrupted one can be run again.
        both.replace(out / MANIFEST)
        for name in before - files.keys():
            _remove(out, name)
        for name, draft in drafts.items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            draft.replace(out / name)
        final.replace(out / MANIFEST)


def _write_drafts(out: Path, scratch: Path, files: Mapping[str, Content]) -> dict[str, Path]:
    """Of what has changed, so that whatever uploads the site can skip the rest by its date."""
    drafts = {}
    for name, content in files.items():
        raw = content.encode() if isinstance(content, str) else content
        if not ((out / name).is_file() and (out / name).read_bytes() == raw):
            drafts[name] = scratch / "site" / name
            drafts[name].parent.mkdir(parents=True, exist_ok=True)
            drafts[name].write_bytes(raw)
    return drafts


def _remove(out: Path, name: str) -> None:
    with suppress(OSError):  # A folder goes only once it is empty.
        (out / name).unlink()
        for folder in Path(name).parents[:-1]:
            (out / folder).rmdir()


def _refuse_to_overwrite(out: Path, name: str, ours: set[str]) -> None:
    path = out / name
    if path.is_dir():
        held = {file.relative_to(out).as_posix() for file in path.rglob("*") if not file.is_dir()}
        if not held or held - ours:
            raise _in_the_way(path)
    elif path.exists() and path.stat().st_size:
        raise _in_the_way(path)
    for folder in Path(name).parents[:-1]:
        if (out / folder).is_file() and folder.as_posix() not in ours:
            raise _in_the_way(out / folder)


def _in_the_way(path: Path) -> BuildError:
    return BuildError(
        f"{path} is not from an earlier build, and would be overwritten. "
        "Move it, or choose another folder with --out."
    )


def _written_before(out: Path) -> set[str]:
    try:
        names, root = json.loads((out / MANIFEST).read_bytes()), out.resolve()
        return {name for name in names if (out / name).resolve().is_relative_to(root)}
    except (FileNotFoundError, ValueError, TypeError):
        return set()
