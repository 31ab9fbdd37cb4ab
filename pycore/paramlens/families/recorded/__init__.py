"""What transformers says about each config class. `build.py record` writes these files."""
