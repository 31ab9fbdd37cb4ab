"""A model's total and its parts: the bar, the table and the other counts."""
