"""`paramlens types`"""

from argparse import ArgumentParser, Namespace

from ....model.registry import all_families
from ....render.arguments import add_json, print_json
from ....render.text import columns


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Namespace) -> None:
    families = all_families()
    if args.json:
        print_json(
            [
                {"model_type": f.model_type, "title": f.title, "classes": list(f.classes)}
                for f in families
            ]
        )
    else:
        print("\n".join(columns([[f.model_type, f.title] for f in families], "<<")))
