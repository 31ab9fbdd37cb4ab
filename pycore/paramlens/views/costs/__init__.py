"""Words and figures for what a model costs."""
