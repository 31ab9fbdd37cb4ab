from ..model import fields as f
from ..model.blocks.compose import as_input, group, weights, when
from ..model.expressions import Field
from ..model.readers import Flag, Size
from ._encoders import embedding_norm, tables
from .bert import LAYERS, bert

_has_tasks, _tasks = Field[int]("has_tasks"), Field[int]("tasks")
_TASKS = weights("embedding.tasks", "Task table", "token_embedding", _tasks, f.width)

ernie = bert.derive(
    "ernie",
    "ERNIE",
    fields={_has_tasks: Flag("use_task_id"), _tasks: Size("task_type_vocab_size", low=0)},
    body=group(tables(), as_input(when(_has_tasks, _TASKS)), embedding_norm(), LAYERS),
)
