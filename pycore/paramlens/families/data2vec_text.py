from .roberta import roberta

data2vec_text = roberta.derive("data2vec-text", "Data2Vec Text")
