"""A grid of text cells, and what the text of a cell says."""
