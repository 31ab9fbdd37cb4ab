"""A site's own presets, for a command that is run in its folder or is given --site.

Most commands there name none of them, so the folder's readers are imported only when one does.
"""

import os
import re
import sys
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from paramlens.errors import quote
from paramlens.render.arguments import CommandError
from paramlens.sources.presets import Entry, is_preset, spelling


@contextmanager
def presets_of(site: str, words: Sequence[str], is_given: bool, lists_all: bool) -> Iterator[None]:
    """Unless the site `is_given`, a built-in name means what it does in any other folder."""
    # A name may be in a list, have settings after it, or follow an option's key.
    parts = (part for word in words for part in re.split("[:,=]", word))
    named = {spelling(part): part for part in parts if part}
    if not (is_given or lists_all or _may_name_one(site, named)):
        yield
        return
    from .site_presets import using_presets

    own, flag = _read(site, is_given), f"--site {os.path.dirname(site) or '.'}"
    for name, entry in list(own.items()):
        word = named.get(spelling(name)) or named.get(spelling(entry.title))
        is_built_in = is_preset(name) or bool(word and is_preset(word))
        if is_built_in and is_given:
            _say(f"{quote(word or name)} is this site's own preset, not the built-in one.")
        elif is_built_in:
            del own[name]
            if word:
                _say(f"{quote(word)} is the built-in preset. For the site's own, add {flag}.")
        elif word and os.path.exists(word):
            _say(f"{quote(word)} is the site's preset. For the path, write ./{word}.")
    with using_presets(own):
        yield


def _may_name_one(settings_file: str, named: Mapping[str, str]) -> bool:
    try:
        with open(settings_file, encoding="utf-8-sig") as file:
            presets = tomllib.loads(file.read()).get("presets", {})
        titles = (table.get("title", "") for table in presets.values())
        return any(spelling(name) in named for name in (*presets, *titles))
    except (OSError, ValueError, AttributeError, RecursionError):
        return True  # The site's own reader takes more encodings, and says what is wrong.


def _read(site: str, is_given: bool) -> dict[str, Entry]:
    """A mistake in a site that was not asked for stops no command."""
    from pathlib import Path

    from .errors import BuildError
    from .folder.site import own_presets, read_settings, site_folder

    try:
        return own_presets(read_settings(site_folder(Path(site).expanduser())))
    except (BuildError, OSError) as error:
        if is_given:
            raise CommandError(str(error)) from None
        _say(f"The site's presets are left out. {error}")
        return {}


def _say(note: str) -> None:
    print(f"paramlens: {note}", file=sys.stderr)
