"""Print every measurement, or those of the named modules. Exits 1 if one is over its budget."""

import sys
from importlib import import_module

MODULES = ("start_up", "first_move", "response", "command", "picture", "design", "site",
           "checkpoints", "checkpoint_page", "live")  # fmt: skip


def main(names: list[str]) -> int:
    if unknown := set(names) - set(MODULES):
        sys.exit(f"There is no benchmark {min(unknown)}. There are: {', '.join(MODULES)}.")
    print("· Measuring; this takes minutes, and needs an idle machine", flush=True)
    within_budgets = True
    for name in names or MODULES:
        for result in import_module(f"{__package__}.{name}").measure():
            print(result, flush=True)
            within_budgets &= result.within_budget
    return 0 if within_budgets else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
