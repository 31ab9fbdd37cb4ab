"""A folder for each feature: its computation, words, panel, image and command."""
