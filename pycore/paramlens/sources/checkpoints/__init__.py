"""Checkpoints, from their headers alone. Start at `reading.read`."""
