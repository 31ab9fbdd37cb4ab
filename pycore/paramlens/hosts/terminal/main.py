"""Arguments, exit codes and refusals."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, redirect_stderr, redirect_stdout
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from ... import __version__
from ...errors import ModelError
from ...features.registry import FEATURES, module_of
from ...render.streams import Output

HELP_WIDTH = 80
REFUSED = 2
INTERRUPTED = 130
FEATURE_OF = {feature.name: feature for feature in FEATURES if feature.command}
COMMANDS = {
    **{name: feature.command for name, feature in FEATURE_OF.items()},
    "figure": "a standalone SVG or PNG",
    "embed": "one live figure, as a folder for your blog",
    "link": "the link that opens a model in the page",
    "models": "list the presets",
    "types": "list the model types that can be counted",
    "new": "start a site of your own",
    "serve": "preview a site, and reload it on changes",
    "build": "build a site, or the visualiser",
}
WITHOUT_PRESETS = ("types", "new", "serve", "build")
SITE_FILE = "paramlens.toml"


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:  # noqa: ANN401
        # Left to ask for the terminal's width, argparse would import shutil on every run.
        formatter = partial(argparse.HelpFormatter, width=HELP_WIDTH)
        super().__init__(formatter_class=formatter, **options)
        self.color = False  # Python 3.14 colours help, with codes that `Output` would spell out.

    def error(self, message: str) -> NoReturn:
        line = "".join(c if c.isprintable() else " " for c in message)
        self.exit(REFUSED, f"{self.prog}: {line} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    with redirect_stdout(Output(sys.stdout)) as out, redirect_stderr(Output(sys.stderr)):
        try:
            status = _run(sys.argv[1:] if argv is None else argv)
        except SystemExit:  # How argparse ends, after --help too.
            out.flush()
            if not out.failure:
                raise
        out.flush()
        if out.failure:
            print(f"paramlens: Cannot write to standard output: {out.failure}.", file=sys.stderr)
            return REFUSED
    return status


def _run(words: Sequence[str]) -> int:
    parser = _parser(words)
    args = parser.parse_args(words)
    if args.command is None:
        parser.print_help()
        return 0
    try:
        with _own_presets(args, words):
            args.run(args)
    except ModelError as error:
        print(f"paramlens: {error}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def _own_presets(args: argparse.Namespace, words: Sequence[str]) -> AbstractContextManager[None]:
    site = "presets_of" in args and (args.presets_of or _enclosing_site())
    if not site:
        return nullcontext()
    from paramlens_site.command_presets import presets_of

    return presets_of(site, words, bool(args.presets_of), args.command == "models")


def _enclosing_site() -> str:
    """The settings file in the working directory, or in the nearest folder above it."""
    try:
        folder = os.getcwd()
    except OSError:  # It has been deleted.
        return ""
    while not os.path.isfile(file := os.path.join(folder, SITE_FILE)):
        if folder == (folder := os.path.dirname(folder)):
            return ""
    return os.path.relpath(file)


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(prog="paramlens", description="See where a language model's parameters live.")
    parser.add_argument("--version", action="version", version=f"paramlens {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    asked = next((word for word in words if not word.startswith("-")), None)
    for name in COMMANDS:
        command = subparsers.add_parser(name, help=COMMANDS[name], description=COMMANDS[name])
        if name == asked:
            module = command_module(name)
            module.add_arguments(command)
            if name not in WITHOUT_PRESETS:
                purpose = "know this site's presets too (default: the site that you are in)"
                command.add_argument("--site", dest="presets_of", metavar="SITE", help=purpose)
            command.set_defaults(run=module.run)
    return parser


def command_module(name: str) -> ModuleType:
    if name in FEATURE_OF:
        return module_of(FEATURE_OF[name], "command")
    return import_module(f".commands.{name}", __package__)
