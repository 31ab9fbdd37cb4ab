"""The whole model at one scale: a band for each section, from its input down to its head."""

from itertools import groupby

from ...model.inventory import Inventory
from ...model.layers import Section
from ...numerals import exact, percent, short
from .focus import Focus, first_with
from .geometry import Row, slab
from .scene import Band, Caption, Cell, Link, Scene, Sheet
from .shapes import Shape, dimensions, shapes_of
from .stack import Stack
from .structure import SECTIONS, WITHOUT_LAYERS, Block, Piece, Stage

GAP = 2
BETWEEN_STAGES = 6
THINNEST = 16
MOST_LINKS = 4


def whole_scene(inventory: Inventory, stages: list[Stage], sheet: Sheet) -> Scene:
    tied = inventory.head_reuses
    routing = inventory.routing
    # An outline takes as much room as a table, so tying leaves everything else where it is.
    scale = sheet.ink / max(inventory.total + (tied.total if tied else 0), 1)
    stacks = {stage.key: Stack(stage, routing, sheet) for stage in stages if stage.stacked}
    if stacks:
        scale = max(stacks.values(), key=lambda stack: stack.stage.total).true_scale(scale)

    bands = []
    for section, group in groupby(stages, key=lambda stage: stage.section):
        members = list(group)
        cells: list[Cell] = []
        captions: list[Caption] = []
        bottom = 0.0
        for stage in members:
            top = bottom + BETWEEN_STAGES if bottom >= 1 else bottom
            if stage.stacked:
                more, labels, bottom = stacks[stage.key].placed(scale, top)
                cells += more
                captions += labels
            else:
                shapes = shapes_of(stage.layer(1)[0], routing, whole_experts=False)
                row = slab(shapes, scale, sheet.width, GAP, THINNEST)
                cells.append(Cell(stage.key, stage.key, row, 0, top, f"{stage.key}/"))
                bottom = top + row.height
        heading = _heading(section, members, stacks, inventory)
        bands.append(Band(section, heading, _links(members), cells, captions, bottom))
    if tied:
        at = sum(band.key not in ("head", "unclassified") for band in bands)
        own = bands.pop(at) if any(band.key == "head" for band in bands) else None
        table = Piece(tied.name, tied)
        note = "no new parameters"
        shape = Shape(tied.name, table, tied.total, "The token table, reused", note, "outline")
        bands.insert(at, _tied_head(own, slab([shape], scale, sheet.width, 0, THINNEST), stages))
    return Scene(sheet, scale, bands)


def _tied_head(own: Band | None, row: Row, stages: list[Stage]) -> Band:
    """The outline of the token table, below any tensors that the head does have."""
    name = row.marks[0].shape.key
    path = next(focus.path for stage in stages if (focus := first_with(stage, name)))
    link = Link("Tied table", dimensions(row.marks[0].shape.piece.tensor.shape), "head", path)
    band = own or Band("head", Link(SECTIONS["head"], "shared", "head", path), [], [], [], 0)
    top = band.height + BETWEEN_STAGES if band.height >= 1 else band.height
    cells = [*band.cells, Cell("tied" if own else "head", "tied", row, 0, top, path)]
    return band._replace(links=[*band.links, link], cells=cells, height=top + row.height)


def _heading(
    section: Section, members: list[Stage], stacks: dict[str, Stack], inventory: Inventory
) -> Link:
    total = sum(stage.total for stage in members)
    main = max(members, key=lambda stage: (stage.stacked, stage.total))
    title, notes = SECTIONS[section], []
    if main.stacked and main.numbered:
        depth = sum(s.depth for s in members if s.numbered and s.title != "Merger") or main.depth
        layers = f"{exact(depth)} layer{'s' * (depth > 1)}"
        title = layers if section == "layers" else f"{title}, {layers}"
    if section == "layers" and not main.stacked:
        title = "No layers" if main.title == "Final norm" else "Other"
    if main.stacked and not main.numbered:
        notes.append("grouped by kind, not in order")
    if main.stacked and (several := stacks[main.key].per_cell) > 1:
        notes.append(f"each row is {exact(several)} layers")
    parts = {block.part for stage in members for layer, _ in stage.runs for block in layer}
    part = section if section in WITHOUT_LAYERS else "towers" * (parts == {"towers"})
    figure = f"{short(total)} · {percent(total, inventory.total)}"
    return Link(title, figure, part, Focus(main).path, "; ".join(notes))


def _links(members: list[Stage]) -> list[Link]:
    """They are the key to the colours, and the way in for a keyboard."""
    links = []
    for stage in members:
        block = stage.layer(1)[0]
        if stage.numbered and stage.title != "Layer":
            links.append(Link(f"{stage.title}s", short(stage.total), block.part, Focus(stage).path))
        elif stage.stacked:
            links += _block_links(stage)
        elif stage.key == stage.section:
            tables = [piece for piece in block.pieces if len(piece.tensor.shape) > 1]
            links += [
                Link(p.label, dimensions(p.tensor.shape), p.part, Focus(stage, 1, block, p).path)
                for p in tables[:MOST_LINKS]
            ]
        else:
            links.append(Link(stage.title, short(stage.total), block.part, stage.key))
    return links


def _block_links(stage: Stage) -> list[Link]:
    totals: dict[str, int] = {}
    firsts: dict[str, tuple[Block, str]] = {}
    number = 1
    for layer, repeats in stage.runs:
        for block in layer:
            totals[block.key] = totals.get(block.key, 0) + block.size_of_part * repeats
            if block.key not in firsts:
                firsts[block.key] = block, Focus(stage, number, block).path
        number += repeats
    return [
        Link(block.title, short(totals[block.key]), block.part, path)
        for block, path in sorted(firsts.values(), key=lambda first: first[0].place)
    ]
