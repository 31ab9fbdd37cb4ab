"""Figures and numbers in Markdown: a Python-Markdown extension, and a MkDocs plugin for it."""
