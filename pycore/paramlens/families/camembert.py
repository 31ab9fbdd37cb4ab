from ..model import fields as f
from .roberta import roberta

camembert = roberta.derive("camembert", "CamemBERT", fields={f.head_comes_first: 1})
