"""Import from a second zip file, which holds whatever the first figure does not need."""

import sys
from importlib.machinery import ModuleSpec
from zipimport import zipimporter


class _Finder:
    """A package can be split across the two files, which sys.path alone does not allow."""

    def __init__(self, archive: str) -> None:
        self._archive = archive

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return zipimporter("/".join([self._archive, *name.split(".")[:-1]])).find_spec(name)


def install(archive: str) -> None:
    sys.meta_path.append(_Finder(archive))
