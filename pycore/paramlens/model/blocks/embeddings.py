"""The tables that turn tokens and positions into vectors."""

from .compose import Amount, Block, group, weights, when

TOKENS = weights("embedding.tokens", "Token table", "token_embedding", "vocab", "width")


def position_table(rows: Amount = "context", width: Amount = "width") -> Block:
    table = weights("embedding.positions", "Position table", "position_embedding", rows, width)
    return when(lambda v: v["positions"] == "learned", table)


EMBEDDINGS = group(TOKENS, position_table())
