"""What a model costs in memory and in arithmetic. Start at `estimate.py`."""
