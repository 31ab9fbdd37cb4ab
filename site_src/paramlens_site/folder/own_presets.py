"""The [presets.NAME] tables: a config or another preset, with any settings changed."""

import datetime
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from paramlens.errors import ModelError, closest, quote
from paramlens.model.editing import edit
from paramlens.render.controls import SIZES
from paramlens.sources.config_text import LARGEST_BYTES, parse_config
from paramlens.sources.configs import from_config
from paramlens.sources.packed_config import pack, unpack
from paramlens.sources.presets import Entry, entries, model_of, preset, spelling

from ..errors import SiteError
from ..file_names import on_disk
from ..site_presets import using_presets
from .table import Table
from .text import line_at

KEYS = ("title", "like", "config", "released", "publisher", "source", "note")
"""Any other key is a setting."""
NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,59}")
RESERVED = {spelling(name) for name in (*SIZES, "index")}


def read_presets(
    presets: Table, publisher: str, site_keys: Collection[str] = ()
) -> dict[str, Entry]:
    own: dict[str, Entry] = {}
    for name in presets.data:
        table = presets.table(name)
        if not NAME.fullmatch(name):
            raise table.error(
                None,
                f"The name {quote(name)} goes in links, so it takes up to 60 of a-z, 0-9, dots, "
                "hyphens and underscores. Put the rest in its title.",
            )
        if spelling(name) in RESERVED | set(map(spelling, own)):
            raise table.error(None, f"The name {quote(name)} is taken. Choose another.")
        for key in table.data:
            if key in site_keys and key not in KEYS:
                cause = f"{key} is a key of the whole site. Move it above the first [heading]."
                raise table.error(key, cause)
        with using_presets(own):
            own[name] = _entry(name, table, publisher)
    return own


def _entry(name: str, table: Table, publisher: str) -> Entry:
    raw = {key: value for key, value in table.data.items() if key not in KEYS}
    for key, value in raw.items():
        if isinstance(value, dict):
            raise table.error(
                key,
                "Settings go straight under the preset's heading. "
                f'A name with a dot needs quotes: [presets."{name}.{key}"].',
            )
    entry = _starting_point(table)
    try:
        changes = edit(model_of(name, entry), raw).changes
    except ModelError as error:
        problem = error.problems[0]
        meant = "has no setting" in problem.message and closest(problem.key, KEYS)
        advice = f" Or did you mean {meant}?" if meant else ""
        raise table.error(problem.key, problem.message + advice) from None
    source = table.text("source")
    if source and not re.fullmatch(r"https?://\S+", source):
        raise table.error("source", "The source must be an address that starts with https://.")
    return Entry(
        table.text("title", name),
        table.text("publisher", publisher),
        _released(table),
        source,
        entry.config,
        table.text("note"),
        {**entry.settings, **changes},
    )


def _starting_point(table: Table) -> Entry:
    if ("like" in table.data) == ("config" in table.data):
        raise table.error(
            "config", 'A preset needs one of like = "gpt2" and config = "path/config.json".'
        )
    try:
        if "like" in table.data:
            return entries()[str(preset(table.text("like")).name)]
        return Entry("", "", "", "", _config(table))
    except ModelError as error:
        raise table.error("like" if "like" in table.data else "config", str(error)) from None


def config_file(table: Table) -> Path:
    file = on_disk(table.file.parent, table.text("config").replace("\\", "/"))
    return file / "config.json" if file.is_dir() else file


def _config(table: Table) -> dict[str, Any]:
    file = config_file(table)
    if not file.is_file():
        raise table.error("config", f"There is no file {file}.")
    with file.open("rb") as opened:
        raw = opened.read(LARGEST_BYTES + 1)
    try:
        data = parse_config(raw)
        # As in a link, so that a path on the author's machine is not published.
        blueprint = unpack(pack(from_config(data).blueprint)).blueprint
        return dict(blueprint.foreign or blueprint.data)
    except ModelError as error:
        raise _config_error(file, raw, str(error)) from None


def _config_error(file: Path, raw: bytes, cause: str) -> SiteError:
    """At the line that the refusal cites, or that holds the first key or value that it names."""
    if cited := re.search(r"at line (\d+)", cause):
        return SiteError(file, int(cited[1]), cause)
    text = re.sub("\r\n?", "\n", raw.replace(b"\0", b"").decode(errors="replace"))
    for quoted, dotted in re.findall(r'"([^"]+)"|(\w+(?:\.\w+)*)', cause):
        position = 0
        for word in [quoted] if quoted else dotted.split("."):
            if (position := text.find(f'"{word}"', position)) < 0:
                break
        else:
            return SiteError(file, line_at(text, position), cause)
    return SiteError(file, 1, cause)


def _released(table: Table) -> str:
    found = re.fullmatch(r"((?:19|20)\d\d-(?:0[1-9]|1[0-2]))(-\d\d.*)?", table.text("released"))
    if not found:
        example = f'released = "{datetime.date.today():%Y-%m}"'
        raise table.error("released", f"The gallery places a model by its month. Write {example}.")
    return found[1]
