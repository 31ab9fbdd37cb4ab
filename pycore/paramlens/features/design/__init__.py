"""Shapes of one family that fit a budget. Start at `search.design`; docs/design.md says how."""
