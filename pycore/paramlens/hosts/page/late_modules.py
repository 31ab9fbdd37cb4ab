"""Import from a second zip file, which holds whatever the first figure does not need."""

import pkgutil
import sys
import zipimport
from collections.abc import Collection, Iterator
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


def _modules_in(importer: zipimporter, prefix: str = "") -> Iterator[tuple[str, bool]]:
    """pkgutil's own way to list a zip file's modules needs `inspect`, which is too big to ship."""
    for path in zipimport._read_directory(importer.archive):  # type: ignore[attr-defined]
        folder, _, name = path.rpartition("/")
        if f"{folder}/" == importer.prefix and name.endswith(".pyc"):
            yield prefix + name.removesuffix(".pyc"), False


def install(names: Collection[str]) -> None:
    pkgutil.iter_importer_modules.register(zipimporter, _modules_in)  # type: ignore[attr-defined]
    sys.meta_path.insert(0, _Finder(names))
