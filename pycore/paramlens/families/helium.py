from ..model import fields as f
from ..model.blocks.attention import CACHE, KEY, QUERY, QUERY_SIZE, VALUE, projection
from ..model.blocks.compose import group
from ..model.draft import Constraint, Constraints, Draft
from ..model.layers import LAST
from ._decoders import decoder


def heads_fill_the_width(draft: Draft) -> Constraints:
    v = draft.values
    if v[QUERY_SIZE] != v[f.width]:
        fix = None if v[f.width] % v[f.heads] else v[f.width] // v[f.heads]
        yield Constraint(f.head_dim, "its heads must add up to the width", fix)


# transformers makes this square, whatever the head size is.
_OUTPUT = projection("output", "Output", f.width, f.width, bias=f.output_bias, step=LAST)

helium = decoder.derive(
    "helium",
    "Helium",
    fields={f.output_bias: 0},
    attention=group(QUERY, KEY, VALUE, _OUTPUT, CACHE),
    constraints=heads_fill_the_width,
)
