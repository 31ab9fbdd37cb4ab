"""One tensor under several names, as a tied head is."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from .folding import plain_names, printable
from .names import Namer
from .protocol import Entry
from .roles import Classes
from .rows import Row
from .wording import listed


class Sharing(NamedTuple):
    tensors: dict[str, Entry]
    """Each once. A tied table has its name as the token table, not as the head."""
    others: dict[str, list[str]]
    """By the name that was kept, the tensor's other names."""
    heads: set[str]
    """Those of the other names that are not an embedding's."""

    @classmethod
    def of(
        cls, tensors: dict[str, Entry], shared: Mapping[str, str], classes: Classes
    ) -> "Sharing":
        """`shared` gives, for each further name, the one that `tensors` has."""
        first = next(iter(tensors), "")
        if plain_names([first])[first] != first:
            plain = plain_names([*tensors, *shared])
            tensors = {plain[name]: entry for name, entry in tensors.items()}
            shared = {plain[name]: plain[kept] for name, kept in shared.items()}
        groups: dict[str, list[str]] = {}
        for name, kept in shared.items():
            groups.setdefault(kept, [kept]).append(name)
        namer = Namer(())

        def is_embedding(name: str) -> bool:
            owner = classes.get(name.rpartition(".")[0], "")
            return owner.startswith("Embed") or namer.role(name) == "token_embedding"

        others, renamed, heads = {}, {}, set()
        for kept, names in groups.items():
            if len(tensors[kept][0]) == 2 and not re.search(r"\.[1-9]\d*\.", "".join(names)):
                names.sort(
                    key=lambda n: 0 if is_embedding(n) else 1 + bool(re.search("head|out|dec", n))
                )
                heads |= {name for name in names[1:] if not is_embedding(name)}
            renamed[kept], others[names[0]] = names[0], names[1:]
        if any(old != new for old, new in renamed.items()):
            tensors = {renamed.get(name, name): entry for name, entry in tensors.items()}
        return cls(tensors, others, heads)

    def ties_head(self, rows: list[Row]) -> bool:
        return any(self.heads.intersection(self.others.get(name, ())) for name in _tables(rows))

    def shares_layers(self, rows: list[Row]) -> bool:
        return any(len(self.tensors[name][0]) > 1 for name in self.others.keys() - _tables(rows))

    def notes(self) -> list[str]:
        if not self.others:
            return []
        first, names = next(iter(self.others.items()))
        more = len(self.others) - 1
        rest = f" So {'does' if more == 1 else 'do'} {more:,} more with several names." * bool(more)
        return [
            printable(f"{listed([first, *names], 3)} are one tensor, which counts once.{rest}", 800)
        ]


def _tables(rows: list[Row]) -> set[str]:
    return {row.name for row in rows if row.role == "token_embedding"}
