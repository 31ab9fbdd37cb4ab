"""What `paramlens costs` prints, for people and for programs."""

import textwrap

from ...model.parts import parts
from ...model.settings import LORA_SETTINGS
from ...numerals import exact, percent
from ...render import words
from ...render.notes import notes
from ...render.text import Screen, columns
from . import findings, questions
from .assumptions import assumptions
from .cards import CARDS, MEMORY_SIZES
from .estimate import Costs, Running, own_context
from .memory import ONE_OF_EACH_SIZE, PRECISIONS, bytes_of
from .tuning import METHODS, PARTS, Floor, Tuning, added_tokens
from .units import binary_bytes, decimal_bytes, flops, gibibytes


def as_dict(costs: Costs) -> dict[str, object]:
    total, running, usage = costs.model.inventory.total, costs.running, costs.usage
    added = added_tokens(costs.model, costs.run.add_tokens)
    floor, tuning = costs.training, costs.tuning
    return {
        "total": total,
        "certainty": costs.model.inventory.certainty,
        **usage._asdict(),
        "weights": {
            "bytes": costs.weights,
            "by_precision": {name: bytes_of(total, name) for name in PRECISIONS},
        },
        "training": floor and _floor(floor) | _run(costs),
        "fine_tuning": tuning and _tuning(tuning),
        "added_tokens": {"tokens": costs.run.add_tokens, **added} if added else None,
        **(_running(costs, running) if running else {"cache": None, "flops": None, "contexts": []}),
        "withheld": costs.withheld or None,
        "assumptions": list(assumptions(costs).values()),
        "notes": list(notes(costs.model)),
    }


def _floor(floor: Floor) -> dict[str, object]:
    return {"bytes": floor.size, **floor.parts, "trainable": floor.trainable}


def _tuning(tuning: Tuning) -> dict[str, object]:
    floors = {
        method: _floor(floor) | {"left": {f"{gib} GiB": floor.left_on(gib) for gib in MEMORY_SIZES}}
        for method, floor in tuning.floors.items()
    }
    settings = tuning.adapted and {key: tuning.adapted.value(key) for key in LORA_SETTINGS}
    extra = {"settings": settings, "withheld": tuning.withheld or None}
    return dict.fromkeys(METHODS) | floors | extra


def _run(costs: Costs) -> dict[str, object]:
    run, tokens, work = costs.run, costs.tokens, costs.training_flops(costs.tokens)
    card = CARDS[run.card]
    cards = {"name": run.card, "count": run.cards, "peak": card.peak, "source": card.url}
    return {
        "tokens": tokens,
        "tokens_per_parameter": tokens / costs.model.base.inventory.total,
        "flops": work or None,
        "hours": run.hours(tokens, work) if work or run.throughput else None,
        "throughput": run.throughput,
        "card": None if run.throughput else cards | {"utilisation": run.utilisation},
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
    def prose(sentence: words.Sentence | str) -> str:
        return textwrap.fill(words.as_text(sentence), screen.width)

    def table(rows: list[list[str]]) -> str:
        titles, *lines = columns(rows, "<" + ">" * (len(rows[0]) - 1))
        return "\n".join(f"  {line}" for line in (screen.dim(titles), *lines))

    def answer(number: int, sentence: words.Sentence) -> str:
        return f"{screen.bold(questions.TITLES[number])}\n{prose(sentence)}"

    blocks = [answer(0, questions.to_run(costs)), table(_memory(costs))]
    blocks += [prose(costs.withheld)] if costs.withheld else []
    if tuning := costs.tuning:
        caveat = "These are floors. What is left must hold the activations, and may not be enough."
        said = (
            f"{caveat} {findings.logits(costs)}",
            tuning.withheld,
            questions.on_added_tokens(costs),
        )
        blocks += [answer(1, questions.to_fine_tune(costs, tuning)), table(_floors(tuning))]
        blocks += [prose(text.strip()) for text in said if text]
    if costs.training_flops(1):
        blocks.append(answer(2, questions.to_train(costs)))
    if running := costs.running:
        blocks.append(screen.bold("The cache, and the work for one token"))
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
    rows = [
        [inventory.heading(label), decimal_bytes(n), binary_bytes(n), exact(n)]
        for label, n in sizes.items()
    ]
    return [["Memory", "Decimal", "Binary", "Bytes"], *rows]


def _floors(tuning: Tuning) -> list[list[str]]:
    floors = tuning.floors.values()
    rows = [["Memory", *(METHODS[method] for method in tuning.floors)]]
    for key, label in PARTS.items():
        rows.append([label, *(gibibytes(f.parts[key]) if f.parts[key] else "" for f in floors)])
    rows.append(["Floor", *(gibibytes(floor.size) for floor in floors)])
    for gib, card in MEMORY_SIZES.items():
        left = (floor.left_on(gib) for floor in floors)
        cells = (gibibytes(size) if size else "cannot fit" for size in left)
        rows.append([f"Left on {gib} GiB ({card})", *cells])
    return rows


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
