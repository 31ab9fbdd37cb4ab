"""Import what imports.txt names, then list in files.txt each standard library file now loaded."""

import sys

with open("imports.txt") as imports:
    for name in imports.read().split():
        __import__(name)

# A module that is frozen into the runtime has a __file__ too, but needs none.
specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
origins = [str(spec.origin) for spec in specs if spec]
with open("files.txt", "w") as files:
    files.write("\n".join(path.partition(".zip/")[2] for path in origins if ".zip/" in path))
