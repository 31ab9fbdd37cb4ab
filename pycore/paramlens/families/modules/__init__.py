"""Which tensors make up each of transformers' modules. `build.py record` writes these files."""
