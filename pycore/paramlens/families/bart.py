from ..model import fields as f
from ..model.blocks.heads import LABELS
from ..model.config import Config
from ..model.readers import Read
from ._two_stacks import two_stacks


def _labels(config: Config) -> object:
    if config.get("id2label") is None:
        return config.size("num_labels", 3, low=0)
    return LABELS[f.labels].read(config, f.labels)


_TASK = "ForSequenceClassification"
_CLASSIFIER = two_stacks.heads[_TASK]

bart = two_stacks.derive(
    "bart",
    "BART",
    heads={
        **two_stacks.heads,
        _TASK: _CLASSIFIER._replace(fields={**_CLASSIFIER.fields, f.labels: Read(_labels)}),
    },
    adapt=None,
)
