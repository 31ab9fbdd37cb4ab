"""Which way of counting gives a number that someone saw."""
