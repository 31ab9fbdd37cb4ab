"""`paramlens models`"""

import sys
from argparse import ArgumentParser, Namespace

from ....features.count import report
from ....render.arguments import add_json, print_json
from ....render.text import Screen
from ....sources.presets import entries, presets


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Namespace) -> None:
    found = presets()
    if not args.json:
        print(report.listing(list(found.values()), Screen.of(sys.stdout)))
        return
    print_json(
        [
            {
                "name": name,
                "title": entry.title,
                "total": found[name].inventory.total,
                "active": found[name].inventory.active,
                "model_type": entry.config["model_type"],
                "publisher": entry.publisher,
                "released": entry.released,
                "source": entry.source,
            }
            for name, entry in entries().items()
        ]
    )
