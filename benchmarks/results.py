"""One measurement, and any budget that it must stay within."""

from typing import NamedTuple


class Result(NamedTuple):
    name: str
    value: float
    unit: str
    budget: float | None
    detail: str = ""
    more_is_better: bool = False

    @property
    def within_budget(self) -> bool:
        if self.budget is None:
            return True
        return self.value >= self.budget if self.more_is_better else self.value <= self.budget

    def __str__(self) -> str:
        verdict = "ok  " if self.within_budget else "MISS"
        measured = f"{self.value:.3g} {self.unit}"
        budget = "" if self.budget is None else f"budget {self.budget:g} {self.unit}"
        return f"{verdict}  {self.name:<46}{measured:>9}  {budget:<15} {self.detail}".rstrip()
