"""What turns the last layer's output into a prediction."""

from ..config import Config
from ..family import Head
from ..fields import Flag, Read
from ..inventory import Tensor
from .compose import NOTHING, Amount, Block, group, linear, weights, when


def output_table(vocab: Amount = "vocab", width: Amount = "width", tied: Amount = "tied") -> Block:
    table = weights("head.weight", "Output table", "head", vocab, width)
    return when(tied, lambda v: [Tensor.tied_head()], otherwise=table)


def _labels(config: Config) -> int:
    names = config.get("id2label")
    if config.get("num_labels") is None and isinstance(names, dict):
        return len(names)
    return config.size("num_labels", 2, low=0)


LABELS = {"labels": Read(_labels)}
OUTPUT_BIAS = weights("head.bias", "Output bias", "head", "vocab")


def classifier(bias: Amount = True, width: Amount = "width") -> Block:
    return linear("head.classifier", "Classifier", "head", width, "labels", bias)


NO_HEAD = Head(NOTHING)
LANGUAGE_MODEL = Head(output_table(), ties=True)
BIASED_LANGUAGE_MODEL = Head(group(output_table(), OUTPUT_BIAS), ties=True)
SEQUENCE_CLASSIFIER = Head(classifier(bias=False), LABELS)
TOKEN_CLASSIFIER = Head(
    classifier("classifier_bias"),
    {**LABELS, "classifier_bias": Flag("token_classification_bias", True)},
)
BIASED_CLASSIFIER = Head(classifier(), LABELS)
ANSWER_SPANS = Head(linear("head.spans", "Answer span", "head", "width", 2, bias=True))

_BY_TASK = {
    "sequence": ("ForSequenceClassification", SEQUENCE_CLASSIFIER),
    "token": ("ForTokenClassification", TOKEN_CLASSIFIER),
    "answers": ("ForQuestionAnswering", ANSWER_SPANS),
}


def decoder_classes(prefix: str, *tasks: str, model: Head = LANGUAGE_MODEL) -> dict[str, Head]:
    """`prefix`ForCausalLM and `prefix`Model, and transformers' generic class for each task."""
    others = {prefix + _BY_TASK[task][0]: _BY_TASK[task][1] for task in tasks}
    return {f"{prefix}ForCausalLM": model, f"{prefix}Model": NO_HEAD, **others}
