"""How many parameters a design may have, and which of them count."""

from typing import NamedTuple

from ...errors import ModelError, Problem
from ...model.inventory import Inventory
from ...model.parts import TABLES, total_of
from ...numerals import NumeralError, exact, parse_whole, short

COUNTS = ("total", "non-embedding", "active")
LARGEST = 10**15


class Budget(NamedTuple):
    limit: int
    counts: str = "total"

    def spent_on(self, inventory: Inventory) -> int:
        if self.counts == "non-embedding":
            return inventory.total - total_of(inventory, *TABLES)
        return inventory.active if self.counts == "active" else inventory.total

    @property
    def unit(self) -> str:
        return "parameters" if self.counts == "total" else f"{self.counts} parameters"

    def __str__(self) -> str:
        return f"{unrounded(self.limit)} {self.unit}".removesuffix("s" * (self.limit == 1))


def read_budget(text: str, count: str = "total") -> Budget:
    try:
        limit = parse_whole(text)
    except NumeralError as error:
        reason = str(error).replace("50,257, 256k or 1e5", "150M, 1.5B or 1e9")
        raise ModelError(Problem("budget", f"The budget {reason}.")) from None
    if not 0 < limit <= LARGEST:
        raise ModelError(Problem("budget", "The budget must be from 1 to 1,000T parameters."))
    return Budget(limit, count)


def unrounded(number: int) -> str:
    """150M, but 150,400,000: short only where that loses nothing."""
    return (
        short(number) if len(str(number).rstrip("0")) <= 3 and number < LARGEST else exact(number)
    )
