"""One token's row of the released GPT-2's table: the only weights that Paramlens holds."""

from .. import Feature

FEATURE = Feature("token_row", view="row", height=350, has_own_total=True)
