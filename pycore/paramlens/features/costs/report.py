"""What `paramlens costs` prints, for people and for programs."""

import textwrap

from ...model.parts import parts
from ...numerals import exact, percent
from ...render import words
from ...render.notes import notes
from ...render.text import Screen, columns
from . import findings
from .assumptions import assumptions
from .estimate import Costs, Running, own_context
from .memory import ONE_OF_EACH_SIZE, PRECISIONS, bytes_of
from .units import binary_bytes, decimal_bytes, flops


def as_dict(costs: Costs) -> dict[str, object]:
    total, running, usage = costs.model.inventory.total, costs.running, costs.usage
    training = {"bytes": sum(costs.training.values()), **costs.training}
    return {
        "total": total,
        "certainty": costs.model.inventory.certainty,
        **usage._asdict(),
        "weights": {
            "bytes": costs.weights,
            "by_precision": {name: bytes_of(total, name) for name in PRECISIONS},
        },
        "training": training if costs.training else None,
        **(_running(costs, running) if running else {"cache": None, "flops": None, "contexts": []}),
        "withheld": costs.withheld or None,
        "assumptions": list(assumptions(costs).values()),
        "notes": list(notes(costs.model)),
    }


def _running(costs: Costs, running: Running) -> dict[str, object]:
    usage = costs.usage
    layers = [
        {
            "kind": each.kind,
            "layers": each.layers,
            "entries": each.entries(usage.context),
            "values_per_entry": each.kv_values_per_entry,
        }
        for each in running.attention
    ]
    contexts = [
        {
            "context": n,
            "cache": running.cache_bytes(usage._replace(context=n)),
            "flops": running.flops(n),
            "attention": running.roles(n)["attention"],
        }
        for n in costs.contexts()
    ]
    return {
        "cache": {"bytes": costs.cache, "state": running.state_bytes(usage), "layers": layers},
        "flops": {
            "per_token": running.flops(usage.context),
            "roles": running.roles(usage.context),
            "scores": running.scores(usage.context),
        },
        "contexts": contexts,
    }


def as_text(costs: Costs, screen: Screen) -> str:
    headline, detail = findings.finding(costs)

    def prose(sentence: words.Sentence | str) -> str:
        return textwrap.fill(words.as_text(sentence), screen.width)

    def table(rows: list[list[str]]) -> str:
        titles, *lines = columns(rows, "<" + ">" * (len(rows[0]) - 1))
        return "\n".join(f"  {line}" for line in (screen.dim(titles), *lines))

    blocks = [
        f"{screen.bold(prose(headline))}\n{prose(detail)}",
        table(_memory(costs)),
    ]
    if extra := findings.training(costs):
        blocks.append(prose(extra))
    if running := costs.running:
        blocks.append(prose(findings.cache(costs, running)))
        if running.flops(costs.usage.context):
            blocks += [
                prose(findings.compute(costs, running)),
                table(_work(costs, running, screen)),
            ]
            blocks.append(prose(findings.attention(costs, running)))
        if running.attention:
            blocks.append(table(_by_context(costs, running)))
    blocks += [prose([f"Note: {note}"]) for note in notes(costs.model)]
    assumed = (
        screen.dim(textwrap.fill(f"{term}: {text}", screen.width, subsequent_indent="  "))
        for term, text in assumptions(costs).items()
    )
    return "\n\n".join([*blocks, "\n".join([screen.bold("Assumptions"), *assumed])])


def _memory(costs: Costs) -> list[list[str]]:
    inventory = costs.model.inventory
    total = inventory.total
    sizes = {f"Weights, {PRECISIONS[n]}-bit": bytes_of(total, n) for n in ONE_OF_EACH_SIZE}
    if costs.cache:
        sizes[f"Cache, {PRECISIONS[costs.usage.cache_precision]}-bit"] = costs.cache
    if costs.training:
        sizes["Training with Adam"] = sum(costs.training.values())
    rows = [
        [inventory.heading(label), decimal_bytes(n), binary_bytes(n), exact(n)]
        for label, n in sizes.items()
    ]
    return [["Memory", "Decimal", "Binary", "Bytes"], *rows]


def _work(costs: Costs, running: Running, screen: Screen) -> list[list[str]]:
    inventory, work = costs.model.inventory, running.parts(costs.usage.context)
    total = sum(work.values())
    rows = [
        [
            f"{screen.fill(part.key)} {part.label}",
            percent(part.total, inventory.total, 1) if part.total else "shared",
            percent(work[part.key], total, 1),
            exact(work[part.key]),
        ]
        for part in parts(inventory)
    ]
    titles = ["  Part", "Parameters", "Work", "FLOPs per token"]
    return [titles, *rows, ["  Total", "100%", "100%", exact(total)]]


def _by_context(costs: Costs, running: Running) -> list[list[str]]:
    rows = [["  Tokens", "Cache", "Per token", "Attention", ""]]
    for n in costs.contexts():
        total = running.flops(n)
        rows.append(
            [
                f"{'>' if n == costs.usage.context else ' '} {exact(n)}",
                decimal_bytes(running.cache_bytes(costs.usage._replace(context=n))),
                flops(total),
                percent(running.roles(n)["attention"], total),
                "past its context" if n > (own_context(costs.model) or n) else "",
            ]
        )
    return rows
