from ..model.expressions import Field
from ..model.readers import Unsupported
from ._two_stacks import two_stacks

mvp = two_stacks.derive(
    "mvp", "MVP", fields={Field[int]("prompts"): Unsupported("use_prompt")}, adapt=None
)
