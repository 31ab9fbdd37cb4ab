"""What turns the last layer's output into a prediction."""

from .. import fields as f
from ..config import Config
from ..expressions import Amount, Field
from ..family import Head
from ..inventory import TIED_HEAD
from ..layers import Block
from ..readers import Flag, Read
from .compose import NOTHING, group, in_section, linear, weights, when


def output_table(width: Amount = f.width, tied: Amount = f.tied) -> Block:
    table = weights("head.weight", "Output table", "head", f.vocab, width, kind="matrix")
    return in_section("head", when(tied, weights(TIED_HEAD, "", "head", 0), otherwise=table))


def head_projection(name: str, label: str, outputs: Amount, bias: Amount = True) -> Block:
    return in_section("head", linear(f"head.{name}", label, "head", f.width, outputs, bias))


def classifier(bias: Amount = True) -> Block:
    return head_projection("classifier", "Classifier", f.labels, bias)


def _labels(config: Config) -> int:
    names = config.get("id2label")
    if config.get("num_labels") is None and isinstance(names, dict):
        return len(names)
    return config.size("num_labels", 2, low=0)


LABELS = {f.labels: Read(_labels)}
OUTPUT_BIAS = in_section("head", weights("head.bias", "Output bias", "head", f.vocab, kind="bias"))
_BIAS = Field[int]("head_bias")

NO_HEAD = Head(NOTHING)
LANGUAGE_MODEL = Head(output_table(), ties=True)
BIASED_LANGUAGE_MODEL = Head(group(output_table(), OUTPUT_BIAS), ties=True)
SEQUENCE_CLASSIFIER = Head(classifier(bias=False), LABELS)
TOKEN_CLASSIFIER = Head(
    classifier(_BIAS), {**LABELS, _BIAS: Flag("token_classification_bias", True)}
)
BIASED_CLASSIFIER = Head(classifier(), LABELS)
ANSWER_SPANS = Head(head_projection("spans", "Answer span", 2))

DECODER_HEADS = {
    "ForCausalLM": LANGUAGE_MODEL,
    "Model": NO_HEAD,
    "ForSequenceClassification": SEQUENCE_CLASSIFIER,
    "ForTokenClassification": TOKEN_CLASSIFIER,
    "ForQuestionAnswering": ANSWER_SPANS,
}
"""transformers' generic heads. A type has those that it has a class for."""
BIASED_DECODER_HEADS = DECODER_HEADS | {"ForCausalLM": BIASED_LANGUAGE_MODEL}


def heads_biased_by(key: str) -> dict[str, Head]:
    """The usual heads, where `key` switches on the language model's output bias."""
    block = group(output_table(), when(_BIAS, OUTPUT_BIAS))
    return DECODER_HEADS | {"ForCausalLM": Head(block, {_BIAS: Flag(key)}, ties=True)}
