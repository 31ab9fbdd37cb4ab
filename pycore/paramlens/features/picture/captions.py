"""The words around a picture, for the page and the image alike."""

from ...model.inventory import Inventory
from ...numerals import exact, in_words, percent, short, times
from ...render.words import whole
from .focus import Focus
from .glossary import BLOCKS, of_stage, of_tensor
from .scene import Scene
from .structure import SECTIONS, size_of

HOW_TO_READ = "Each rectangle is a matrix of weights, and its area is its number of parameters."
THIN_MATRICES = " The hairlines after a frozen matrix are LoRA’s two, to the same scale."
LARGEST_KEY = 18


def trail(focus: Focus) -> list[tuple[str, str]]:
    """The name and path of each step from the whole model down to `focus`."""
    stage = focus.stage
    name = stage.title
    if stage.numbered:
        name += f" {exact(focus.number)} of {exact(stage.depth)}"
    elif stage.stacked:
        name = f"One of {exact(stage.depth)} alike" if stage.depth > 1 else "Part of one layer"
    if stage.section != "layers" and stage.key != stage.section:
        name = f"{SECTIONS[stage.section]}: {name[0].lower()}{name[1:]}"
    steps = [(name, Focus(stage, focus.number).path)]
    if focus.block and stage.stacked:
        steps.append((focus.block.title, focus._replace(piece=None).path))
    if focus.piece:
        steps.append((focus.piece.label, focus.path))
    return steps


def purpose(focus: Focus | None, inventory: Inventory) -> str:
    has_lora = any(t.site and t.site.term == "lora.a" for t in inventory.tensors)
    lora = THIN_MATRICES if has_lora else ""
    if focus is None:
        return f"{HOW_TO_READ} Data flows from top to bottom.{lora}"
    if focus.piece is None:
        block = focus.block if focus.stage.stacked else None
        return (BLOCKS[block.key] if block else of_stage(focus.stage)) + lora * focus.stage.stacked
    tied = focus.piece.tensor is inventory.head_reuses
    reuse = " The output head reuses it to score every token." if tied else ""
    return of_tensor(focus.piece.tensor) + reuse


def arithmetic(focus: Focus, inventory: Inventory) -> str:
    if focus.piece is None:
        size = focus.block.size if focus.block else size_of(focus.layer)
        normed = focus.block and focus.block.size_of_part != size
        share = percent(size, inventory.total, 1)
        norms = ", with its norms" if normed else ""
        one_of_many = focus.stage.stacked and focus.stage.depth > 1
        where, alike = (" in this one layer", _alike(focus)) if one_of_many else ("", "")
        held = inventory.marked(size, noun="parameters")
        return _sentence(f"{held}{where}{norms}: {share} of {whole(inventory)}.{alike}")
    tensor = focus.piece.tensor
    each = tensor.total // tensor.count
    product = f"{times(*tensor.shape)} = " if len(tensor.shape) > 1 else ""
    copies = f"; {exact(tensor.count)} of them make {exact(tensor.total)}" * (tensor.count > 1)
    share = percent(tensor.total, inventory.total, 1)
    held = inventory.marked(each, noun=f"parameter{'s' * (each != 1)}")
    return _sentence(f"{product}{held}{copies}, {share} of {whole(inventory)}.")


def _sentence(words: str) -> str:
    return words[0].upper() + words[1:]


def _alike(focus: Focus) -> str:
    """The block's total over all layers, as shown in the whole model's picture."""
    stage, block = focus.stage, focus.block
    if not block:
        return ""
    found = [(b, repeats) for layer, repeats in stage.runs for b in layer if b.key == block.key]
    layers = sum(repeats for _, repeats in found)
    total = sum(other.size_of_part * repeats for other, repeats in found)
    bare = " without them" if block.size_of_part != block.size else ""
    return f" In {exact(layers)} layers it has {exact(total)}{bare}." if layers > 1 else ""


def experts_note(scene: Scene, inventory: Inventory) -> str:
    rows = {cell.kind: cell.row for band in scene.bands for cell in band.cells}
    marks = [mark for row in rows.values() for mark in row.marks]
    drawn = [mark for mark in marks if mark.shape.experts and "bias" not in mark.shape.key]
    if not drawn:
        return ""
    chosen, experts = drawn[0].shape.chosen, drawn[0].shape.experts
    if not inventory.routing:
        return "We cannot tell how many of the experts a token uses."
    used = f"the {exact(chosen)} of {exact(experts)} that one token uses"
    if all(mark.grid for mark in drawn):
        return f"Each cell of a grid is an expert. Lit: {used}; which ones is only an example."
    return f"The experts are too small to draw apart. Lit: {used}."


def scale_key(scene: Scene) -> tuple[float, str]:
    """The side of a small square that holds a round number of parameters, and its caption."""
    most = max(int(LARGEST_KEY**2 / scene.scale), 1)
    unit = 10 ** (len(str(most)) - 1)
    count = max(n * unit for n in (1, 2, 5) if n * unit <= most)
    return (count * scene.scale) ** 0.5, f"{short(count)} parameter{'s' * (count > 1)}"


def alt_text(scene: Scene, inventory: Inventory) -> str:
    bands = "; ".join(f"{band.heading.text}, {band.heading.figure}" for band in scene.bands)
    return (
        f"Rectangles with areas in proportion to parameters, from a model of "
        f"{inventory.marked(inventory.total, in_words)}. "
        f"From top to bottom: {bands.replace(' · ', ', ')}."
    )
