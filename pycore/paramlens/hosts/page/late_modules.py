"""Import from a second zip file, which holds whatever the first figure does not need."""

import sys
from collections.abc import Collection
from importlib.machinery import ModuleSpec
from zipimport import ZipImportError, zipimporter

ARCHIVE = "/late.zip"


class NotFetched(BaseException):
    """Not an Exception, so that no handler on the way takes it for a module that does not exist."""


class _Finder:
    """A package can be split across the two files, which sys.path alone does not allow."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = names

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self._names:
            return None
        try:
            return zipimporter("/".join([ARCHIVE, *name.split(".")[:-1]])).find_spec(name)
        except ZipImportError:
            raise NotFetched from None


def install(names: Collection[str]) -> None:
    sys.meta_path.insert(0, _Finder(names))
