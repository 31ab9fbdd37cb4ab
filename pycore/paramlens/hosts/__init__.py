"""The page's worker, the terminal and Python itself. They only dispatch."""
