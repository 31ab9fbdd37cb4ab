from ..model import fields as f
from .roberta import roberta

xlm_roberta = roberta.derive("xlm-roberta", "XLM-RoBERTa", fields={f.head_comes_first: 1})
