"""The split as one setting varies."""
