"""The `paramlens` command, and `python -m paramlens`."""

import gc
import sys


def run() -> int:
    # Imports make many objects and no garbage, so looking for cycles only slows a short command.
    gc.set_threshold(100_000)
    from .hosts.terminal.main import main

    status = main()
    gc.freeze()  # Nor need Python look for any as it exits.
    return status


if __name__ == "__main__":
    sys.exit(run())
