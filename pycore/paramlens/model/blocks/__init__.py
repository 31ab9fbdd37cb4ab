"""The blocks that families are made of. Matrices are inputs × outputs; tables are rows × width."""
