"""The whole gallery in one chart."""
